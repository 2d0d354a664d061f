#pragma once

#include <string_view>

namespace hone {

/// Of the code that makes schedules, estimates and tables. What another build derived from its own must not be reused.
std::string_view source_hash();

}  // namespace hone
