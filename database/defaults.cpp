#include "database/defaults.hpp"

#include <algorithm>

namespace hone {
namespace {

std::optional<Settings> best_of_kernel(std::span<const Results* const> devices, std::string_view kernel,
                                       const Acceptable& acceptable) {
  std::vector<Contest> all;
  for (const Results* results : devices) {
    for (Contest& contest : contests(*results, kernel)) all.push_back(std::move(contest));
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

bool has_measurements(const Results& results) {
  return std::ranges::any_of(results.problems, [](const auto& problem) {
    return std::ranges::any_of(problem.second.outcomes, [](const auto& outcome) { return outcome.second.has_time(); });
  });
}

}  // namespace hone
