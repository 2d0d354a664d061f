#include "core/family.hpp"

#include <algorithm>

namespace hone {

const Solver* Family::find_solver(std::string_view kernel) const {
  const auto solver = std::ranges::find(solvers, kernel, &Solver::name);
  return solver != solvers.end() ? *solver : nullptr;
}

std::optional<Schedule> Family::schedule(const Device& device, const Problem& problem, const Config& config) const {
  const Solver* solver = find_solver(config.kernel);
  if (solver == nullptr || !device.supports(problem.precision)) return std::nullopt;
  return solver->schedule(device, problem, config);
}

std::vector<Config> Family::fallbacks(const Device& device, const Problem& problem) const {
  std::vector<Config> configs;
  for (const Solver* solver : solvers) {
    for (Config& guess : solver->guesses(device, problem)) configs.push_back(std::move(guess));
  }
  return configs;
}

}  // namespace hone
