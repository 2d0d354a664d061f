#include "core/family.hpp"

#include <algorithm>
#include <map>

namespace hone {
namespace {

template <typename Ask>
std::vector<Config> gathered(const Family& family, Ask ask, const Device& device, const Problem& problem) {
  std::vector<Config> configs;
  for (const Solver* solver : family.solvers)
    std::ranges::move((solver->*ask)(device, problem), std::back_inserter(configs));
  return configs;
}

// Those without an estimate keep their order, in front.
void rank(const Family& family, const Device& device, const Problem& problem, std::span<Config> configs) {
  if (configs.size() < 2) return;
  std::multimap<double, Config> order;
  for (Config& config : configs) {
    const auto schedule = family.schedule(device, problem, config);
    order.emplace(schedule ? schedule->estimated_cycles : HUGE_VAL, std::move(config));
  }
  std::ranges::transform(order, configs.begin(), [](auto& entry) { return std::move(entry.second); });
}

}  // namespace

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
  std::vector<Config> configs = gathered(*this, &Solver::guesses, device, problem);
  if (!configs.empty()) rank(*this, device, problem, std::span(configs).first(configs.size() - 1));
  return configs;
}

std::vector<Config> Family::suggestions(const Device& device, const Problem& problem) const {
  std::vector<Config> configs = gathered(*this, &Solver::suggestions, device, problem);
  rank(*this, device, problem, configs);
  return configs;
}

}  // namespace hone
