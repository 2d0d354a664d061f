#pragma once

#include <span>
#include <vector>

#include "core/problem.hpp"

namespace hone::workload {

/// Picks at most `limit` problems that stand for the rest. Returns each problem's new weight: that of
/// its whole cluster for a representative, and 0 for the others.
std::vector<double> cluster(std::span<const Sizes> sizes, std::span<const double> weights, size_t limit);

}  // namespace hone::workload
