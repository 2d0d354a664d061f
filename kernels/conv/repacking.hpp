// Copies of a layer's images and weights, for kernels that read whole vectors of channels.
#pragma once

#include "kernels/conv/family.hpp"

namespace hone::kernels::conv {

/// What one pixel of a copy holds, padded with zeros to whole vectors.
enum class Packing : uint8_t {
  channels,    ///< those of one pixel
  filter_row,  ///< those of all pixels under one row of the filter, which then has one column
};

/// The layer that has the same result on the copies.
Layer repacked(const Problem& p, Packing packing);

/// Makes those copies. Empty if they are too large.
std::optional<gemm::Preparation> repacking(const Device& device, const Problem& p, Packing packing);

}  // namespace hone::kernels::conv
