#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "runtime/launcher.hpp"
#include "tuner/measure/clock.hpp"

namespace hone::tuner {

/// Does this many calls and then waits once. Every time in Hone is the host's clock around such a function.
using Timed = std::function<void(size_t calls)>;

/// For a library that enqueues a call with one function and waits with another.
template <typename Enqueue, typename Wait>
Timed timed(Enqueue enqueue, Wait wait) {
  return [=](size_t calls) {
    while (calls-- > 0) enqueue();
    wait();
  };
}

inline Timed timed(const Session& session, Runnable runnable, Bindings bindings) {
  return timed([runnable = std::move(runnable), bindings = std::move(bindings)] { runnable(bindings); },
               [&session] { session.finish(); });
}

/// The time of each call, in microseconds as are all times here.
double time_once(const Timed& call, size_t calls = 1);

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
  /// Called with an entrant's index before each of its turns, off the clock.
  std::function<void(size_t)> before_turn = {};
};

/// Each one's median over rounds in which all take turns, so that drift in clocks and load hits them alike.
std::vector<double> race(std::span<const Timed> calls, const RaceRules& rules);

struct RaceResult {
  std::vector<double> medians;
  /// As Trials::spread.
  double spread = 0;
};
RaceResult race_in_full(std::span<const Timed> calls, const RaceRules& rules);

}  // namespace hone::tuner
