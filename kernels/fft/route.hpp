#pragma once

#include <optional>

#include "core/device.hpp"
#include "kernels/fft/factors.hpp"
#include "kernels/fft/pass.hpp"

namespace hone::kernels::fft {

/// What a kernel can do in one pass.
struct Reach {
  /// The longest line whose points are neighbours, and the longest that is read beside other lines.
  int64_t along, across;
  /// Whether Bluestein's method pads to a power of two rather than to a nearer smooth length.
  bool pads_to_power_of_two;
  /// Whether it knows Pass::skips_slices and Pass::skips_points.
  bool can_skip = false;
  /// A length with a larger factor goes through Bluestein's method.
  int64_t largest_prime = kMaxRadix;
};

/// The passes that take a problem from its input to its output.
struct Route {
  std::vector<Pass> passes;
  int64_t scratch_bytes = 0;
};

/// Empty if even one transform needs more scratch memory than a buffer holds.
std::optional<Route> find_route(const Device& device, const Problem& problem, const Reach& reach);

}  // namespace hone::kernels::fft
