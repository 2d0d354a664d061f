// Describes common.cl.
#pragma once

#include "kernels/attention/family.hpp"
#include "kernels/common/typed_solver.hpp"

namespace hone::kernels::attention {

/// A kernel that takes ATTENTION_ARGUMENTS.
struct RowKernel {
  std::string_view name;
  std::vector<Source> sources;
  Settings macros;
  int64_t group_size, tile_rows, tile_keys;
  /// The keys are cut into slices until each compute unit has this many groups. 0 never cuts them.
  int64_t fill;
  /// For each work-item; 0 leaves that to the compiler.
  int64_t registers = 0;
  /// If it has any, its last argument is where they begin.
  int64_t scratch_bytes_per_group = 0;
};

/// Whether matrix units can take its types.
bool has_short_factors(const Problem& p);
/// Whether all heads begin at multiples of a chunk.
bool has_aligned_heads(const Problem& p);
std::optional<Schedule> schedule_rows(const Device& device, const Problem& p, RowKernel kernel);
/// The values of FILL worth trying.
std::vector<int64_t> fill_values(const Device& device);

}  // namespace hone::kernels::attention
