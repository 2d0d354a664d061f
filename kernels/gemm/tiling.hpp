#pragma once

#include <optional>

#include "core/family.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::kernels::gemm {

/// A kernel that takes GEMM_ARGUMENTS and gives each work-group one tile of C.
struct TileKernel {
  ProgramSource program;
  std::string_view name;
  int64_t group_size;
  int64_t tile_m, tile_n, depth;
  /// The kernel reads only aligned runs of this many elements; other operands are first copied to scratch memory.
  int64_t required_run = 1;
};

/// The grid for a kernel, with the stages that it needs before and after.
/// FILL asks for that many work-groups on each
/// compute unit, and k is split as far as that takes. Unlike a fixed factor, this carries over to other sizes.
std::optional<Schedule> schedule_tiles(const Device& device, const Problem& problem, const Config& config,
                                       TileKernel kernel);

/// The values of FILL worth trying: only 0 where the problem fills the device without a split, or k is short.
Parameter fill_parameter(const Device& device, const Problem& problem);

/// The parts and macros that all GEMM kernels share, followed by these.
ProgramSource tile_program(const Problem& problem, std::initializer_list<Source> parts, Settings macros);

/// Whether such tiles, with a moderate split of k, give nearly every compute unit work.
bool fills_device(const Device& device, const Problem& problem, int64_t tile_m, int64_t tile_n);

/// False for a tile that is mostly padding, or far smaller than a problem that could fill the device with larger ones.
bool tile_suits(const Device& device, const Problem& problem, int64_t tile_m, int64_t tile_n);

}  // namespace hone::kernels::gemm
