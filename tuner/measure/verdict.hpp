#pragma once

#include <string>

namespace hone::tuner {

struct Verdict {
  /// The largest error, relative to the sum of the magnitudes of that element's terms.
  double error = 0;
  /// Empty if the result is right.
  std::string fault;
  /// Whether it wrote outside its buffers, and so may have damaged anything.
  bool has_strayed = false;
  /// Whether it only misses a tolerance that is tighter than rounding errors can be.
  bool is_rounding = false;
};

struct CheckedRun {
  double microseconds;
  Verdict verdict;
};

}  // namespace hone::tuner
