// Describes warpgroup.cl.
#include <bit>
#include <numeric>
#include <set>
#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

struct Warpgroup {
  int64_t tile_m, consumers, stages, fill;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = true;
  static constexpr std::array<Named<Warpgroup>, 4> names() {
    return {{{"TILE_M", &Warpgroup::tile_m},
             {"CONSUMERS", &Warpgroup::consumers},
             {"STAGES", &Warpgroup::stages},
             {"FILL", &Warpgroup::fill}}};
  }

  // A tensor map has one batch dimension. Quantized weights have a kernel of their own.
  static bool applies(const Device& device, const Product& p) {
    return device.has(warpgroup_feature(p.precision)) && !p.c.nesting && p.format() == nullptr;
  }

  static std::vector<Choices<Warpgroup>> choices(const Device& device, const Product& p) {
    std::vector<int64_t> fills = fill_values(device, p);
    std::erase_if(fills, [](int64_t value) { return value > 3; });
    return {{&Warpgroup::tile_m, {64, 128, 192, 256}},
            {&Warpgroup::consumers, {1, 2, 3}},
            {&Warpgroup::stages, {3, 4, 5, 6, 8}},
            {&Warpgroup::fill, fills}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!applies(device, p) || !valid(p) || p.k == 0 || !within(fill, 0, kMaxFill)) return std::nullopt;
    // TMA needs lines that start on 16 bytes, but they may end anywhere.
    const Copies needed = {!p.a.starts_aligned(8), !p.b.starts_aligned(8)};
    const Copies helpful = {needed[0] || gains_from_copy(p.a), needed[1] || gains_from_copy(p.b)};
    std::optional<Schedule> best = scheduled(device, p, needed);
    for (const Copies copies : std::set<Copies>{helpful, {helpful[0], needed[1]}, {needed[0], helpful[1]}}) {
      if (copies != needed) best = quicker(p, std::move(best), scheduled(device, p, copies));
    }
    return best;
  }

  [[nodiscard]] bool promising(const Device& /*device*/, const Product& p) const {
    // A group that has its compute unit to itself may as well take all the local memory.
    return valid(p) && (resident(p) > 1 || ring_bytes() >= kBytesUnderWay + 3 * kBoxBytes) &&
           (tile_m == 64 || tile_m < 2 * p.m) && 64 * (consumers - 1) < p.n && p.flops() >= kLeastFlops;
  }

  static std::vector<Warpgroup> guesses(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    return promising_among<Warpgroup>({{256, 2, 4, 1}, {192, 3, 4, 1}, {128, 2, 6, 1}, {128, 1, 8, 1}, {64, 1, 6, 1}},
                                      device, p);
  }

  static std::vector<Warpgroup> suggestions(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    return promising_among<Warpgroup>(
        {{192, 2, 5, 1}, {128, 3, 5, 1}, {64, 2, 4, 1}, {128, 1, 4, 1}, {192, 1, 6, 1}, {256, 1, 5, 1}}, device, p);
  }

 private:
  using Overfetch = std::array<double, 2>;

  static constexpr int64_t kLineBytes = 128, kBoxBytes = 64 * kLineBytes, kSlabBytes = 16 * kLineBytes;
  // Three tensor maps.
  static constexpr int64_t kMapBytesPerGroup = 384;
  // Room to align the stages, and the mbarriers.
  static constexpr int64_t kOtherLocalBytes = 1024 + 256, kMostStages = 12;
  // With more under way, groups that share a panel drift apart, and the cache no longer answers them together.
  static constexpr int64_t kBytesUnderWay = int64_t{140} * 1024;
  // A smaller product does not win back the time for making the tensor maps.
  static constexpr double kLeastFlops = 2e7;

  /// A box's line that straddles two lines of the cache takes twice as long.
  static double overfetch(const Factor& factor) {
    const int64_t alignment = std::max<int64_t>(std::gcd(factor.ld | factor.stride, 64), 8);
    return factor.viewed || factor.line_length < 64 ? 1 : 2 - static_cast<double>(alignment) / 64;
  }
  /// A copy leaves short lines unpadded.
  static bool gains_from_copy(const Factor& factor) { return overfetch(factor) > 1 && factor.line_length > 128; }

  [[nodiscard]] std::optional<Schedule> scheduled(const Device& device, const Product& p, Copies copies) const {
    using namespace sources;
    using A = Argument;
    const TileWork tile = trimmed(device, p, {copies[0] ? 1 : overfetch(p.a), copies[1] ? 1 : overfetch(p.b)});
    return schedule_tiles(
        device, p,
        {.name = "gemm_warpgroup",
         .support = {common_async_copy, common_matrix, common_hopper},
         .sources = {gemm_last_slice, gemm_warpgroup_ring, gemm_warpgroup_store, gemm_warpgroup},
         .macros = macros_of(*this, {{"RING_BYTES", ring_bytes()},
                                     {"WIDTHS", widths(p)},
                                     {"SLABS", slabs()},
                                     {"LOCAL_BYTES", local_bytes()},
                                     {"QUADS_AT_ONCE", 4},
                                     {"SLICES_AT_ONCE", 4},
                                     {"HAS_TANH", 1},
                                     {"SPLIT", p.math == kSplit},
                                     {"TF32", p.math == kTf32}}),
         .group_size = group_size(p),
         .work = tile,
         .fill = fill,
         .copies = copies,
         .registers = registers(p),
         .arguments = {A::int32(p.batch), A::int32(tile.m), A::int32(tile.n), A::int32(stages_for(p, tile))},
         .detail = formatted("tiles of {}x{}", tile.m, tile.n),
         .persistence = {{device.compute_units * resident(p), kMapBytesPerGroup}}});
  }

