// The parts of the page, and what they are made from.
#pragma once

#include "database/plausibility.hpp"
#include "database/report/html.hpp"

namespace hone::report {

/// What the page says about one result file.
struct Sheet {
  const Results* results;
  /// Null if none describes its problems.
  const Family* family;
  std::vector<Timing> timings;
  /// Over what ran before.
  MeanRatio gain;
  std::vector<Doubt> doubts;
  bool is_stale = false;
  /// Of its section; empty if it has none.
  std::string id = {};

  [[nodiscard]] const Subject& subject() const { return results->subject; }
};

/// The first screen: what was tuned, what it gained, and what looks wrong.
void add_summary(Node page, std::span<const Sheet> sheets);
/// A row for each device, with a link for each family and precision.
void add_index(Node page, std::span<const Sheet> sheets);
/// Devices side by side, wherever several were timed on the same problems.
void add_comparisons(Node page, std::span<const Sheet> sheets);
/// A section that shows only when a link leads to it.
void add_details(Node page, const Sheet& sheet, std::span<const Sheet> sheets);

/// These add a figure only where there is something to see.
void add_parameters(Node figures, const Sheet& sheet);
void add_kernel_maps(Node figures, const Sheet& sheet);

}  // namespace hone::report
