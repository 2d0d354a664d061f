#pragma once

#include "tuner/tuning.hpp"

namespace hone::cli {

/// Before and after for the problems that matter, what was gained and left, and where the time went.
std::string summary_text(const tuner::Summary& summary);

/// Such as "a, b, c and 5 more".
std::string first_few(std::span<const std::string> names);

}  // namespace hone::cli
