#pragma once

#include <optional>

#include "core/family.hpp"
#include "kernels/gemm/division.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::kernels::gemm {

/// Whether A, and whether B, is first copied to aligned scratch memory.
using Copies = std::array<bool, 2>;

/// A kernel that takes GEMM_ARGUMENTS and gives each work-group one tile of C.
struct TileKernel {
  ProgramSource program;
  std::string_view name;
  int64_t group_size;
  TileShape tile;
  Copies copies = {};
  bool may_split_k = true;
};

/// The copies that a kernel needs if it reads A and B only in aligned runs of so many elements. Unless it
/// `widens`, that includes a 16-bit factor of an f32 product.
Copies copies_for_runs(const Problem& problem, int64_t a_run, int64_t b_run, bool widens = false);

/// The C_ARGUMENTS of epilogue.cl.
std::vector<Argument> result_arguments(const Problem& problem);

/// The grid for a kernel, with the stages that it needs before and after. FILL is as for divide().
std::optional<Schedule> schedule_tiles(const Device& device, const Problem& problem, const Config& config,
                                       TileKernel kernel);
/// Reads operands in place, unless an aligned copy has the lower estimate.
std::optional<Schedule> quicker(const Problem& problem, std::optional<Schedule> in_place,
                                std::optional<Schedule> copying);

/// The kernel's own launch among those.
Launch& main_launch(Schedule& schedule);

/// For a stage that only moves data.
int64_t helper_group_size(const Device& device);
/// Puts such a stage in front, which moves so many bytes. False if the schedule now needs too much scratch memory.
bool add_first_stage(Schedule& schedule, const Device& device, Launch stage, double bytes);

/// The values of FILL worth trying: only one where a split cannot pay.
Parameter fill_parameter(const Device& device, const Problem& problem);

/// The parts and macros that all GEMM kernels share, followed by these.
ProgramSource tile_program(const Problem& problem, std::initializer_list<Source> parts, Settings macros);

/// False for a tile that is mostly padding, or far smaller than a problem that could fill the device with larger ones.
bool tile_suits(const Device& device, const Problem& problem, int64_t tile_m, int64_t tile_n);

}  // namespace hone::kernels::gemm
