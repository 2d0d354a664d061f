// The subcommands of `hone db` that change a database's rows. Each touches only the files that it is asked about.
#include <algorithm>
#include <atomic>
#include <cstdio>

#include "cli/commands.hpp"
#include "cli/importing.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "cli/targets.hpp"
#include "database/store.hpp"
#include "database/upkeep.hpp"

namespace hone::cli {
namespace {

using SubjectFilter = std::function<bool(const Subject&)>;

std::vector<Subject> selected_subjects(const Arguments& arguments) {
  std::vector<Subject> subjects;
  for (const Path& file : Store(database_from(arguments)).files()) {
    if (Subject subject = Store::read_head(file).subject; is_selected(subject, arguments))
      subjects.push_back(std::move(subject));
  }
  return subjects;
}

struct Edited {
  size_t rows, files;

  void print(std::string_view verb) const {
    std::puts(formatted("{} {} in {}.", verb, counted(rows, "row"), counted(files, "file")).c_str());
  }
};

// `edit` returns the number of rows that it changed.
Edited edit_rows(const Arguments& arguments, const SubjectFilter& wanted, const std::function<size_t(Results&)>& edit) {
  std::atomic<size_t> rows = 0;
  const size_t files = Store(database_from(arguments)).edit(wanted, [&](Results& results) { rows += edit(results); });
  return {rows, files};
}

SubjectFilter selection(const Arguments& arguments) {
  if (selected_subjects(arguments).empty() && !Store(database_from(arguments)).files().empty())
    throw Error("{}: has no such results", utf8(database_from(arguments)));
  return [&arguments](const Subject& subject) { return is_selected(subject, arguments); };
}

// Whole words, so that a slip such as "1" does not remove an H100.
Identity device_to_remove(const Arguments& arguments) {
  const std::string words = formatted("-{}-", slug(normalized({"", "", "", arguments.text("device")}).name));
  std::set<Identity> devices;
  for (const Subject& subject : selected_subjects(arguments)) {
    if (contains(formatted("-{}-", slug(label(subject.device))), words) ||
        same_ignoring_case(subject.device.name, arguments.text("device")))
      devices.insert(subject.device);
  }
  if (const auto device = named_device(devices, arguments.text("device"))) return *device;
  throw Error("{}: has no such results of a device named '{}'", utf8(database_from(arguments)),
              excerpt(arguments.text("device")));
}

// Runs as the user names them: by name or date, or by the files that brought them.
class NamedRuns {
 public:
  explicit NamedRuns(const std::vector<std::string>& words) {
    std::vector<Path> files;
    for (const std::string& word : words) {
      if (std::error_code absent; exists(path_from_utf8(word), absent)) {
        files.push_back(path_from_utf8(word));
      } else {
        names_.insert(word);
      }
    }
    names_.erase("");
    const Imported imported = import_results(files, {.libraries = libraries()});
    if (!imported.errors.empty()) throw Error("{}. Give the name that hone db runs prints", imported.errors.front());
    for (const auto& [subject, results] : imported.database.results()) {
      for (const auto& problem : results.problems) {
        for (const Trials& trials : problem.second.each_run()) brought_.emplace(subject, trials.run);
      }
    }
  }

  [[nodiscard]] bool has(const Subject& subject, const TuningRun& run) const {
    return names_.contains(run.name()) || names_.contains(run.date) || brought_.contains({subject, run});
  }

 private:
  std::set<std::string> names_;
  std::set<std::pair<Subject, TuningRun>> brought_;
};

int run_remove(const Arguments& arguments) {
  if (!arguments.has("device") && !arguments.has("run")) throw UsageError("give --device NAME, --run RUN or both");
  const Identity device = arguments.has("device") ? device_to_remove(arguments) : Identity();
  const auto wanted = [&](const Subject& subject) {
    return is_selected(subject, arguments) && (!arguments.has("device") || subject.device == device);
  };
  const NamedRuns named(arguments.list("run"));
  const Edited edited = edit_rows(arguments, wanted, [&](Results& results) {
    return remove_runs(results,
                       [&](const TuningRun& run) { return !arguments.has("run") || named.has(results.subject, run); });
  });
  if (!arguments.has("run")) {
    std::puts(formatted("Removed {} of {}.", counted(edited.files, "file"), label(device)).c_str());
    return 0;
  }
  if (edited.rows == 0) throw Error("{}: has no such run; hone db runs lists them", utf8(database_from(arguments)));
  edited.print("Removed");
  return 0;
}

int run_add_parameter(const Arguments& arguments) {
  edit_rows(arguments, selection(arguments), [&](Results& results) {
    return add_parameter(results, arguments.text("kernel"), arguments.text("name"), arguments.text("value"));
  }).print("Changed");
  return 0;
}

int run_prune(const Arguments& arguments) {
  const std::vector<Family> families = families_with(spec_from(arguments).get());
  edit_rows(arguments, selection(arguments), [&](Results& results) {
    return prune(results, families);
  }).print("Dropped");
  return 0;
}

}  // namespace

Command remove_command() {
  return {
      "remove",
      "Remove one device's results, or undo a merge",
      "hone db remove --db db --device 'GeForce GTX 1080'",
      {kDatabaseOption,
       {"--device", "NAME", "Its name, or words of it that only it has"},
       {"--run", "RUN", "Names or dates that hone db runs prints, or the files that were merged", Option::Kind::list},
       {"--family", "F", "Only these families", Option::Kind::list},
       kPrecisionOption},
      run_remove};
}

Command clear_command() {
  const auto run = [](const Arguments& arguments) {
    const Path folder = folder_or_users(arguments, "db");
    const size_t removed = arguments.has("db") || exists(folder) ? Store(folder).clear() : 0;
    std::puts(formatted("Removed {} from {}.", counted(removed, "result file"), utf8(folder)).c_str());
    return 0;
  };
  return {"clear", "Remove all results", "hone db clear", {kDatabaseOption}, run};
}

Command add_parameter_command() {
  using enum Option::Kind;
  return {"add-parameter",
          "Give old rows a value for a new parameter",
          "hone db add-parameter --db db --family blur --name UNROLL --value 1",
          {kDatabaseOption,
           {"--family", "F", "The family", required},
           {"--name", "NAME", "The parameter", required},
           {"--value", "VALUE", "What rows without it ran with", required},
           {"--kernel", "NAME", "Only this kernel of the family"}},
          run_add_parameter};
}

Command prune_command() {
  return {"prune", "Drop the measurements that selection does not need", "hone db prune --db db",
          Options{kDatabaseOption, {"--spec", "FILE", "Also drop the stale results of this kernel"}} + filter_options(),
          run_prune};
}

}  // namespace hone::cli
