#include <algorithm>

#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "cli/tables.hpp"
#include "cli/targets.hpp"
#include "database/defaults.hpp"
#include "database/upkeep.hpp"
#include "kernels/catalogue.hpp"

namespace hone::cli {
namespace {

using enum Option::Kind;

constexpr Option kDatabase{"--db", "DIR", "The database", required};

Options filter_options() {
  return {{"--family", "F", "Only these families", list},
          kPrecisionOption,
          {"--device", "NAME", "Only devices with this in their name"}};
}

bool is_selected(const Subject& subject, const Arguments& arguments) {
  const std::vector<std::string> families = arguments.words("family");
  const std::vector<Precision> precisions = precisions_from(arguments);
  return (families.empty() || std::ranges::count(families, lower(subject.family), lower) > 0) &&
         (precisions.empty() || std::ranges::count(precisions, subject.precision) > 0) &&
         (!arguments.has("device") || is_named(subject.device, arguments.text("device")));
}

Database selected(const Path& folder, const Arguments& arguments) {
  Database database = Store(folder).load();
  std::erase_if(database.results(), [&](const auto& entry) { return !is_selected(entry.first, arguments); });
  return database;
}

void print_row(const Subject& subject, const CsvRow& rest) {
  CsvRow row = {subject.family,        std::string(name(subject.precision)), subject.device.type,
                subject.device.vendor, subject.device.architecture,          subject.device.name};
  row.insert(row.end(), rest.begin(), rest.end());
  print_csv(row);
}

void print_header(const CsvRow& rest) {
  CsvRow row = {"family", "precision", "type", "vendor", "architecture", "device"};
  row.insert(row.end(), rest.begin(), rest.end());
  print_csv(row);
}

int list_subjects(const Arguments& arguments) {
  const Database database = selected(arguments.text("db"), arguments);
  print_header({"origin", "problems", "measurements", "failures"});
  for (const auto& [subject, results] : database.results()) {
    std::map<Standing, size_t> counts;
    for (const auto& problem : results.problems) {
      for (const auto& outcome : problem.second.outcomes) ++counts[outcome.second.standing];
    }
    print_row(subject, {std::string(results.origin.name), concat(results.problems.size()),
                        concat(counts[Standing::confirmed] + counts[Standing::timed]),
                        concat(counts[Standing::failed] + counts[Standing::wrong])});
  }
  return 0;
}

int show(const Arguments& arguments) {
  const Database database = selected(arguments.text("db"), arguments);
  if (database.empty()) throw Error(arguments.text("db"), ": has no such results");
  print_header({"problem", "us", "config", "standing"});
  for (const auto& entry : database.results()) {
    const auto print = [&](std::string_view problem, std::string_view config) {
      const Outcome& outcome = entry.second.problems.find(problem)->second.outcomes.find(config)->second;
      print_row(entry.first,
                {std::string(problem), outcome.has_time() ? concat(outcome.microseconds) : "", std::string(config),
                 outcome.failure.empty() ? std::string(name(outcome.standing)) : outcome.failure});
    };
    if (!arguments.has("all")) {
      for (const Contest& contest : contests(entry.second)) print(contest.problem, contest.winner());
      continue;
    }
    for (const auto& [problem, trials] : entry.second.problems) {
      for (const auto& outcome : trials.outcomes) print(problem, outcome.first);
    }
  }
  return 0;
}

int show_defaults(const Arguments& arguments) {
  const Database database = selected(arguments.text("db"), arguments);
  print_header({"variant", "config"});
  std::map<Subject, std::vector<const Results*>> groups;
  for (const auto& [subject, results] : database.results()) {
    for (size_t level = 1; results.origin != Origin::own() && level < kDeviceMatches.size(); ++level) {
      auto& members = groups[{subject.family, subject.version, subject.precision,
                              group_of(subject.device, kDeviceMatches.at(level))}];
      if (members.empty() || members.back() != &results) members.push_back(&results);
    }
  }
  for (const auto& [group, members] : groups) {
    if (const auto best = best_parameters(members)) print_row(group, {"", best->text()});
  }
  for (const Family& family : kernels::catalogue()) {
    const BuiltTable built(family, database);
    for (const Entry& entry : built.table().entries) {
      if (!entry.name.empty()) continue;
      const Subject group{std::string(family.name),
                          family.version,
                          entry.precision,
                          {std::string(entry.type), std::string(entry.vendor), std::string(entry.architecture), ""}};
      for (const std::string_view config : kernel_set(built.table(), entry))
        print_row(group, {std::string(entry.variant), std::string(config)});
    }
  }
  return 0;
}

int diff(const Arguments& arguments) {
  const std::vector<Change> all =
      changes(selected(arguments.text("before"), arguments), selected(arguments.text("after"), arguments));
  print_header({"problem", "change", "before_us", "after_us", "speedup", "before_config", "after_config"});
  const auto time = [](const Change::Side& side) { return side.microseconds > 0 ? concat(side.microseconds) : ""; };
  for (const Change& change : all) {
    const bool timed = change.before.microseconds > 0 && change.after.microseconds > 0;
    print_row(change.subject, {change.problem,
                               change.before.config.empty()  ? "added"
                               : change.after.config.empty() ? "removed"
                                                             : "changed",
                               time(change.before), time(change.after),
                               timed ? figure(change.before.microseconds / change.after.microseconds) : "",
                               change.before.config, change.after.config});
  }
  note(concat(counted(all.size(), "problem"), " with another winner or time"));
  return 0;
}

int remove_device(const Arguments& arguments) {
  std::set<Identity> devices;
  const size_t changed = Store(arguments.text("db")).rewrite([&](Database& database) {
    for (const auto& entry : database.results()) {
      if (is_selected(entry.first, arguments)) devices.insert(entry.first.device);
    }
    // A whole name wins over the longer names that contain it.
    const std::string whole = normalized({"", "", "", arguments.text("device")}).name;
    const auto differs = [&](const Identity& device) {
      return !same_ignoring_case(device.name, whole) && !same_ignoring_case(label(device), arguments.text("device"));
    };
    if (!std::ranges::all_of(devices, differs)) std::erase_if(devices, differs);
    std::vector<std::string> labels;
    std::ranges::transform(devices, std::back_inserter(labels), [](const Identity& device) { return label(device); });
    if (devices.empty())
      throw Error(arguments.text("db"), ": has no such results of a device named '", excerpt(arguments.text("device")),
                  "'");
    if (devices.size() > 1)
      throw Error("'", excerpt(arguments.text("device")), "' could be any of: ", join(labels, "; "),
                  ". Give one of these in full");
    for (auto& [subject, results] : database.results()) {
      if (devices.contains(subject.device) && is_selected(subject, arguments)) results.problems.clear();
    }
  });
  std::puts(concat("Removed ", counted(changed, "file"), " of ", label(*devices.begin()), '.').c_str());
  return 0;
}

template <typename Edit>
int edit_rows(const Arguments& arguments, std::string_view verb, const Edit& edit) {
  size_t rows = 0;
  const size_t changed = Store(arguments.text("db")).rewrite([&](Database& database) {
    bool any = false;
    for (auto& [subject, results] : database.results()) {
      if (!is_selected(subject, arguments)) continue;
      any = true;
      rows += edit(results);
    }
    if (!any && !database.empty()) throw Error(arguments.text("db"), ": has no such results");
  });
  std::puts(concat(verb, ' ', counted(rows, "row"), " in ", counted(changed, "file"), '.').c_str());
  return 0;
}

int check(const Arguments& arguments) {
  const Store store(arguments.text("db"));
  if (arguments.has("repair")) note(concat("rewrote ", counted(store.rewrite([](Database&) {}), "file")));
  const std::vector<std::string> found = faults(store, kernels::catalogue(), libraries());
  for (const std::string& fault : found) std::puts(fault.c_str());
  note(concat(counted(found.size(), "fault"), " in ", counted(store.files().size(), "file")));
  return found.empty() ? 0 : kFailed;
}

}  // namespace

Command db_command() {
  return {
      "db",
      "Inspect and maintain a database",
      "hone db list --db db",
      {},
      {},
      {{"list", "List what was tuned on which device", "hone db list --db db", Options{kDatabase} + filter_options(),
        list_subjects},
       {"show", "Print each problem's winner", "hone db show --db db --device H100 --precision f32",
        Options{kDatabase, {"--all", "", "Print every measurement and failure", flag}} + filter_options(), show},
       {"defaults", "Print what groups of devices get if they were not tuned",
        "hone db defaults --db db --family xgemm", Options{kDatabase} + filter_options(), show_defaults},
       {"diff", "Print the winners that differ between two databases, and by how much", "hone db diff old-db new-db",
        Options{{"before", "DIR", "", required}, {"after", "DIR", "", required}} + filter_options(), diff},
       {"remove",
        "Remove one device's results",
        "hone db remove --db db --device 'GeForce GTX 1080'",
        {kDatabase,
         {"--device", "NAME", "Its name, or a part that only it has", required},
         {"--family", "F", "Only these families", list},
         kPrecisionOption},
        remove_device},
       {"add-parameter",
        "Give old rows a value for a new parameter",
        "hone db add-parameter --db db --family conv --name UNROLL --value 1",
        {kDatabase,
         {"--family", "F", "The family", required},
         {"--name", "NAME", "The parameter", required},
         {"--value", "VALUE", "What rows without it ran with", required},
         {"--kernel", "NAME", "Only this kernel of the family"}},
        [](const Arguments& arguments) {
          return edit_rows(arguments, "Changed", [&](Results& results) {
            return add_parameter(results, arguments.text("kernel"), arguments.text("name"), arguments.text("value"));
          });
        }},
       {"prune", "Drop the measurements that selection does not need", "hone db prune --db db",
        Options{kDatabase, {"--spec", "FILE", "Also drop the stale results of this kernel"}} + filter_options(),
        [](const Arguments& arguments) {
          const std::vector<Family> families = families_with(spec_from(arguments).get());
          return edit_rows(arguments, "Dropped", [&](Results& results) { return prune(results, families); });
        }},
       {"check",
        "Report damaged, misplaced or outdated files",
        "hone db check --db db",
        {kDatabase, {"--repair", "", "First rewrite readable files in their proper form and place", flag}},
        check}}};
}

}  // namespace hone::cli
