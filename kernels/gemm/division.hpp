// Divides a product's tiles among a device's cores, by a rough model of how long they take.
#pragma once

#include <optional>

#include "core/device.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::kernels::gemm {

/// A kernel's tile, and its pace on one core.
struct TileShape {
  int64_t m, n;
  /// The k of one pass through its main loop.
  int64_t depth;
  /// Real multiply-adds in a cycle when the core is busy.
  double multiply_adds;
  /// Bytes of A and B that it can take from the cache in a cycle.
  double bytes = 40;
  /// The fewest cycles that a pass takes, and those of a group's start.
  double pass_cycles = 300, start_cycles = 300;
  /// What a launch does before its first tile.
  double setup_cycles = 0;
  /// With fewer groups than this, a core is partly idle. Empty to tell it from the size of a group.
  std::optional<int64_t> least_fill = {};
  /// Whether the kernel can add up its own slices, as in last_slice.cl.
  bool hands_off = false;
  /// The counters that this takes for each tile.
  int64_t counters = 1;
};

/// As common.cl describes it.
struct Division {
  int64_t whole_tiles, split_tiles = 0, slices = 1, slice_k;
  /// Whether the slices are added up in a launch of their own.
  bool reduces_apart = false;
  /// On the device.
  double cycles = 0;

  [[nodiscard]] int64_t pieces() const { return whole_tiles + split_tiles * slices; }
};

/// A shorter k is never split.
inline constexpr int64_t kMinSplitK = 192;

/// The quickest division for a kernel that needs `fill` groups on a core to keep it busy. With 0, k is not split.
/// Unlike a fixed number of slices, this carries over to other sizes.
Division divide(const Device& device, const Problem& problem, const TileShape& tile, int64_t fill);

/// The sums in the slot of one slice.
int64_t slot_size(const Problem& problem, const TileShape& tile);

/// What a further launch costs that moves this many bytes.
double launch_cycles(const Device& device, double bytes);

/// What a queued call costs: the device's time, or the host's for enqueuing it.
double call_cycles(const Device& device, size_t launches, double device_cycles);

}  // namespace hone::kernels::gemm
