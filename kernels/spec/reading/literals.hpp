// Values that an expression cannot give exactly, as the bytes that a kernel gets.
#pragma once

#include "kernels/spec/reading/reader.hpp"

namespace hone::spec {

/// A FillValue that is an infinity, NaN or an integer that no double holds. Empty for any other.
std::string special_value(const Section& entry, ElementType type);

/// The same for a scalar, which may also be a list of its lanes or the content of a file.
std::string scalar_literal(const Section& entry, const Reading& reading, const KernelArgument& argument);

}  // namespace hone::spec
