#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "kernels/steps/steps.hpp"
#include "tuner/warming.hpp"

namespace hone::cli {
namespace {

int run_warm(const Arguments& arguments) {
  const Selector selector = selector_from(arguments);
  tuner::VerifyOptions options{lab_options_from(arguments), &selector, families_from(arguments),
                               precisions_from(arguments)};
  std::vector<workload::Item> items;
  const bool has_problems = names_a_workload(arguments);
  if (has_problems) items = workload_from(arguments, "", std::exchange(options.families, {}));
  // Each of a transform's lengths has programs of its own.
  std::erase_if(options.families,
                [](const Family* family) { return std::ranges::any_of(family->routine->fields(), &Field::compiled); });
  if (!has_problems && options.families.empty())
    throw UsageError("name the transforms: a file, --suite NAME or --length");
  if (options.precisions.empty()) options.precisions = {Precision::f32};
  if (!has_problems && !arguments.has("family")) {
    for (const Family& step : kernels::steps::families()) options.families.push_back(&step);
  }

  const tuner::Stopwatch watch;
  try {
    const tuner::Warmed warmed = tuner::warm(options, items);
    std::ranges::for_each(warmed.notes, note);
    note(formatted("{} ready for {} after {:.1f} s", counted(warmed.programs, "program"), label(warmed.device.identity),
                   watch.seconds()));
  } catch (const tuner::Interrupted&) {
    throw Error("interrupted");
  }
  return 0;
}

}  // namespace

Command warm_command() {
  Options workers = worker_options();
  std::erase_if(workers, [](const Option& option) { return option.names == "--cache"; });
  return {"warm", "Compile ahead of time what a workload or a precision needs, so that no first call stalls",
          "hone warm --problems calls.log",
          Options{kFilesOption, kDeviceOption} + database_options() + workload_options() + workers, run_warm};
}

}  // namespace hone::cli
