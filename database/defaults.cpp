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
  if (devices.front()->origin != Origin::clblast || devices.front()->subject.family != "xdot") {
    return best_of_kernel(devices, {}, acceptable);
  }
  const auto first = best_of_kernel(devices, "Xdot", acceptable);
  auto joined = best_of_kernel(devices, "XdotEpilogue", acceptable);
  if (!joined || !first) return joined ? joined : first;
  for (const auto& [name, value] : first->entries()) joined->set(name, value);
  return joined;
}

bool has_measurements(const Results& results) {
  return std::ranges::any_of(results.problems, [](const auto& problem) {
    return std::ranges::any_of(problem.second.outcomes, [](const auto& outcome) { return outcome.second.has_time(); });
  });
}

}  // namespace hone
