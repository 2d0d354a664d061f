#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runtime/launcher.hpp"
#include "tuner/measure/clock.hpp"

namespace hone::tuner {

/// Does one call and waits for it. Every time in Hone is the host's clock around such a function.
using Timed = std::function<void()>;

struct Launchable {
  const Session& session;
  Runnable runnable;
  Bindings bindings;

  void operator()() const {
    runnable(bindings);
    session.finish();
  }
};

/// In microseconds, as are all times here.
double time_once(const Timed& call);

/// The median of a few calls: more while they disagree, and fewer once the call is clearly slower than `rival`.
/// `first` is the time of the warm-up, which is the answer if it is hopeless.
double time_adaptively(const Timed& call, double first, double rival);

struct RaceRules {
  double seconds = 0.25;
  size_t min_rounds = 3;
  size_t max_rounds = 41;
  /// Whether those who are clearly behind stop early.
  bool drops_losers = true;
  /// Called with an entrant's index before each of its turns, off the clock.
  std::function<void(size_t)> before_turn = {};
};

/// Each one's median over rounds in which all take turns, so that drift in clocks and load hits them alike.
std::vector<double> race(std::span<const Timed> calls, const RaceRules& rules);

}  // namespace hone::tuner
