// Describes unpacked.cl.
#include <bit>

#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

struct Unpacked {
  int64_t tile, columns, lines, fill;

  static constexpr bool kTakesViews = false, kUsesMatrixUnits = false;
  static constexpr std::array<Named<Unpacked>, 4> names() {
    return {{{"TILE", &Unpacked::tile},
             {"COLUMNS", &Unpacked::columns},
             {"LINES", &Unpacked::lines},
             {"FILL", &Unpacked::fill, Use::free}}};
  }

  static bool applies(const Device& device, const Product& p) {
    return device.is_cpu() && !is_complex(p.precision) && std::min(p.m, p.n) <= 2 * kMostColumns;
  }

  static std::vector<Choices<Unpacked>> choices(const Device& device, const Product& p) {
    return {{&Unpacked::tile, {64, 256, 1024, 4096}},
            {&Unpacked::columns, {columns_for(p)}},
            {&Unpacked::lines, {2, 4, 8}},
            {&Unpacked::fill, fill_values(device, p)}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!applies(device, p) || !power_of_two_up_to(tile, 4096) || tile < 16 || !within(columns, 1, kMostColumns) ||
        !power_of_two_up_to(lines, 8) || columns * (tile + kDepth) * p.sum_bytes() + 256 > device.local_bytes)
      return std::nullopt;
    const bool swapped = p.n > p.m;
    const int64_t width = vector_width(device, p.precision);
    return schedule_tiles(device, p,
                          {.name = "gemm_unpacked",
                           .support = {sources::common_wide},
                           .sources = {sources::gemm_unpacked},
                           .macros = macros_of(*this, {{"WIDTH", width}, {"DEPTH", kDepth}, {"SWAPPED", swapped}}),
                           .group_size = 1,
                           .work = {.m = swapped ? columns : tile,
                                    .n = swapped ? tile : columns,
                                    .depth = std::clamp<int64_t>(p.k, 1, 16),
                                    .arithmetic = &Machine::streamed_vectors,
                                    .loads = &Machine::streaming,
                                    .scale = useful_lanes(p, width)},
                           .fill = fill});
  }

  static std::vector<Unpacked> guesses(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    // Across k, the tile is the length of each stream from memory.
    const bool along_k = p.large_factor().along_k;
    return {{.tile = along_k ? 64 : 1024,
             .columns = columns_for(p),
             .lines = along_k && columns_for(p) > 4 ? 2 : 4,
             .fill = 1}};
  }

 private:
  static constexpr int64_t kMostColumns = 8, kDepth = 1024;

  // The steps that it takes to pack an element of the slim operand.
  static constexpr int64_t kPackingSteps = 3;

  // The multiply-adds of a whole tile for each step that the kernel takes. It skips lines beyond C, takes what does not
  // fill a vector one by one, and along k adds up each vector's lanes.
  [[nodiscard]] double useful_lanes(const Product& p, int64_t width) const {
    const int64_t rows = std::max({p.m, p.n, int64_t{1}});
    const int64_t k = std::max<int64_t>(p.k, 1);
    const bool along_k = p.large_factor().along_k;
    const int64_t in_vectors = along_k ? rows * (k - k % width) : (rows - rows % width) * (k - k % lines);
    const int64_t lane_sums = along_k ? rows * width * ceil_div(k, kDepth) : 0;
    const int64_t packing = kPackingSteps * k * ceil_div(rows, tile);
    const int64_t steps = in_vectors / width + (rows * k - in_vectors) + lane_sums + packing;
    return static_cast<double>(round_up(rows, tile)) * static_cast<double>(k) / static_cast<double>(steps);
  }

  static int64_t columns_for(const Product& p) {
    return std::min(kMostColumns, static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::min(p.m, p.n)))));
  }
};

}  // namespace

const Kernel& unpacked_kernel() {
  static const KernelOf<Unpacked> kernel("unpacked");
  return kernel;
}

}  // namespace hone::kernels::gemm
