#pragma once

#include "tuner/measure/reference_check.hpp"

namespace hone::tuner {

struct CheckedRun {
  double microseconds;
  Verdict verdict;
};

/// Gives a kernel its data, and judges what it makes of them.
class Examiner {
 public:
  virtual ~Examiner() = default;

  /// A configuration whose outputs serve as the answers where there is no reference.
  struct Trusted {
    std::string config;
    std::function<Runnable()> prepare;
  };
  /// Comes before any check of the problem, for an examiner that gets its answers by running a kernel. Returns why
  /// they could not tell a working kernel from a broken one, or nothing if they can.
  virtual std::string provide_answers(const Problem& /*problem*/, const Trusted& /*trusted*/) { return {}; }

  /// For timing. Valid until the next call.
  virtual Bindings bind(const Routine& routine, const Problem& problem) = 0;
  /// Launches once, and looks at as much of the result as every candidate can afford.
  virtual CheckedRun check_sample(const Routine& routine, const Problem& problem, const Runnable& runnable) = 0;
  /// Looks at all of it, and at guard zones.
  virtual Verdict check_whole(const Routine& routine, const Problem& problem, const Runnable& runnable) = 0;
};

}  // namespace hone::tuner
