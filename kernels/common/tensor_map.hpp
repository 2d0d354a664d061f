#pragma once

#include "core/schedule.hpp"

namespace hone::kernels {

/// A matrix of 16-bit elements, which TMA moves in boxes of 64 elements by `box_lines`.
struct BoxedMatrix {
  int64_t line_length, lines, ld, box_lines;
};

/// The members of a TensorMap of hopper.cl, which serves such a matrix at any address.
std::vector<Argument> tensor_map(const BoxedMatrix& matrix);

}  // namespace hone::kernels
