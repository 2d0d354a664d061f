#include "tuner/favourites.hpp"

#include <algorithm>

#include "database/ranking.hpp"

namespace hone::tuner {
namespace {

// Stands for whichever known configuration suits a problem best.
constexpr std::string_view kBestKnown = "known";

// With estimates for times.
Trials estimated_trials(const Device& device, const Task& task, std::span<const Config> known) {
  const auto estimate = [&](const Config& config) {
    const double cycles = task.family().estimate(device, task.problem, config).value_or(0);
    return cycles > 0 ? cycles : HUGE_VAL;
  };
  double to_beat = HUGE_VAL;
  for (const Config& config : known) to_beat = std::min(to_beat, estimate(config));
  Trials trials;
  if (to_beat < HUGE_VAL) trials.add(std::string(kBestKnown), Outcome::timed(to_beat));
  for (const auto ask : {&Family::fallbacks, &Family::suggestions}) {
    for (const Config& config : (task.family().*ask)(device, task.problem)) {
      if (!task.group->allows(config)) continue;
      const double cycles = estimate(config);
      // They come in the order of their estimates.
      if (cycles >= to_beat) break;
      trials.add(config.text(), Outcome::timed(cycles));
    }
  }
  return trials;
}

}  // namespace

std::vector<Config> favourites(const Device& device, std::span<Task* const> tasks, std::span<const Config> known,
                               size_t limit) {
  if (limit == 0 || !tasks.front()->family().policy.uses_speeds) return {};
  Results estimated{{}, Origin::foreign()};
  for (const Task* task : tasks)
    estimated.problems[std::to_string(estimated.problems.size())] = estimated_trials(device, *task, known);
  std::vector<Config> configs;
  for (const std::string_view text : covering_set(rankings_of(estimated), limit + 1, Thrift::shipping)) {
    if (text != kBestKnown && configs.size() < limit) configs.push_back(Config::parse(text));
  }
  return configs;
}

}  // namespace hone::tuner
