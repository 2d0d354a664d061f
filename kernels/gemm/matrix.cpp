// Describes matrix.cl.
#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/panel.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

struct Matrix {
  int64_t warps_m, warps_n, warp_m, warp_n, depth, stages, registers, fill;
  /// Whether it is the kernel for f32 and c32, which unlike the other still has `tiled` as a rival.
  bool widens = false;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = true;
  static constexpr std::array<Named<Matrix>, 8> names() {
    return {{{"WARPS_M", &Matrix::warps_m},
             {"WARPS_N", &Matrix::warps_n},
             {"WARP_M", &Matrix::warp_m},
             {"WARP_N", &Matrix::warp_n},
             {"DEPTH", &Matrix::depth},
             {"STAGES", &Matrix::stages},
             {"REGISTERS", &Matrix::registers, Use::compiler_option},
             {"FILL", &Matrix::fill, Use::free}}};
  }

  [[nodiscard]] bool applies(const Device& device, const Product& p) const {
    return widens == (real_precision(p.precision) == Precision::f32) && device.has(matrix_feature(p.precision)) &&
           device.has(kAsyncCopy);
  }

  static std::vector<Choices<Matrix>> choices(const Device& device, const Product& p) {
    const int64_t least = least_depth(p);
    return {{&Matrix::warps_m, up_to(p.m / 8, {1, 2, 4, 8})},
            {&Matrix::warps_n, up_to(p.n / 8, {1, 2, 4, 8})},
            {&Matrix::warp_m, up_to(2 * p.m - 1, {16, 32, 64})},
            {&Matrix::warp_n, up_to(2 * p.n - 1, {16, 32, 64})},
            {&Matrix::depth, up_to(2 * p.k - 1, {least, 2 * least, 4 * least})},
            {&Matrix::stages, {2, 3, 4, 5, 6}},
            {&Matrix::registers, up_to(device.has(kRegisterLimit) ? 128 : 0, {0, 128})},
            {&Matrix::fill, fill_values(device, p)}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!applies(device, p) || !valid(device, p) || p.k == 0) return std::nullopt;
    const auto are_aligned = [&](int64_t vector) { return p.a.aligned(vector) && p.b.aligned(vector); };
    if (p.view || are_aligned(chunk(p))) return scheduled(device, p, chunk(p));
    // Unaligned operands are read where they lie, unless an aligned copy pays.
    const int64_t vector = p.stored_bytes() == 2 && are_aligned(2) ? 2 : 1;
    return quicker(p, scheduled(device, p, vector), scheduled(device, p, chunk(p)));
  }

  [[nodiscard]] bool promising(const Device& device, const Product& p) const {
    // A few lines of floats are bound by memory, which `thin` reads more quickly.
    if (!valid(device, p) || (widens && std::min(p.m, p.n) <= 8)) return false;
    const int64_t needed = sum_registers(p) + (warp_m + warp_n) / (is_complex(p.precision) ? 1 : 2) + 16;
    const int64_t copies = (tile_m() + tile_n()) * depth / chunk(p) / group_size();
    return sum_registers(p) <= 128 && group_size() <= 512 && needed * group_size() <= kRegistersOfUnit &&
           copies <= 16 && (registers == 0 || (sum_registers(p) == 64 && group_size() >= 256)) &&
           tile_suits(device, p, tile_m(), tile_n());
  }

  [[nodiscard]] std::vector<Matrix> guesses(const Device& device, const Product& p) const {
    return completed(device, p,
                     {{4, 2, 64, 64},
                      {2, 2, 64, 64},
                      {2, 4, 64, 32},
                      {2, 2, 64, 32},
                      {4, 2, 32, 32},
                      {2, 2, 32, 32},
                      {4, 1, 32, 16},
                      {1, 4, 16, 32},
                      {2, 2, 16, 16},
                      {1, 1, 16, 16}});
  }

