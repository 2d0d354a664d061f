#include <algorithm>

#include "cli/commands.hpp"
#include "cli/importing.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "cli/tables.hpp"
#include "cli/targets.hpp"
#include "database/group_defaults.hpp"
#include "database/shelves.hpp"
#include "database/upkeep.hpp"
#include "kernels/catalogue.hpp"

namespace hone::cli {
namespace {

using enum Option::Kind;

constexpr Option kDatabase{"--db", "DIR", "The database", required};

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
  const Database database = selected(arguments.path("db"), arguments);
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
  const Database database = selected(arguments.path("db"), arguments);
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
  const Database database = selected(arguments.path("db"), arguments);
  print_header({"variant", "config"});
  for (const auto& [key, chosen] : group_defaults(database, kernels::catalogue())) {
    for (const std::string& config : chosen.configs) print_row(key.subject, {key.variant, config});
  }
  return 0;
}

// Only where the results differ can the defaults.
std::vector<DefaultChange> default_changes(Database before, Database after) {
  std::set<std::pair<std::string, Precision>> differing;
  for (const auto& sides : {std::pair{&before, &after}, std::pair{&after, &before}}) {
    for (const auto& [subject, results] : sides.first->results()) {
      const auto other = sides.second->results().find(subject);
      if (other == sides.second->results().end() || other->second != results)
        differing.emplace(subject.family, subject.precision);
    }
  }
  for (Database* database : {&before, &after})
    std::erase_if(database->results(), [&](const auto& entry) {
      return !differing.contains({entry.first.family, entry.first.precision});
    });
  return changed_groups(group_defaults(before, kernels::catalogue()), group_defaults(after, kernels::catalogue()));
}

int diff(const Arguments& arguments) {
  Database before = selected(arguments.path("before"), arguments);
  Database after = selected(arguments.path("after"), arguments);
  const std::vector<Change> all = changes(before, after);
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
  // A default depends on all devices, so it says nothing about one.
  const std::vector<DefaultChange> defaults =
      arguments.has("device") ? std::vector<DefaultChange>() : default_changes(std::move(before), std::move(after));
  for (const DefaultChange& change : defaults) {
    print_row(change.key.subject, {std::string(trim(concat(change.key.variant, ' ', change.key.traits))), "default", "",
                                   "", "", join(change.before.configs, "; "), join(change.after.configs, "; ")});
  }
  note(concat(counted(all.size(), "problem"), " with another winner or time, and ",
              counted(defaults.size(), "changed default")));
  return 0;
}

int remove_device(const Arguments& arguments) {
  std::optional<Identity> device;
  const size_t changed = Store(arguments.path("db")).rewrite([&](Database& database) {
    std::set<Identity> devices;
    for (const auto& entry : database.results()) {
      if (is_selected(entry.first, arguments)) devices.insert(entry.first.device);
    }
    device = named_device(devices, arguments.text("device"));
    if (!device)
      throw Error(arguments.text("db"), ": has no such results of a device named '", excerpt(arguments.text("device")),
                  "'");
    for (auto& [subject, results] : database.results()) {
      if (subject.device == device && is_selected(subject, arguments)) results.problems.clear();
    }
  });
  std::puts(concat("Removed ", counted(changed, "file"), " of ", label(device.value()), '.').c_str());
  return 0;
}

template <typename Edit>
int edit_rows(const Arguments& arguments, std::string_view verb, const Edit& edit) {
  size_t rows = 0;
  const size_t changed = Store(arguments.path("db")).rewrite([&](Database& database) {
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

std::vector<Doubt> doubts_in(const Shelves& shelves) {
  std::vector<Doubt> all;
  for (const std::string& family : shelves.families()) {
    for (const Precision precision : kPrecisions)
      std::ranges::move(doubts(shelves.load(family, precision), {}, described_families()), std::back_inserter(all));
  }
  return all;
}

int check(const Arguments& arguments) {
  const Store store(arguments.path("db"));
  if (arguments.has("repair")) note(concat("rewrote ", counted(store.rewrite([](Database&) {}), "file")));
  std::vector<std::string> found = faults(store, kernels::catalogue(), libraries());
  if (found.empty()) {
    std::vector<Doubt> all = doubts_in(Shelves(arguments.path("db")));
    for (const Doubt& doubt : all) {
      if (doubt.kind == Doubt::Kind::impossible) found.push_back(doubt.text());
    }
    std::erase_if(all, [](const Doubt& doubt) { return doubt.kind == Doubt::Kind::impossible; });
    warn_of(all);
  }
  for (const std::string& fault : found) std::puts(fault.c_str());
  note(concat(counted(found.size(), "fault"), " in ", counted(store.files().size(), "file")));
  return found.empty() ? 0 : kFailed;
}

}  // namespace

Command db_command() {
  return {"db",
          "Inspect and maintain a database",
          "hone db list --db db",
          {},
          {},
          {{"list", "List what was tuned on which device", "hone db list --db db",
            Options{kDatabase} + filter_options(), list_subjects},
           {"show", "Print each problem's winner", "hone db show --db db --device H100 --precision f32",
            Options{kDatabase, {"--all", "", "Print every measurement and failure", flag}} + filter_options(), show},
           {"defaults", "Print what groups of devices get if they were not tuned",
            "hone db defaults --db db --family xgemm", Options{kDatabase} + filter_options(), show_defaults},
           {"diff", "Print the winners and defaults that differ between two databases", "hone db diff old-db new-db",
            Options{{"before", "DIR", "", required}, {"after", "DIR", "", required}} + filter_options(), diff},
           review_command(),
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
            "hone db add-parameter --db db --family blur --name UNROLL --value 1",
            {kDatabase,
             {"--family", "F", "The family", required},
             {"--name", "NAME", "The parameter", required},
             {"--value", "VALUE", "What rows without it ran with", required},
             {"--kernel", "NAME", "Only this kernel of the family"}},
            [](const Arguments& arguments) {
              return edit_rows(arguments, "Changed", [&](Results& results) {
                return add_parameter(results, arguments.text("kernel"), arguments.text("name"),
                                     arguments.text("value"));
              });
            }},
           {"prune", "Drop the measurements that selection does not need", "hone db prune --db db",
            Options{kDatabase, {"--spec", "FILE", "Also drop the stale results of this kernel"}} + filter_options(),
            [](const Arguments& arguments) {
              const std::vector<Family> families = families_with(spec_from(arguments).get());
              return edit_rows(arguments, "Dropped", [&](Results& results) { return prune(results, families); });
            }},
           {"check",
            "Report damaged, misplaced or outdated files, and implausible times",
            "hone db check --db db",
            {kDatabase, {"--repair", "", "First rewrite readable files in their proper form and place", flag}},
            check}}};
}

}  // namespace hone::cli
