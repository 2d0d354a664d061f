#include "tuner/plan.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "kernels/common/features.hpp"
#include "runtime/opencl/devices.hpp"
#include "runtime/opencl/probing.hpp"

namespace hone::cli {
namespace {

using Files = std::map<Path, std::string>;

constexpr std::string_view kScriptMark = "[ -n \"${HONE:-}\" ] || HONE=";

Files scripts(const Arguments& arguments) {
  const auto script = [](std::string_view about, std::string_view commands) {
    return formatted("#!/bin/sh\n# {}\nset -eu\ncd -- \"$(dirname -- \"$0\")\"\n{}{}\n{}", about, kScriptMark,
                     shell_word(own_executable().string()), commands);
  };
  const std::string device = arguments.has("device") ? " --device=" + shell_word(arguments.text("device")) : "";
  const std::string bench = "\"$HONE\" bench --problems sizes.csv" + device;
  return {
      {"bench-before.sh", script("Times the problems as they run today.", bench + " \"$@\"\n")},
      {"tune.sh",
       script("Runs the plans and merges the results into database/. Takes options such as --budget 5m.",
              formatted("\"$HONE\" tune --plan plans --out results{} \"$@\"\n\"$HONE\" merge results --db database\n",
                        device))},
      {"bench-after.sh", script("Times the problems with the new database, beside the built-in one.",
                                bench + " --db database --baseline built-in \"$@\"\n")},
      {"verify.sh", script("Checks what the new database selects against the host.",
                           bench + " --db database --verify --iters 1 \"$@\"\n")}};
}

bool was_planned(const Path& file) {
  const std::string text = read_file(file);
  if (file.extension() == ".json") return contains(text, "\"hone-plan\"");
  return file.extension() == ".sh" ? contains(text, kScriptMark)
                                   : text.starts_with("family,precision,") && contains(text, ",class,tag\n");
}

// Replaces only what an earlier run wrote, and nothing unless it can write all.
void write_files(const Path& folder, const Files& files, const Arguments& arguments) {
  for (const auto& [name, text] : files) {
    const Path file = folder / name;
    if (std::error_code absent; !is_regular_file(file, absent) || read_file(file) == text) continue;
    refuse_to_overwrite_input(file, arguments);
    if (!was_planned(file))
      throw Error("{}: is not from hone plan, so it is not replaced. Choose another --out", file.string());
  }
  for (const Path& old : exists(folder / "plans") ? files_under(folder / "plans") : std::vector<Path>()) {
    if (old.extension() == ".json" && !files.contains(old.lexically_relative(folder)) && was_planned(old)) remove(old);
  }
  for (const auto& [name, text] : files) {
    using std::filesystem::perms;
    write_file(folder / name, text);
    if (name.extension() == ".sh")
      permissions(folder / name, perms::owner_exec | perms::group_exec | perms::others_exec,
                  std::filesystem::perm_options::add);
  }
}

int run_plan(const Arguments& arguments) {
  const std::vector<workload::Item> items = workload_from(arguments, "", families_from(arguments));
  const Path folder = arguments.path("out");
  if (std::error_code absent; exists(folder / "plans", absent) && !arguments.has("force")) {
    throw Error("{}: exists, and may hold your edits. Choose another --out, or replace it with --force",
                (folder / "plans").string());
  }
  const Session session(find_device(arguments.text("device")));
  Programs programs(session.context, session.device, DiskCache::for_user());
  const Device device = probed_device(programs, kernels::probes());
  std::vector<std::string> notes;
  const tuner::TuningPlan plan = tuner::make_plan(device, tuner::runnable_items(device, items, notes));
  std::ranges::for_each(notes, note);
  if (plan.empty()) throw Error("none of the problems can run on {}", label(device.identity));

  Files files = scripts(arguments);
  std::vector<CsvRow> rows = {{"plan", "problems", "searched", "budget", "split-K"}};
  for (const tuner::PlanGroup& group : plan) {
    const Path file = Path("plans") / (group.name() + ".json");
    files[file] = tuner::plan_text(group);
    const bool splits = std::ranges::any_of(group.spaces, [](const auto& space) {
      return std::ranges::any_of(
          space.second, [](const Parameter& parameter) { return !parameter.compiled && parameter.values.size() > 1; });
    });
    const auto searched =
        std::ranges::count_if(group.problems, [](const tuner::PlannedProblem& planned) { return planned.share > 0; });
    rows.push_back({(folder / file).string(), formatted("{}", group.problems.size()), formatted("{}", searched),
                    figure(100 * group.share(), 2) + '%', splits ? "searched" : "no"});
  }
  files["sizes.csv"] = problems_csv(items);
  write_files(folder, files, arguments);
  std::fputs(aligned_table(rows, "lrrrl").c_str(), stdout);
  note(formatted("next: edit the plans if you like, then run {}", shell_word((folder / "tune.sh").string())));
  return 0;
}

}  // namespace

Command plan_command() {
  return {"plan", "Write editable tuning plans for a workload, with scripts that tune, time and verify it",
          "hone plan --problems calls.log --out plan",
          Options{kFilesOption,
                  {"--out", "DIR", "Where to write", Option::Kind::required},
                  {"--force", "", "Replace the plans that are there", Option::Kind::flag},
                  kDeviceOption} +
              workload_options(),
          run_plan};
}

}  // namespace hone::cli
