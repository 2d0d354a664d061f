#pragma once

#include "kernels/spec/spec.hpp"
#include "tuner/lab.hpp"

namespace hone::spec {

/// Finds out where else the tasks' finalists may be handed out, and records that as their Portability. Where one fails
/// or does not fit, the next in line is tried, so that other sizes and smaller devices still get a tuned configuration.
void check_at_other_sizes(tuner::Lab& lab, const Spec& spec, std::span<tuner::Task> tasks, double deadline);

/// About how long that takes.
double size_check_seconds(const tuner::Lab& lab, const Spec& spec);

}  // namespace hone::spec
