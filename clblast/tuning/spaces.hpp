#pragma once

#include <span>

#include "tuner/plan.hpp"

namespace hone::tuner::clblast {

/// CLBlast's families that a public routine exercises, as Hone's tuner sees them. Their plans only name the
/// program that CLBlast will build.
std::span<const Family> families();

/// Plans `wanted` families, or all if it is empty; "gemm" stands for the three of GEMM. GEMM is tuned for the
/// workload if there is one.
TuningPlan make_plan(const Device& device, std::span<const Precision> precisions, std::span<const std::string> wanted,
                     std::span<const workload::Item> workload, std::vector<std::string>& notes);

}  // namespace hone::tuner::clblast
