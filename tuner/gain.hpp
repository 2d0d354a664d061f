#pragma once

// What a run has gained. The times by which its winners were chosen favour them, so this takes new ones.

#include "tuner/lab.hpp"

namespace hone::tuner {

/// A problem with what ran before and what lookup chooses now.
struct Comparison {
  Task* task;
  Config after;
  /// The first is infinite if the incumbent does not work.
  double before_microseconds, after_microseconds;
  /// Whether the two were timed afresh, or are the same launches.
  bool is_settled = false;
};

struct Gain {
  /// Of the time in all calls if they were counted, and otherwise a geometric mean.
  double factor = 1;
  /// Half the range of the factors that single passes gave. Infinite if there was only one.
  double noise = 0;
  bool counts_calls = false;
  /// Those that the factor is about, and the changed ones that there was no time for, which count as unchanged.
  size_t problems = 0, unmeasured = 0;
};

/// Times both sides in turn, in several passes over the problems that matter most, and corrects their times.
Gain measure_gain(Lab& lab, std::span<Comparison> comparisons, double seconds);

}  // namespace hone::tuner
