#include <algorithm>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/targets.hpp"
#include "database/import/recognition.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"

namespace hone::cli {
namespace {

constexpr size_t kMaxWarningsShown = 40;

ImportHints hints_from(const Arguments& arguments) {
  ImportHints hints{arguments.text("family"),
                    {},
                    {lower(arguments.text("device-type")), arguments.text("vendor"), arguments.text("architecture"),
                     arguments.text("device-name")},
                    {},
                    {}};
  if (arguments.has("precision")) hints.precision = precisions_from(arguments).at(0);
  try {
    hints.problem = Settings::parse(arguments.text("problem"));
  } catch (const Error& failure) {
    throw UsageError("--problem: ", failure.what());
  }
  for (const Family& family : kernels::catalogue()) hints.reserved_families.emplace_back(family.name);
  hints.libraries = libraries();
  return hints;
}

// A problem that cannot be read would otherwise surface only when the library is built.
void check_problems(const Database& database) {
  for (const auto& entry : database.results()) {
    const Family* family = kernels::catalogue().find(entry.first.family);
    if (family == nullptr || !serves(entry.second, *family)) continue;
    for (const auto& problem : entry.second.problems) {
      located(concat(label(entry.first), ": problem '", excerpt(problem.first, 200), "'"),
              [&] { return family->routine->parse(entry.first.precision, Settings::parse(problem.first)); });
    }
  }
}

int run_merge(const Arguments& arguments) {
  const std::vector<std::string> names = arguments.list("inputs");
  const std::vector<Path> inputs(names.begin(), names.end());
  Imported imported = import_results(inputs, hints_from(arguments));
  for (size_t i = 0; i < std::min(imported.warnings.size(), kMaxWarningsShown); ++i)
    note("warning: " + imported.warnings[i]);
  if (imported.warnings.size() > kMaxWarningsShown)
    note(concat("and ", counted(imported.warnings.size() - kMaxWarningsShown, "more warning")));
  std::ranges::for_each(imported.errors, note);
  if (!imported.errors.empty() && !arguments.has("keep-going")) {
    throw Error("nothing was merged, as ", counted(imported.errors.size(), "file"),
                " could not be read. --keep-going merges the others");
  }
  if (imported.database.empty()) throw Error("there are no results in ", join(names, ", "));
  check_problems(imported.database);

  std::set<std::string> families;
  std::set<Identity> devices;
  for (const auto& entry : imported.database.results()) {
    families.insert(entry.first.family);
    devices.insert(entry.first.device);
  }
  const size_t changed = Store(arguments.text("db")).merge(std::move(imported.database));
  std::puts(concat("Merged ", counted(imported.files, "file"), " with results of ", families.size(),
                   families.size() == 1 ? " family" : " families", " on ", counted(devices.size(), "device"), "; ",
                   counted(changed, "file"), " changed in ", arguments.text("db"), '.')
                .c_str());
  return imported.errors.empty() ? 0 : kFailed;
}

}  // namespace

Command merge_command() {
  using enum Option::Kind;
  return {"merge",
          "Add results of Hone, CLBlast, KTT or Kernel Tuner to a database",
          "hone merge results clblast_xgemm_1_32.json --db db",
          {{"inputs", "INPUT", "Files, folders, zip or tar archives, or CLBlast source trees", required_list},
           {"--db", "DIR", "The database, which is created if need be", required},
           {"--keep-going", "", "Merge the readable files even if others are not", flag},
           {"--family", "NAME", "This and the options below supply what a file does not say"},
           {"--precision", "P", ""},
           {"--device-name,--device", "NAME", ""},
           {"--vendor", "NAME", ""},
           {"--architecture", "NAME", ""},
           {"--device-type", "TYPE", "gpu, cpu or accelerator"},
           {"--problem", "SIZES", "Such as 'n=4096'"}},
          run_merge};
}

}  // namespace hone::cli
