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

  /// Comes before any check of the problem, for an examiner that gets its answers by running a kernel. `trusted`
  /// prepares the configuration to use if there is no reference.
  virtual void provide_answers(const Problem& /*problem*/, const std::function<Runnable()>& /*trusted*/) {}
  /// For timing. Valid until the next call.
  virtual Bindings bind(const Routine& routine, const Problem& problem) = 0;
  /// Launches once, and looks at so little of the result that every candidate can afford it.
  virtual CheckedRun check_sample(const Routine& routine, const Problem& problem, const Runnable& runnable) = 0;
  /// Looks at all of it, and at guard zones.
  virtual Verdict check_whole(const Routine& routine, const Problem& problem, const Runnable& runnable) = 0;
};

}  // namespace hone::tuner
