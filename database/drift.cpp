#include "database/drift.hpp"

#include "database/groups.hpp"

namespace hone {
namespace {

// Empty if the configuration is declined.
std::string schedule_name(const Results& results, const Family& family, const std::string& text,
                          const std::string& config) {
  if (!results.capabilities) return "";
  const Problem problem = stored_problem(family, results, text);
  const auto schedule = family.schedule(measuring_device(family, results, problem), problem, Config::parse(config));
  return schedule ? schedule->name() : "";
}

}  // namespace

void name_schedules(Results& results, const Family& family) {
  if (results.origin != Origin::own()) return;
  results.edit_runs([&](const std::string& problem, Trials& run) {
    const auto* winner = run.winner();
    const std::string name = winner != nullptr ? schedule_name(results, family, problem, winner->first) : "";
    if (!name.empty()) run.schedules[winner->first] = name;
  });
}

std::vector<std::string> drifted_problems(const Results& results, const Family& family) {
  std::vector<std::string> drifted;
  for (const auto& [problem, trials] : results.problems) {
    const auto* winner = trials.winner();
    if (winner == nullptr) continue;
    // The latest run that it won counts.
    const std::string* timed = nullptr;
    for (const Trials& run : trials.each_run()) {
      if (const auto known = run.schedules.find(winner->first); known != run.schedules.end()) timed = &known->second;
    }
    if (timed != nullptr && *timed != schedule_name(results, family, problem, winner->first))
      drifted.push_back(problem);
  }
  return drifted;
}

}  // namespace hone
