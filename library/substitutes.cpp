#include "library/substitutes.hpp"

namespace hone {
namespace {

constexpr int kUnsparedCompilations = 2;
// A substitute may be this much slower, plus about half of what a launch costs.
constexpr double kMostSlowdown = 1.25, kNegligibleCycles = 4000;
constexpr size_t kMaxSubstituted = 1U << 14U;

}  // namespace

bool Substitutes::Kernels::has_programs_of(const Schedule& schedule) const {
  return std::ranges::all_of(schedule.launches,
                             [&](const Launch& launch) { return programs.contains(launch.program.key()); });
}

std::optional<Config> Substitutes::Kernels::nearly_as_fast(const Family& family, const Device& device,
                                                           const Problem& problem, double cycles) {
  std::optional<Config> fastest;
  double limit = kMostSlowdown * cycles + kNegligibleCycles;
  for (const Config& config : configs[family.routine->variant(problem)]) {
    const auto schedule = family.schedule(device, problem, config);
    if (!schedule || schedule->estimated_cycles == 0 || schedule->estimated_cycles > limit ||
        !has_programs_of(*schedule))
      continue;
    limit = schedule->estimated_cycles;
    fastest = config;
  }
  return fastest;
}

void Substitutes::consider(const Family& family, const Device& device, const Problem& problem, Choice& choice,
                           const IsCached& is_cached) {
  if (choice.schedule.estimated_cycles == 0) return;
  const std::lock_guard lock(mutex_);
  Kernels& kernels = kernels_[{&family, problem.precision, device.identity}];
  const auto is_compiled = [&](const Launch& launch) {
    return kernels.programs.contains(launch.program.key()) || is_cached(launch.program);
  };
  const bool needs_compiler = !std::ranges::all_of(choice.schedule.launches, is_compiled);
  const bool was_tuned_for = choice.size_match == SizeMatch::exact && choice.device_match == DeviceMatch::exact;
  if (needs_compiler && !was_tuned_for && kernels.compilations >= kUnsparedCompilations &&
      kernels.substituted.size() < kMaxSubstituted) {
    if (auto config = kernels.nearly_as_fast(family, device, problem, choice.schedule.estimated_cycles))
      kernels.substituted.try_emplace(problem, std::move(*config));
  }
  if (const auto known = kernels.substituted.find(problem); known != kernels.substituted.end()) {
    // A part of the device may not be able to run it.
    if (auto schedule = family.schedule(device, problem, known->second)) choice = {known->second, std::move(*schedule)};
    return;
  }
  kernels.compilations += needs_compiler ? 1 : 0;
  for (const Launch& launch : choice.schedule.launches) kernels.programs.insert(launch.program.key());
  std::vector<Config>& configs = kernels.configs[family.routine->variant(problem)];
  if (std::ranges::count(configs, choice.config) == 0) configs.push_back(choice.config);
}

void Substitutes::clear() {
  const std::lock_guard lock(mutex_);
  kernels_.clear();
}

}  // namespace hone
