// Describes fused.cl.
#pragma once

#include <span>

#include "core/device.hpp"
#include "kernels/fft/pass.hpp"

namespace hone::kernels::fft {

/// How many of a route's first passes one work-group can do at once: 0, 2 or 3.
size_t fusable_passes(const Device& device, const Problem& problem, std::span<const Pass> passes);

/// The aims of a configuration, as for the other passes.
struct FusedAims {
  int64_t radix, item_points, group_size;
};

/// Adds one launch for those passes. False if the kernel cannot do it.
bool add_fused_launch(Schedule& schedule, const Device& device, const Problem& problem, std::span<const Pass> passes,
                      const FusedAims& aims);

}  // namespace hone::kernels::fft
