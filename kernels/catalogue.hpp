#pragma once

#include <span>
#include <string_view>

#include "core/family.hpp"

namespace hone::kernels {

/// Every family that Hone has kernels for.
std::span<const Family> families();

/// Null if there is no such family.
const Family* find_family(std::string_view name);
/// Throws if there is no such family.
const Family& family_named(std::string_view name);

}  // namespace hone::kernels
