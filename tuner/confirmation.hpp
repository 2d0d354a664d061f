#pragma once

#include <span>

#include "tuner/lab.hpp"

namespace hone::tuner {

/// On the lab's clock.
struct Deadlines {
  /// Races are shortened to end by then, and problems that were not searched are dropped soon after.
  double planned;
  /// Nothing begins after this.
  double last;
  double longest_call_seconds;
};

/// Makes results fit for selection. Chooses a small set of kernels per unit, checks it and each task's finalists
/// against the host at ragged sizes, and times them on every task beside the incumbent.
void confirm(Lab& lab, std::span<Task> tasks, const Deadlines& deadlines);

/// About how long that would take now.
double confirmation_seconds(const Lab& lab, std::span<const Task> tasks);

}  // namespace hone::tuner
