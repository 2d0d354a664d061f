#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "tuner/measure/clock.hpp"

namespace hone::tuner {

/// Does this many calls and then waits once. Returns the time of each, in microseconds as are all times here.
using Timed = std::function<double(size_t calls)>;

/// By the host's clock, for a library that enqueues a call with one function and waits with another.
template <typename Enqueue, typename Wait>
Timed timed(Enqueue enqueue, Wait wait) {
  return [=](size_t calls) {
    const Stopwatch watch;
    for (size_t i = 0; i < calls; ++i) enqueue();
    wait();
    return 1e6 * watch.seconds() / static_cast<double>(calls);
  };
}

/// What a call costs an application that keeps its queue full: the best of three runs of about 20 ms.
double queued_time(const Timed& call);

/// The median of a few short runs of queued calls: more while they disagree, and fewer once the call is clearly slower
/// than `rival`. `first` is the time of the warm-up, which is the answer if it is hopeless.
double time_adaptively(const Timed& call, double first, double rival);

struct RaceRules {
  double seconds = 0.25;
  size_t min_rounds = 3;
  size_t max_rounds = 41;
  /// Whether those who are clearly behind stop early.
  bool drops_losers = true;
  /// With about what a call takes, a turn is a short run of queued calls. Otherwise it is one call and a wait.
  double queued_microseconds = HUGE_VAL;
  /// Whether a turn is as long as the time for the fewest rounds allows.
  bool long_turns = false;
};

struct RaceResult {
  std::vector<double> medians;
  /// As Trials::spread.
  double spread = 0;
};

/// Each one's median over rounds in which all take turns, so that drift in clocks and load hits them alike.
RaceResult race(std::span<const Timed> calls, const RaceRules& rules);

}  // namespace hone::tuner
