// The flags that describe one problem. They come from the families' fields.
#pragma once

#include "cli/command.hpp"
#include "tuner/workload/workload.hpp"

namespace hone::cli {

const Options& problem_options();

/// False if the flags that were given only fill in what a list of problems leaves out.
[[nodiscard]] bool names_one_problem(const Arguments& arguments);
/// The values of those flags.
Settings defaults_for_lists(const Arguments& arguments);

/// Those of files and suites. Reports skipped lines.
void add_listed_problems(const Arguments& arguments, const workload::Context& context, workload::Workload& workload);
void add_one_problem(const Arguments& arguments, const workload::Context& context, workload::Workload& workload);

}  // namespace hone::cli
