#pragma once

#include <functional>

#include "core/family.hpp"

namespace hone::blas {

/// Gives the text of an argument by its name in BLAS, in lower case; empty if it is absent.
using NamedArguments = std::function<std::string_view(std::string_view)>;

/// Whether this routine has no family of its own, and is built from others' problems.
bool is_composite(std::string_view routine);

/// The problems that the library runs for a column-major call of such a routine, found without a device.
std::vector<std::pair<const Family*, Problem>> decompose(std::string_view routine, Precision precision,
                                                         const NamedArguments& arguments);

}  // namespace hone::blas
