// Estimates also decide how a configuration is launched, so a later Hone may give a stored winner another schedule.
#pragma once

#include "core/family.hpp"
#include "database/results.hpp"

namespace hone {

/// Notes what the winner of each run launches today. Only for Hone's own families.
void name_schedules(Results& results, const Family& family);

/// The problems whose winner no longer launches what was timed.
std::vector<std::string> drifted_problems(const Results& results, const Family& family);

}  // namespace hone
