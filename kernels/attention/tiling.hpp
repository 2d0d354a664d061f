// Describes common.cl.
#pragma once

#include "kernels/attention/family.hpp"

namespace hone::kernels::attention {

/// A kernel that takes ATTENTION_ARGUMENTS.
struct RowKernel {
  std::string_view name;
  std::vector<Source> sources;
  Settings macros;
  int64_t group_size, tile_rows, tile_keys;
  /// The keys are cut into slices until each compute unit has this many groups. 0 never cuts them.
  int64_t fill;
};

/// Whether all heads begin at multiples of a chunk.
bool has_aligned_heads(const Problem& p);
std::optional<Schedule> schedule_rows(const Device& device, const Problem& p, RowKernel kernel);
Parameter fill_parameter(const Device& device);

}  // namespace hone::kernels::attention