  /// A bit for each multiple of 16 rows that has a main loop. Each takes a tenth of a second to compile.
  [[nodiscard]] int64_t widths(const Product& p) const {
    int64_t bits = 0;
    for (int64_t width = 16; width <= tile_m; width += 16) {
      const bool is_wanted = p.a.along_k ? tile_m <= 128 || width > tile_m - 96 || width % 64 == 0 : width % 64 == 0;
      if (is_wanted) bits |= int64_t{1} << (width / 16 - 1);
    }
    return bits;
  }

  [[nodiscard]] TileWork work(const Product& p, int64_t rows, int64_t columns, Overfetch overfetches) const {
    const int64_t least = ceil_div(rows, 16);
    const int64_t width = 16 * (least + std::countr_zero(static_cast<uint64_t>(widths(p) >> (least - 1))));
    const double used = static_cast<double>(rows * columns) / static_cast<double>(width * 64 * consumers);
    return {.m = rows,
            .n = columns,
            .depth = p.math == kSplit ? 3 * 64 : 64,
            .arithmetic = &Machine::wgmma,
            .loads = &Machine::tma,
            // Three parts make six products.
            .scale = p.math == kSplit ? used / 2 : used,
            .overfetch = overfetches,
            .least_fill = 0,
            .counters = 4 * consumers};
  }

  /// The tile with the lowest estimate. Loading takes longer than multiplying for most, so even one that leaves a part
  /// of the instruction idle gains from filling the last wave.
  [[nodiscard]] TileWork trimmed(const Device& device, const Product& p, Overfetch overfetches) const {
    TileWork best = work(p, tile_m, 64 * consumers, overfetches);
    if (p.math == kSplit || p.shortcut != kNoShortcut || p.outputs() == 0) return best;
    // Across k, TMA loads whole boxes. A warp stores 16 columns, and a view is copied 16 lines at a time.
    const int64_t row_step = !p.a.along_k ? 64 : p.a.viewed ? 16 : 8;
    const int64_t across = ceil_div(p.n, 64 * consumers);
    const int64_t columns = round_up(ceil_div(p.n, across), !p.b.along_k ? 64 : across > 1 || p.b.viewed ? 16 : 8);
    double least_cycles = HUGE_VAL;
    for (int64_t rows = tile_m; rows >= row_step; rows -= row_step) {
      if (rows > row_step && ceil_div(p.m, rows - row_step) == ceil_div(p.m, rows)) continue;
      const TileWork tile = work(p, rows, columns, overfetches);
      // Whole boxes are stored sooner.
      const double cycles = divide(device, p, tile, fill).call_cycles * (rows % 64 == 0 ? 1 : 1.01);
      if (cycles > 1.5 * least_cycles && ceil_div(p.m, rows) * across * p.batch > device.compute_units) break;
      if (cycles >= least_cycles) continue;
      best = tile;
      least_cycles = cycles;
    }
    return best;
  }

  [[nodiscard]] int64_t stages_for(const Product& p, const TileWork& tile) const {
    if (p.math == kSplit) return stages;
    const int64_t bytes = (tile.m + tile.n) * kLineBytes;
    return std::min(ring_bytes() / bytes, std::clamp<int64_t>((kBytesUnderWay + bytes / 2) / bytes, 4, kMostStages));
  }

  [[nodiscard]] bool valid(const Product& p) const {
    // With three consumers, a work-item has 128 registers.
    return within(tile_m, 64, consumers == 3 ? 192 : 256) && tile_m % 64 == 0 && within(consumers, 1, 3) &&
           within(stages, 2, 8) && local_bytes() <= kWarpgroupLocalBytes &&
           (p.math != kSplit || (stages % 3 == 0 && tile_m <= 128 && consumers <= 2));
  }
  [[nodiscard]] int64_t group_size(const Product& p) const { return 128 * consumers + (p.view ? 128 : 32); }
  [[nodiscard]] int64_t ring_bytes() const { return stages * (tile_m / 64 + consumers) * kBoxBytes; }
  /// A warp has a slab for each 64 rows if they fit.
  [[nodiscard]] int64_t slabs() const {
    return std::clamp<int64_t>((kWarpgroupLocalBytes - kOtherLocalBytes - ring_bytes()) / (4 * consumers * kSlabBytes),
                               1, tile_m / 64);
  }
  [[nodiscard]] int64_t local_bytes() const {
    return ring_bytes() + 4 * consumers * slabs() * kSlabBytes + kOtherLocalBytes;
  }
  /// The groups that a compute unit holds at once.
  [[nodiscard]] int64_t resident(const Product& p) const {
    const int64_t with_one_producer = consumers == 1 ? (tile_m <= 128 ? 3 : 2) : tile_m == 64 ? 2 : 1;
    const int64_t with_four = tile_m * consumers <= 128 ? 2 : 1;
    return std::min(warpgroups_resident(local_bytes()), p.view ? with_four : with_one_producer);
  }
  [[nodiscard]] int64_t registers(const Product& p) const { return warpgroup_registers(resident(p) * group_size(p)); }
};

}  // namespace

const Kernel& warpgroup_kernel() {
  static const KernelOf<Warpgroup> kernel("warpgroup");
  return kernel;
}

}  // namespace hone::kernels::gemm
