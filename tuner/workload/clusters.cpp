#include "tuner/workload/clusters.hpp"

#include <algorithm>
#include <numeric>

namespace hone::workload {
namespace {

// Only so many are tried as representatives, which keeps long logs quick.
constexpr size_t kMaxCandidates = 256;
constexpr double kFarthest = 8;

// The heaviest problems, and an even spread of the others.
std::vector<size_t> candidates_of(std::span<const double> weights) {
  std::vector<size_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](size_t i) { return weights[i]; });
  std::vector<size_t> candidates;
  for (size_t rank = 0; rank < order.size();
       rank += rank < kMaxCandidates / 2 ? 1 : 1 + 2 * order.size() / kMaxCandidates)
    candidates.push_back(order[rank]);
  return candidates;
}

}  // namespace

std::vector<double> cluster(std::span<const Sizes> sizes, std::span<const double> weights, size_t limit) {
  if (sizes.size() <= limit) return {weights.begin(), weights.end()};
  const std::vector<size_t> candidates = candidates_of(weights);
  std::vector<double> nearest(sizes.size(), kFarthest);
  std::vector<size_t> representative(sizes.size(), sizes.size());
  for (size_t round = 0; round < limit; ++round) {
    std::pair<double, size_t> best = {0, 0};
    for (const size_t candidate : candidates) {
      double gain = 0;
      for (size_t i = 0; i < sizes.size(); ++i)
        gain += weights[i] * std::max(0.0, nearest[i] - hone::distance(sizes[i], sizes[candidate]));
      if (gain > best.first) best = {gain, candidate};
    }
    if (best.first == 0) break;
    for (size_t i = 0; i < sizes.size(); ++i) {
      const double away = std::min(kFarthest, hone::distance(sizes[i], sizes[best.second]));
      if (away < nearest[i] || round == 0) {
        nearest[i] = away;
        representative[i] = best.second;
      }
    }
  }
  std::vector<double> clustered(sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (representative[i] < sizes.size()) clustered[representative[i]] += weights[i];
  }
  return clustered;
}

}  // namespace hone::workload
