#pragma once

#include <functional>
#include <span>

#include "tuner/lab.hpp"

namespace hone::tuner {

/// Part `index` of `count`.
struct Part {
  size_t index = 0;
  size_t count = 1;
};

struct ExplorationOptions {
  std::string strategy;
  uint64_t seed = 1;
  /// The part of each unit's configurations that this run searches; all if the unit is not listed.
  std::map<std::string, Part> parts;
  /// A problem whose single call would take longer is left alone.
  double longest_call_seconds = HUGE_VAL;
  /// For the search and its confirmation.
  double seconds = HUGE_VAL;
  /// Asked often, because the time that confirmation will need keeps changing.
  std::function<bool()> must_stop;
};

/// Searches for the tasks that have a share, until it must stop or their spaces are exhausted. Keeps every builder
/// busy, and times each compiled kernel on all the tasks that it fits. True if nothing was left to try.
bool explore(Lab& lab, std::span<Task> tasks, const ExplorationOptions& options);

}  // namespace hone::tuner
