// Predicts which configuration is fastest: its schedule's estimate, corrected by how wrong the estimate was for it on
// measured problems of similar size. Range rules see only sizes, so they miss what changes abruptly between
// neighbours: a last wave that is nearly empty, or a split of k that just fails to happen.
#pragma once

#include <map>
#include <vector>

#include "database/table.hpp"

namespace hone {

/// For one problem: each configuration's measured time over its estimate, in any unit.
using Ratios = std::map<std::string_view, double>;

/// Each configuration's correction on each problem. What all configurations share on a problem is left out, as it
/// changes no ranking.
std::map<std::string_view, std::vector<Correction>> fit_corrections(std::span<const Ratios> problems);

/// Says how much each measured problem counts for one that was not measured.
class Neighbourhood {
 public:
  Neighbourhood(std::span<const ExactRow> rows, const Sizes& sizes);
  /// The factor for an estimate, given the configuration's correction for each row. It is larger where few of the
  /// rows nearby have one.
  [[nodiscard]] double factor(std::span<const Correction> corrections) const;

 private:
  std::vector<double> weights_;
  double total_weight_ = 0;
};

}  // namespace hone
