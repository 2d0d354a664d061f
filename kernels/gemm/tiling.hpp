#pragma once

#include <optional>

#include "kernels/gemm/division.hpp"
#include "kernels/gemm/kernel.hpp"

namespace hone::kernels::gemm {

/// Whether A, and whether B, is first copied to aligned scratch memory.
using Copies = std::array<bool, 2>;

/// A kernel that takes GEMM_ARGUMENTS and gives each work-group one tile of C at a time.
struct TileKernel {
  std::string_view name;
  /// The instructions and types that a view may use too, and then the kernel's own files.
  std::vector<Source> support, sources;
  Settings macros;
  int64_t group_size;
  TileWork work;
  /// As for divide().
  int64_t fill;
  Copies copies = {};
  /// The rows of tiles in a band of tiles.cl, for a kernel that depends on it.
  std::optional<int64_t> band = {};
  /// What it reads of a viewed factor at once.
  int64_t view_bytes = 16;
  /// For each work-item; 0 leaves that to the compiler.
  int64_t registers = 0;
  /// Those after GEMM_ARGUMENTS and HANDOFF_ARGUMENTS.
  std::vector<Argument> arguments = {};
  std::string detail = {};

  /// For a kernel whose groups stay, and take tile after tile. Its last arguments are where the groups' own scratch
  /// memory begins, if they have any, and the number of tiles and slices.
  struct Persistence {
    int64_t most_groups, scratch_bytes = 0;
    /// What their number has to be a multiple of.
    int64_t step = 1;
  };
  std::optional<Persistence> persistence = {};
  /// Whether its first argument is the TensorMaps of warpgroup.cl.
  bool takes_tensor_maps = false;
};

/// The copies that a kernel needs if it reads A and B only in aligned vectors of so many elements. Unless it
/// `widens`, that includes a 16-bit factor of an f32 product.
Copies copies_for_vectors(const Product& product, int64_t a_width, int64_t b_width, bool widens = false);

/// The grid for a kernel, with the stages that it needs before and after.
std::optional<Schedule> schedule_tiles(const Device& device, const Product& product, TileKernel kernel);
/// Reads operands in place, unless an aligned copy has the lower estimate.
std::optional<Schedule> quicker(const Product& product, std::optional<Schedule> in_place,
                                std::optional<Schedule> copying);

/// For a stage that only moves data.
int64_t helper_group_size(const Device& device);

/// The values of FILL worth trying: only one where a split cannot pay.
std::vector<int64_t> fill_values(const Device& device, const Product& product);

/// False for a tile that is mostly padding, or far smaller than a problem that could fill the device with larger ones.
bool tile_suits(const Device& device, const Product& product, int64_t tile_m, int64_t tile_n);

}  // namespace hone::kernels::gemm
