// Values that an expression cannot give exactly, as the bytes that a kernel gets.
#pragma once

#include "kernels/spec/reading/reader.hpp"

namespace hone::spec {

/// A FillValue that is an infinity, NaN or an integer that no double holds. Empty for any other.
std::string special_value(const Section& entry, ElementType type);

/// Gives a scalar its literal, its members or its amount.
void read_scalar(const Section& entry, const Reading& reading, KernelArgument& argument);

}  // namespace hone::spec
