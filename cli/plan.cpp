#include "tuner/plan.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "kernels/common/features.hpp"
#include "runtime/devices.hpp"
#include "runtime/probing.hpp"

namespace hone::cli {
namespace {

void write_script(const Path& file, std::string_view about, std::string_view commands) {
  using std::filesystem::perms;
  write_file(file,
             concat("#!/bin/sh\n# ", about, "\nset -eu\ncd -- \"$(dirname -- \"$0\")\"\n[ -n \"${HONE:-}\" ] || HONE=",
                    shell_word(own_executable().string()), '\n', commands));
  permissions(file, perms::owner_exec | perms::group_exec | perms::others_exec, std::filesystem::perm_options::add);
}

void write_scripts(const Path& folder, const Arguments& arguments) {
  const std::string device = arguments.has("device") ? " --device=" + shell_word(arguments.text("device")) : "";
  const std::string bench = "\"$HONE\" bench --problems sizes.csv" + device;
  write_script(folder / "bench-before.sh", "Times the problems as they run today.", bench + " \"$@\"\n");
  write_script(
      folder / "tune.sh", "Runs the plans and merges the results into database/. Takes options such as --budget 5m.",
      concat("\"$HONE\" tune --plan plans --out results", device, " \"$@\"\n\"$HONE\" merge results --db database\n"));
  write_script(folder / "bench-after.sh", "Times the problems with the new database, beside the built-in one.",
               bench + " --db database --baseline built-in \"$@\"\n");
  write_script(folder / "verify.sh", "Checks what the new database selects against the host.",
               bench + " --db database --verify --iters 1 \"$@\"\n");
}

int run_plan(const Arguments& arguments) {
  const std::vector<workload::Item> items = workload_from(arguments, "", families_from(arguments));
  const Path folder = arguments.text("out");
  if (exists(folder / "plans") && !arguments.has("force")) {
    throw Error((folder / "plans").string(),
                ": exists, and may hold your edits. Choose another --out, or replace it with --force");
  }
  const Session session(find_device(arguments.text("device")));
  Programs programs(session.context, session.device, DiskCache::for_user());
  const Device device = probed_device(programs, kernels::probes());
  std::vector<std::string> notes;
  const tuner::TuningPlan plan = tuner::make_plan(device, tuner::runnable_items(device, items, notes));
  std::ranges::for_each(notes, note);
  if (plan.empty()) throw Error("none of the problems can run on ", label(device.identity));

  remove_all(folder / "plans");
  std::vector<CsvRow> rows = {{"plan", "problems", "searched", "budget", "split-K"}};
  for (const tuner::PlanGroup& group : plan) {
    const Path file = folder / "plans" / (group.name() + ".json");
    write_file(file, tuner::plan_text(group));
    const bool splits = std::ranges::any_of(group.spaces, [](const auto& space) {
      return std::ranges::any_of(
          space.second, [](const Parameter& parameter) { return !parameter.compiled && parameter.values.size() > 1; });
    });
    const auto searched =
        std::ranges::count_if(group.problems, [](const tuner::PlannedProblem& planned) { return planned.share > 0; });
    rows.push_back({file.string(), concat(group.problems.size()), concat(searched),
                    figure(100 * group.share(), 2) + '%', splits ? "searched" : "no"});
  }
  write_file(folder / "sizes.csv", problems_csv(items));
  write_scripts(folder, arguments);
  std::fputs(aligned_table(rows, "lrrrl").c_str(), stdout);
  note(concat("next: edit the plans if you like, then run ", shell_word((folder / "tune.sh").string())));
  return 0;
}

}  // namespace

Command plan_command() {
  return {"plan", "Write editable tuning plans for a workload, with scripts that tune, time and verify it",
          "hone plan --problems calls.log --out plan",
          Options{{"files", "FILE", "Logs, tables or folders of them", Option::Kind::list},
                  {"--out", "DIR", "Where to write", Option::Kind::required},
                  {"--force", "", "Replace the plans that are there", Option::Kind::flag},
                  kDeviceOption} +
              workload_options(),
          run_plan};
}

}  // namespace hone::cli