  [[nodiscard]] std::vector<Matrix> suggestions(const Device& device, const Product& p) const {
    return completed(device, p,
                     {{4, 2, 32, 64},
                      {4, 1, 32, 64},
                      {4, 1, 16, 64},
                      {2, 4, 32, 32},
                      {2, 2, 32, 64},
                      {4, 1, 64, 32},
                      {4, 1, 32, 32},
                      {1, 4, 32, 32},
                      {2, 2, 32, 16},
                      {4, 1, 16, 32},
                      {4, 2, 16, 16},
                      {4, 1, 16, 16},
                      {1, 4, 16, 16},
                      {2, 1, 16, 16}});
  }

 private:
  /// Two steps of the 16-bit instruction, or the 128 bytes that the swizzle of wider elements spans.
  static int64_t least_depth(const Product& p) { return p.stored_bytes() == 2 ? 32 : 128 / p.stored_bytes(); }
  /// The elements in 16 bytes.
  static int64_t chunk(const Product& p) { return 16 / p.stored_bytes(); }

  [[nodiscard]] int64_t group_size() const { return 32 * warps_m * warps_n; }
  [[nodiscard]] int64_t tile_m() const { return warps_m * warp_m; }
  [[nodiscard]] int64_t tile_n() const { return warps_n * warp_n; }
  [[nodiscard]] int64_t local_bytes(const Product& p) const {
    return std::max(stages * (tile_m() + tile_n()) * depth * p.stored_bytes(),
                    warps_m * warps_n * 16 * (warp_m + 8) * p.sum_bytes());
  }

  [[nodiscard]] int64_t sum_registers(const Product& p) const {
    return warp_m * warp_n * p.sum_bytes() * (widens ? 2 : 1) / 128;
  }
  [[nodiscard]] int64_t resident_groups(const Device& device, const Product& p) const {
    // Two steps' blocks, and the addresses of the copies.
    const int64_t others =
        p.stored_bytes() == 2 ? (warp_m + warp_n) / 2 + 35 : (warp_m + warp_n) * p.stored_bytes() / 16 + 55;
    const int64_t taken = std::min(sum_registers(p) + others, registers > 0 ? registers : 255);
    // A compute unit has a little more local memory than one group can use, and sets 1 KB aside for each.
    const int64_t by_memory = (usable_local_bytes(device) + 3072) / (local_bytes(p) + 1024);
    return std::max<int64_t>(std::min(kRegistersOfUnit / (taken * group_size()), by_memory), 1);
  }

  [[nodiscard]] bool valid(const Device& device, const Product& p) const {
    const auto blocks = [](int64_t extent) { return extent >= 16 && power_of_two_up_to(extent, 128); };
    return power_of_two_up_to(warps_m, 8) && power_of_two_up_to(warps_n, 8) && blocks(warp_m) && blocks(warp_n) &&
           power_of_two_up_to(depth, 256) && depth >= least_depth(p) && within(stages, 2, 8) &&
           std::max({tile_m(), tile_n(), depth}) / chunk(p) <= group_size() &&
           local_bytes(p) <= usable_local_bytes(device) &&
           (registers == 0 || (within(registers, 32, 255) && device.has(kRegisterLimit)));
  }

  /// From shapes that have only their warps.
  [[nodiscard]] std::vector<Matrix> completed(const Device& device, const Product& p,
                                              std::vector<Matrix> shapes) const {
    if (!applies(device, p)) return {};
    for (Matrix& guess : shapes) {
      guess.widens = widens;
      guess.depth = p.stored_bytes() == 2 ? 64 : std::max<int64_t>(least_depth(p), 16);
      guess.stages = 3;
      guess.fill = p.stored_bytes() > 2 || guess.tile_m() * guess.tile_n() >= int64_t{128} * 128 ? 1
                   : guess.warp_m * guess.warp_n >= 1024                                         ? 2
                                                                                                 : 4;
      // Most GPUs grant 48 KB, where a large tile with shallow panels still beats a small one.
      if (guess.local_bytes(p) > usable_local_bytes(device)) guess.depth = least_depth(p);
      if (guess.local_bytes(p) > usable_local_bytes(device)) guess.stages = 2;
    }
    return promising_among(shapes, device, p);
  }

