// Each problem's best time with the work that it stands for, whoever measured it.
#pragma once

#include "core/family.hpp"
#include "database/results.hpp"

namespace hone {

/// Its texts belong to the Results.
struct Timing {
  std::string_view problem, winner;
  const Trials* trials;
  double microseconds;
  /// That of what ran before tuning; 0 if it is unknown.
  double before = 0;
  /// The rest is known only where a family describes the problem.
  double flops = 0, bytes = 0;
  /// The precision of the arithmetic, if an option makes it another than the results'.
  std::optional<Precision> computed_in = {};
  Sizes sizes = {};
  std::string variant = {};
  /// For people.
  std::string name = {};
};

/// The one among these that describes the results' problems, or null. It may be another library's.
const Family* describing(const Results& results, std::span<const Family> families);

/// In the order of the problems' texts. Scores and winners without a time are left out.
std::vector<Timing> timings(const Results& results, std::span<const Family> families);

/// A geometric mean of ratios.
struct MeanRatio {
  double log_sum = 0;
  size_t count = 0;

  void add(double ratio) {
    log_sum += std::log(ratio);
    ++count;
  }
  [[nodiscard]] double value() const { return count > 0 ? std::exp(log_sum / static_cast<double>(count)) : 1; }
};

}  // namespace hone
