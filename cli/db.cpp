#include <algorithm>

#include "cli/commands.hpp"
#include "cli/importing.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "cli/tables.hpp"
#include "cli/targets.hpp"
#include "database/folder_index.hpp"
#include "database/group_defaults.hpp"
#include "database/upkeep.hpp"
#include "kernels/catalogue.hpp"

namespace hone::cli {
namespace {

using enum Option::Kind;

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
  const Database database = selected(database_from(arguments), arguments);
  print_header({"origin", "problems", "measurements", "failures"});
  for (const auto& [subject, results] : database.results()) {
    std::map<Standing, size_t> counts;
    for (const auto& problem : results.problems) {
      for (const Trials& run : problem.second.each_run()) {
        for (const auto& outcome : run.outcomes) ++counts[outcome.second.standing];
      }
    }
    print_row(subject, {std::string(results.origin.name), formatted("{}", results.problems.size()),
                        formatted("{}", counts[Standing::confirmed] + counts[Standing::timed]),
                        formatted("{}", counts[Standing::failed] + counts[Standing::wrong])});
  }
  return 0;
}

int list_runs(const Arguments& arguments) {
  const Database database = selected(database_from(arguments), arguments);
  print_header({"run", "date", "hone", "driver", "budget_s", "problems", "rows"});
  for (const auto& [subject, results] : database.results()) {
    std::map<TuningRun, std::pair<size_t, size_t>> counts;
    for (const auto& problem : results.problems) {
      for (const Trials& trials : problem.second.each_run()) {
        ++counts[trials.run].first;
        counts[trials.run].second += trials.outcomes.size();
      }
    }
    for (const auto& [run, count] : counts) {
      print_row(subject, {run.name(), run.date, run.version, run.driver,
                          run.budget_seconds > 0 ? formatted("{}", run.budget_seconds) : "",
                          formatted("{}", count.first), formatted("{}", count.second)});
    }
  }
  return 0;
}

int show(const Arguments& arguments) {
  const Database database = selected(database_from(arguments), arguments);
  if (database.empty()) throw Error("{}: has no such results", utf8(database_from(arguments)));
  const auto cells = [](std::string_view problem, std::string_view config, const Outcome& outcome) {
    return CsvRow{std::string(problem), outcome.has_time() ? formatted("{}", outcome.microseconds) : "",
                  std::string(config), outcome.failure.empty() ? std::string(name(outcome.standing)) : outcome.failure};
  };
  if (!arguments.has("all")) {
    print_header({"problem", "us", "config", "standing"});
    for (const auto& [subject, results] : database.results()) {
      for (const Ranking& ranking : rankings_of(results)) {
        const Trials& trials = results.problems.find(ranking.problem)->second;
        print_row(subject, cells(ranking.problem, ranking.winner(), trials.outcomes.find(ranking.winner())->second));
      }
    }
    return 0;
  }
  print_header({"problem", "us", "config", "standing", "run"});
  for (const auto& [subject, results] : database.results()) {
    for (const auto& [problem, trials] : results.problems) {
      for (const Trials& run : trials.each_run()) {
        for (const auto& [config, outcome] : run.outcomes) {
          CsvRow row = cells(problem, config, outcome);
          row.push_back(run.run.name());
          print_row(subject, row);
        }
      }
    }
  }
  return 0;
}

int show_defaults(const Arguments& arguments) {
  const Database database = selected(database_from(arguments), arguments);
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
  const auto time = [](const Change::Side& side) {
    return side.microseconds > 0 ? formatted("{}", side.microseconds) : "";
  };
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
    print_row(change.key.subject,
              {std::string(trim(formatted("{} {}", change.key.variant, change.key.traits))), "default", "", "", "",
               join(change.before.configs, "; "), join(change.after.configs, "; ")});
  }
  note(formatted("{} with another winner or time, and {}", counted(all.size(), "problem"),
                 counted(defaults.size(), "changed default")));
  return 0;
}

std::vector<Doubt> doubts_in(const FolderIndex& index) {
  std::vector<Doubt> all;
  for (const std::string& family : index.families()) {
    for (const Precision precision : kPrecisions)
      std::ranges::move(doubts(index.load(family, precision), {}, described_families()), std::back_inserter(all));
  }
  return all;
}

int check(const Arguments& arguments) {
  const Store store(database_from(arguments));
  if (arguments.has("repair")) note(formatted("rewrote {}", counted(store.repair(), "file")));
  std::vector<std::string> found = faults(store, kernels::stored_families(), libraries());
  if (found.empty()) {
    std::vector<Doubt> all = doubts_in(FolderIndex(database_from(arguments)));
    for (const Doubt& doubt : all) {
      if (doubt.kind == Doubt::Kind::impossible) found.push_back(doubt.text());
    }
    std::erase_if(all, [](const Doubt& doubt) { return doubt.kind == Doubt::Kind::impossible; });
    warn_of(all);
  }
  for (const std::string& fault : found) std::puts(fault.c_str());
  note(formatted("{} in {}", counted(found.size(), "fault"), counted(store.files().size(), "file")));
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
      {{"list", "List what was tuned on which device", "hone db list --db db",
        Options{kDatabaseOption} + filter_options(), list_subjects},
       {"runs", "List the runs that the results come from", "hone db runs --db db --device H100",
        Options{kDatabaseOption} + filter_options(), list_runs},
       {"show", "Print each problem's winner", "hone db show --db db --device H100 --precision f32",
        Options{kDatabaseOption, {"--all", "", "Print every measurement and failure", flag}} + filter_options(), show},
       {"defaults", "Print what groups of devices get if they were not tuned",
        "hone db defaults --db db --family xgemm", Options{kDatabaseOption} + filter_options(), show_defaults},
       {"diff", "Print the winners and defaults that differ between two databases", "hone db diff old-db new-db",
        Options{{"before", "DIR", "", required}, {"after", "DIR", "", required}} + filter_options(), diff},
       review_command(),
       pack_command(),
       remove_command(),
       clear_command(),
       add_parameter_command(),
       prune_command(),
       {"check",
        "Report damaged, misplaced or outdated files, and implausible times",
        "hone db check --db db",
        {kDatabaseOption, {"--repair", "", "First rewrite readable files in their proper form and place", flag}},
        check}}};
}

}  // namespace hone::cli
