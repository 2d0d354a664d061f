// Describes blocked.cl.
#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

struct Blocked {
  int64_t width, vectors, columns, block_m, block_n, depth, fill;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = false;
  static constexpr std::array<Named<Blocked>, 7> names() {
    return {{{"WIDTH", &Blocked::width},
             {"VECTORS", &Blocked::vectors},
             {"COLUMNS", &Blocked::columns},
             {"BLOCK_M", &Blocked::block_m},
             {"BLOCK_N", &Blocked::block_n},
             {"DEPTH", &Blocked::depth},
             {"FILL", &Blocked::fill, Use::free}}};
  }

  static bool applies(const Device& device, const Product& p) { return !guesses(device, p).empty(); }

  static std::vector<Choices<Blocked>> choices(const Device& device, const Product& p) {
    return {{&Blocked::width, needs_fp64(p.precision) ? std::vector<int64_t>{2, 4, 8} : std::vector<int64_t>{4, 8, 16}},
            {&Blocked::vectors, {1, 2, 3, 4}},
            {&Blocked::columns, up_to(std::max<int64_t>(p.n, 4), {1, 2, 3, 4, 5, 6, 8, 12})},
            {&Blocked::block_m, {32, 64, 128, 256, 512}},
            {&Blocked::block_n, {32, 64, 128, 256, 512}},
            {&Blocked::depth, {16, 32, 64, 128, 256}},
            {&Blocked::fill, fill_values(device, p)}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    // On a GPU, groups of one work-item would be slow enough to trip the watchdog.
    if (!valid() || device.identity.type == "gpu" || local_bytes(p) > device.local_bytes) return std::nullopt;
    const TileWork block = quickest_block(device, p);
    return schedule_tiles(device, p,
                          {.name = "gemm_blocked",
                           .support = {sources::common_wide},
                           .sources = {sources::gemm_blocked},
                           .macros = {{"WIDTH", width},
                                      {"VECTORS", vectors},
                                      {"COLUMNS", columns},
                                      {"ROW_TILES", tile_m() / (width * vectors)},
                                      {"COLUMN_TILES", tile_n() / columns},
                                      {"DEPTH", depth}},
                           .group_size = 1,
                           .work = block,
                           .fill = fill,
                           .view_bytes = p.stored_bytes(),
                           .arguments = {Argument::int32(block.m), Argument::int32(block.n)},
                           .detail = formatted("blocks of {}x{}", block.m, block.n)});
  }

  [[nodiscard]] bool promising(const Device& /*device*/, const Product& p) const {
    if (!valid()) return false;
    // Enough independent sums to hide the latency of a multiply-add, and no more than 32 registers hold.
    const int64_t sums = vectors * columns * (is_complex(p.precision) ? 2 : 1);
    const int64_t fewest = std::min({int64_t{8}, 2 * p.n, ceil_div(p.m, 4) * p.n});
    return within(sums, fewest, 28) && width * vectors <= std::max<int64_t>(2 * p.m, 8);
  }

  static std::vector<Blocked> guesses(const Device& device, const Product& p) {
    if (!device.is_cpu()) return {};
    // 512-bit vectors come with 32 registers, and most others with 16.
    const int64_t lanes = vector_width(device, p.precision);
    const int64_t stacked = (device.vector_bytes >= 64 && p.m > 2 * lanes ? 4 : 2) / (is_complex(p.precision) ? 2 : 1);
    // The smaller ones are for a device with little local memory.
    for (const int64_t block : {256, 128, 64, 32}) {
      const Blocked guess{.width = lanes,
                          .vectors = stacked,
                          .columns = 6,
                          .block_m = block,
                          .block_n = block,
                          .depth = std::min<int64_t>(block, 128),
                          .fill = 1};
      if (guess.valid() && guess.local_bytes(p) <= device.local_bytes) return {guess};
    }
    return {};
  }

 private:
  // Each of the three arrays may be aligned to 128 bytes.
  static constexpr int64_t kAlignmentBytes = 384;
  // With this many blocks for each core, one more or less hardly counts.
  static constexpr double kManyWaves = 32;

  [[nodiscard]] bool valid() const {
    return width > 1 && power_of_two_up_to(width, 16) && within(vectors, 1, 8) && within(columns, 1, 16) &&
           within(block_m, 1, 4096) && within(block_n, 1, 4096) && within(depth, 1, 4096);
  }

  // The largest block is rounded up to whole register tiles.
  [[nodiscard]] int64_t tile_m() const { return round_up(block_m, width * vectors); }
  [[nodiscard]] int64_t tile_n() const { return round_up(block_n, columns); }
  [[nodiscard]] int64_t local_bytes(const Product& p) const {
    return ((tile_m() + columns) * depth + tile_m() * tile_n()) * p.sum_bytes() + kAlignmentBytes;
  }

  /// Equal blocks, with this many more along m and n than are needed. A core that got only the thin ones at the edge
  /// would soon be idle.
  [[nodiscard]] TileWork block(const Device& device, const Product& p, int64_t more_m, int64_t more_n) const {
    const auto side = [](int64_t size, int64_t longest, int64_t more, int64_t unit) {
      size = std::max<int64_t>(size, 1);
      return round_up(ceil_div(size, ceil_div(size, longest) + more), unit);
    };
    // A short last panel costs only its depth, so the estimate gets the mean.
    const int64_t k = std::max<int64_t>(p.k, 1);
    return {.m = side(p.m, tile_m(), more_m, width * vectors),
            .n = side(p.n, tile_n(), more_n, columns),
            .depth = std::min(k, side(k, depth, 0, 16)),
            .arithmetic = &Machine::packed_vectors,
            .loads = &Machine::packing,
            .scale = static_cast<double>(std::min(width, vector_width(device, p.precision)))};
  }

  // Smaller blocks pack more, but may give each core as many.
  [[nodiscard]] TileWork quickest_block(const Device& device, const Product& p) const {
    TileWork best = block(device, p, 0, 0);
    const int64_t compute_units = Traits(device).compute_units;
    const double blocks =
        static_cast<double>(ceil_div(p.m, best.m) * ceil_div(p.n, best.n)) * static_cast<double>(p.batch);
    if (blocks == 0 || blocks >= kManyWaves * static_cast<double>(compute_units)) return best;
    double least = divide(device, p, best, std::clamp<int64_t>(fill, 0, 2)).cycles;
    for (int64_t more_m = 0; more_m < compute_units; more_m += more_m / 2 + 1) {
      for (int64_t more_n = 0; more_n < compute_units && (more_m + 1) * (more_n + 1) <= 2 * compute_units;
           more_n += more_n / 2 + 1) {
        const TileWork other = block(device, p, more_m, more_n);
        if (const double cycles = divide(device, p, other, 0).cycles; cycles < least) {
          best = other;
          least = cycles;
        }
      }
    }
    return best;
  }
};

}  // namespace

const Kernel& blocked_kernel() {
  static const KernelOf<Blocked> kernel("blocked");
  return kernel;
}

}  // namespace hone::kernels::gemm
