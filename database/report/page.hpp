#pragma once

#include <span>
#include <string>

#include "core/family.hpp"
#include "database/results.hpp"

namespace hone::report {

inline constexpr std::string_view kTitle = "Hone tuning report";

/// One HTML page that needs no other file and no script.
std::string page(const Database& database, std::span<const Family> families);

}  // namespace hone::report