  [[nodiscard]] PanelShare share(const Factor& factor, int64_t tile, int64_t vector) const {
    const int64_t length = factor.along_k ? depth : tile;
    return {tile, vector, std::min(length / vector, group_size()), length};
  }

  /// Only the f64 instruction is slow enough for empty columns to be worth further main loops. Complex ones
  /// would be four times as long.
  [[nodiscard]] bool trims(const Product& p) const {
    return p.stored_bytes() > 2 && !is_complex(p.precision) && warp_n <= 64;
  }
  [[nodiscard]] int64_t trimmed_tile_n(const Product& p) const {
    return trims(p) && p.n > 0 ? round_up(ceil_div(p.n, ceil_div(p.n, tile_n())), 16 * warps_n) : tile_n();
  }

  /// In 16 bits. Vectors that fill only half a sector of the cache take twice as long, and working out where a line
  /// begins takes as long as 150 of its elements.
  static double view_overfetch(const Product& p) {
    return ((p.a.viewed ? p.a : p.b).ld % 16 == 0 ? 1 : 2) + 150 / static_cast<double>(p.k);
  }

  [[nodiscard]] TileWork work(const Device& device, const Product& p, int64_t vector) const {
    const int64_t columns = trimmed_tile_n(p);
    TileWork tile{tile_m(), columns, depth, &Machine::mma_16_bits, &Machine::async_chunks, warp_m, columns / warps_n};
    tile.counters = 1;
    tile.resident_groups = resident_groups(device, p);
    tile.panels_under_way = stages - 1;
    if (p.stored_bytes() == 2) {
      if (vector < chunk(p)) tile.loads = vector == 1 ? &Machine::gathered_shorts : &Machine::async_elements;
      if (p.view) tile.overfetch[p.a.viewed ? 0 : 1] = view_overfetch(p);
      return tile;
    }
    tile.arithmetic = &Machine::mma_64_bits;
    tile.loads = &Machine::beside_64_bits;
    tile.scalar_copies = vector < chunk(p) ? 1 : 0;
    // One warp nearly keeps its quarter of a compute unit busy.
    tile.least_fill = ceil_div(4, warps_m * warps_n);
    return tile;
  }

  /// With loads of so many elements.
  [[nodiscard]] std::optional<Schedule> scheduled(const Device& device, const Product& p, int64_t vector) const {
    using namespace sources;
    const TileWork tile = work(device, p, vector);
    const Settings macros = macros_of(*this, {{"LOCAL_BYTES", local_bytes(p)}, {"TRIMS", trims(p)}});
    return schedule_tiles(device, p,
                          {.name = "gemm_matrix",
                           .support = {common_async_copy, common_matrix},
                           .sources = {gemm_last_slice, gemm_loader, gemm_panel, gemm_matrix_panel, gemm_matrix},
                           .macros = with_panels(macros, p, group_size(), depth,
                                                 {share(p.a, tile_m(), vector), share(p.b, tile_n(), vector)}),
                           .group_size = group_size(),
                           .work = tile,
                           .fill = fill,
                           .copies = copies_for_vectors(p, vector, vector),
                           .registers = registers,
                           .arguments = {Argument::int32(tile.n)},
                           .detail = formatted("tiles of {}x{}", tile.m, tile.n)});
  }
};

}  // namespace

const Kernel& matrix_kernel() {
  static const KernelOf<Matrix> kernel("matrix");
  return kernel;
}

const Kernel& widened_kernel() {
  static const KernelOf<Matrix> kernel("widened", {.widens = true});
  return kernel;
}

}  // namespace hone::kernels::gemm
