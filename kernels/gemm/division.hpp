// Divides a product's tiles among a device's compute units, by a rough model of how long they take.
#pragma once

#include "kernels/gemm/machine.hpp"
#include "kernels/gemm/product.hpp"

namespace hone::kernels::gemm {

/// As common.cl describes it.
struct Division {
  int64_t whole_tiles, split_tiles = 0, slices = 1, slice_k;
  /// Whether the slices are added up in a launch of their own.
  bool reduces_apart = false;
  /// On the device.
  double cycles = 0;
  /// With what the host takes to enqueue it.
  double call_cycles = 0;

  [[nodiscard]] int64_t work_tiles() const { return whole_tiles + split_tiles * slices; }
};

inline constexpr int64_t kMaxFill = 64;
/// A shorter k is never split.
inline constexpr int64_t kMinSplitK = 192;

/// The quickest division for a kernel that needs `fill` groups on a compute unit to keep it busy. With 0, k is not
/// split. Unlike a fixed number of slices, this carries over to other sizes.
Division divide(const Device& device, const Product& product, const TileWork& tile, int64_t fill);

/// The sums in the slot of one slice.
int64_t slot_size(const Product& product, const TileWork& tile);

}  // namespace hone::kernels::gemm
