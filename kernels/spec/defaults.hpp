// Configurations of a spec that meet its conditions, found without any measurement.
#pragma once

#include "kernels/spec/spec.hpp"

namespace hone::spec {

/// The problem whose sizes are all their defaults; empty if one has none.
std::optional<Problem> default_problem(const Spec& spec);

/// The allowed configuration that is nearest to each parameter's default, or else to its first listed value.
/// Without a problem, conditions on the sizes do not count. Throws if there is none, with the likely cause.
Point default_point(const Spec& spec, const std::optional<Problem>& problem);

/// What runs untuned: that for the default problem.
Point default_point(const Spec& spec);

/// The allowed configuration with the smallest values, which fit most devices and sizes.
std::optional<Point> smallest_point(const Spec& spec, const Problem& problem);

/// The default for this problem, and a few others from all over the space.
std::vector<Point> scattered_points(const Spec& spec, const Problem& problem);

/// An allowed configuration that keeps as many of the first parameters as a short search can.
std::optional<Point> allowed_near(const Spec& spec, const Problem& problem, const Point& point);

/// Counted for a small space, and estimated from a sample for a large one.
double allowed_configurations(const Spec& spec, const Problem& problem);

std::vector<Parameter> search_space(const Spec& spec);

}  // namespace hone::spec
