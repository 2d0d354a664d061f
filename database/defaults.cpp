#include "database/defaults.hpp"

#include <algorithm>

namespace hone {
namespace {

std::optional<Settings> best_of_kernel(std::span<const Results* const> devices, std::string_view kernel,
                                       const Acceptable& acceptable) {
  std::vector<Ranking> all;
  for (const Results* results : devices) {
    for (Ranking& ranking : rankings_of(*results, kernel)) all.push_back(std::move(ranking));
  }
  for (const std::string_view config : ranked(all)) {
    Settings parameters = Config::parse(config).parameters;
    if (!acceptable || acceptable(parameters)) return parameters;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Settings> best_parameters(std::span<const Results* const> devices, const Acceptable& acceptable) {
  if (devices.empty()) return std::nullopt;
  if (!devices.front()->origin.is_library()) return best_of_kernel(devices, {}, acceptable);
  std::set<std::string_view, std::greater<>> kernels;
  for (const Results* results : devices) {
    for (const auto& problem : results->problems) {
      const auto& outcomes = problem.second.outcomes;
      // They are sorted, and most families have one kernel.
      for (auto outcome = outcomes.begin(); outcome != outcomes.end();) {
        const std::string_view kernel = std::string_view(outcome->first).substr(0, outcome->first.find(' '));
        kernels.insert(kernel);
        outcome = outcomes.upper_bound(std::string(kernel) + '!');
      }
    }
  }
  std::optional<Settings> joined;
  for (const std::string_view kernel : kernels) {
    const auto best = best_of_kernel(devices, kernels.size() > 1 ? kernel : "", acceptable);
    if (!best) continue;
    if (!joined) joined.emplace();
    for (const auto& [name, value] : best->entries()) joined->set(name, value);
  }
  return joined;
}

std::string_view why_withheld(const Results& results) {
  for (const Ranking& ranking : rankings_of(results)) {
    if (results.problems.find(ranking.problem)->second.has_standing(ranking.winner(), Standing::confirmed)) return {};
  }
  bool has_runs = false;
  bool has_confirmed = false;
  bool has_searched = false;
  for (const auto& problem : results.problems) {
    for (const Trials& run : problem.second.each_run()) {
      has_runs = has_runs || run.is_from_hone();
      has_confirmed = has_confirmed || run.winner() != nullptr;
      has_searched = has_searched || (run.winner() != nullptr && !run.is_unsearched());
    }
  }
  if (!has_runs) return {};
  if (!has_confirmed) return "no time was confirmed. Tune with a larger --budget";
  if (!has_searched) return "the run tried nothing but the present parameters. Tune with a larger --budget";
  return "it did not try the winner that the database has. Tune again with --db";
}

bool has_measurements(const Results& results) {
  return std::ranges::any_of(rankings_of(results), [&](const Ranking& ranking) {
    return results.problems.find(ranking.problem)->second.outcomes.find(ranking.winner())->second.has_time();
  });
}

}  // namespace hone
