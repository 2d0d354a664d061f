#include "tuner/logbook.hpp"

#include <regex>

#include "database/drift.hpp"
#include "database/groups.hpp"
#include "database/runs.hpp"

namespace hone::tuner {
namespace {

Journal::Entry entry_of(const Task& task, const Config& config, const Outcome& outcome) {
  return {std::string(task.family().name), task.problem.precision, task.routine().filed_as(task.problem), config.text(),
          outcome};
}

}  // namespace

Logbook::Logbook(const Path& journal, const Target& target, const Device& device)
    : target_(target), device_(device), journal_(journal) {
  for (const Journal::Entry& entry : journal_.recovered()) {
    const auto family = std::ranges::find(target.families(), entry.family, &Family::name);
    if (family != target.families().end())
      trials_of(*family, entry.precision, entry.problem).add(entry.config, entry.outcome);
  }
}

Subject Logbook::subject_of(const Family& family, Precision precision) const {
  return {std::string(family.name), family.version, precision, device_.identity};
}

Trials& Logbook::trials_of(const Family& family, Precision precision, const std::string& problem) {
  const auto [entry, is_new] = results_.results().try_emplace(subject_of(family, precision));
  Results& results = entry->second;
  if (is_new) {
    results.subject = entry->first;
    results.drivers = {device_.driver};
    target_.label_results(results, device_);
  }
  return results.problems[problem];
}

Database Logbook::as_run(TuningRun run) const {
  run.version = HONE_VERSION;
  run.driver = device_.driver;
  std::string digests;
  for (const auto& entry : results_.results()) digests += digest_of(entry.second);
  run.digest = hex(stable_hash(digests) << 32U, 8);

  Database found = results_;
  for (auto& entry : found.results()) {
    const Family& family = *std::ranges::find(target_.families(), entry.first.family, &Family::name);
    entry.second.edit_runs([&](const std::string& problem, Trials& trials) {
      if (trials.outcomes.empty()) return;
      trials.run = run;
      trials.reference = target_.reference(stored_problem(family, entry.second, problem));
      for (auto& outcome : trials.outcomes) outcome.second.failure = without_folders(outcome.second.failure);
    });
    name_schedules(entry.second, family);
  }
  std::erase_if(found.results(), [](const auto& entry) { return entry.second.problems.empty(); });
  return found;
}

std::string without_folders(const std::string& failure) {
  static const std::regex folders(R"((^|[\s'"(<=])([A-Za-z]:|~)?([/\\][^/\\:'"]+)+[/\\])");
  return std::regex_replace(failure, folders, "$1");
}

void Logbook::announce(const Task& task, const Config& config, double seconds) {
  if (launched_.insert(task.kernel_key(config)).second)
    journal_.announce_first_launch(entry_of(task, config, {}), seconds);
}

void Logbook::record(Task& task, const Config& config, const Outcome& outcome, double seconds) {
  const Journal::Entry entry = entry_of(task, config, outcome);
  journal_.record(entry, seconds);
  // A kernel that has since crashed must not keep the time that it had.
  if (!outcome.has_time()) task.trials->outcomes.erase(entry.config);
  task.trials->add(entry.config, outcome);
}

}  // namespace hone::tuner
