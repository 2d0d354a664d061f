// Describes panel.cl.
#pragma once

#include "kernels/gemm/product.hpp"

namespace hone::kernels::gemm {

/// How a group loads one factor's panels.
struct PanelShare {
  int64_t tile;
  /// The elements of one load, and the work-items along a line.
  int64_t vector, lanes;
  /// Of a line in local memory.
  int64_t pitch;
};

/// With the macros that panel.cl needs.
inline Settings with_panels(Settings macros, const Product& p, int64_t group_size, int64_t depth,
                            const std::array<PanelShare, 2>& shares) {
  int64_t most_loads = 0;
  for (const size_t i : {0, 1}) {
    const auto [tile, vector, lanes, pitch] = shares.at(i);
    const auto [lines, length] = (i == 0 ? p.a : p.b).along_k ? std::pair(tile, depth) : std::pair(depth, tile);
    most_loads = std::max(most_loads, ceil_div(lines * lanes, group_size) * (length / (vector * lanes)));
    macros.set(formatted("{}_TILE", "AB"[i]), tile);
    macros.set(formatted("{}_LOAD", "AB"[i]), vector);
    macros.set(formatted("{}_LANES", "AB"[i]), lanes);
    macros.set(formatted("{}_PITCH", "AB"[i]), pitch);
  }
  macros.set("GROUP_SIZE", group_size);
  macros.set("MOST_LOADS", most_loads);
  return macros;
}

}  // namespace hone::kernels::gemm
