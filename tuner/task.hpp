#pragma once

#include <cmath>
#include <deque>
#include <map>
#include <optional>

#include "core/text.hpp"
#include "database/results.hpp"
#include "tuner/plan.hpp"

namespace hone::tuner {

/// One problem, and how its tuning stands.
struct Task {
  const PlanGroup* group;
  Problem problem;
  double share;
  Trials* trials;
  /// What runs today, and other configurations that the database suggests.
  std::optional<Config> incumbent = {};
  std::vector<Config> seeds = {};
  /// Where the default configuration gives the answers: it, and those that take over if it fails.
  std::optional<std::deque<Config>> trusted = {};

  std::optional<Config> leader = {};
  double best_microseconds = HUGE_VAL;
  /// Spent on timing it.
  double seconds = 0;
  /// Whether an earlier run into the same folder has tuned it, and whether this run has no time for it.
  bool was_tuned = false, is_postponed = false;
  /// Configurations that give the same plan share one measurement.
  std::map<uint64_t, std::optional<double>> times_by_schedule = {};

  [[nodiscard]] const Family& family() const { return *group->family; }
  [[nodiscard]] const Routine& routine() const { return *group->family->routine; }
  [[nodiscard]] bool is_joint() const { return family().policy.is_joint; }
  /// Tasks with the same unit can run the same programs.
  [[nodiscard]] std::string unit() const {
    const std::string variant = routine().variant(problem);
    const std::string sizes = routine().specialization(problem);
    return formatted("{} {}{}{}{}{}", family().name, name(problem.precision), variant.empty() ? "" : " ", variant,
                     sizes.empty() ? "" : " ", sizes);
  }

  /// Tasks with the same pool choose among the same configurations: those of a unit, or of a joint group.
  [[nodiscard]] std::string pool() const { return is_joint() ? group->name() : unit(); }

  /// The parameter of a kernel that can change without compiling, if it has one.
  [[nodiscard]] const Parameter* free_parameter(std::string_view kernel) const {
    const auto space = group->spaces.find(kernel);
    if (space == group->spaces.end()) return nullptr;
    for (const Parameter& parameter : space->second) {
      if (!parameter.compiled) return &parameter;
    }
    return nullptr;
  }

  /// Names the compiled kernel behind a configuration.
  [[nodiscard]] std::string kernel_key(Config config) const {
    if (const Parameter* parameter = free_parameter(config.kernel)) config.parameters.erase(parameter->name);
    return unit() + ' ' + config.text();
  }
};

}  // namespace hone::tuner
