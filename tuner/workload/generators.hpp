#pragma once

#include <map>
#include <string>
#include <vector>

#include "tuner/workload/workload.hpp"

namespace hone::workload {

/// Adds the problems of a shipped suite, or of FILE:NAME from a user's JSON. Returns notes on skipped lines.
std::vector<std::string> generate_suite(std::string_view suite, const Context& context, Workload& workload);

/// The shipped suites' descriptions, by name.
std::map<std::string, std::string> shipped_suites();

}  // namespace hone::workload
