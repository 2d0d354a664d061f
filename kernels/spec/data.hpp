// What a spec's buffers hold.
#pragma once

#include "kernels/spec/spec.hpp"

namespace hone::spec {

/// The fill's file, with the problem's sizes in its name.
Path file_for(const Spec& spec, const Fill& fill, const Problem& problem);

/// Of a buffer. All configurations share it, so in its Size a parameter stands for the list of its values.
int64_t element_count(const Spec& spec, const KernelArgument& argument, const Problem& problem);

/// In texels, padded with 1.
std::array<size_t, 3> image_sides(const Spec& spec, const Image& image, const Problem& problem);

/// Writes as many elements of the argument's type as there is room for.
void fill_elements(const Spec& spec, const Fill& fill, ElementType type, const Problem& problem,
                   std::span<std::byte> elements);

/// Throws for any mistake that would show in running this problem, other than one in the kernel itself.
void check_problem(const Spec& spec, const Problem& problem);

}  // namespace hone::spec
