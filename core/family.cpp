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
    const double cycles = family.estimate(device, problem, config).value_or(HUGE_VAL);
    order.emplace(cycles, std::move(config));
  }
  std::ranges::transform(order, configs.begin(), [](auto& entry) { return std::move(entry.second); });
}

}  // namespace

const Solver* Family::find_solver(std::string_view kernel) const {
  const auto solver = std::ranges::find(solvers, kernel, &Solver::name);
  return solver != solvers.end() ? *solver : nullptr;
}

bool Family::is_searched(const Solver& solver, const Device& device, const Problem& problem) const {
  const auto outranks = [&](const Precedence& rule) {
    return rule.among == Precedence::Among::searches && rule.loser == solver.name() &&
           find_solver(rule.winner)->applies(device, problem);
  };
  return solver.applies(device, problem) && std::ranges::none_of(precedence, outranks) &&
         !solver.parameters(device, problem).empty();
}

std::optional<Schedule> Family::schedule(const Device& device, const Problem& problem, const Config& config) const {
  const Solver* solver = find_solver(config.kernel);
  if (solver == nullptr || !device.supports(problem.precision)) return std::nullopt;
  return solver->schedule(device, problem, config);
}

std::optional<double> Family::estimate(const Device& device, const Problem& problem, const Config& config) const {
  const auto found = schedule(device, problem, config);
  return found ? std::optional(found->estimated_cycles) : std::nullopt;
}

std::vector<Config> Family::fallbacks(const Device& device, const Problem& problem) const {
  std::vector<Config> configs = gathered(*this, &Solver::guesses, device, problem);
  if (configs.empty()) return configs;
  Config last = std::move(configs.back());
  configs.pop_back();
  for (const Precedence& rule : precedence) {
    if (rule.among == Precedence::Among::guesses && std::ranges::count(configs, rule.winner, &Config::kernel) > 0)
      std::erase_if(configs, [&](const Config& config) { return config.kernel == rule.loser; });
  }
  rank(*this, device, problem, configs);
  configs.push_back(std::move(last));
  return configs;
}

std::vector<Config> Family::suggestions(const Device& device, const Problem& problem) const {
  std::vector<Config> configs = gathered(*this, &Solver::suggestions, device, problem);
  rank(*this, device, problem, configs);
  return configs;
}

}  // namespace hone
