// Describes warpgroup.cl.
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
  int64_t tile_m, consumers, stages, swap, fill;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = true;
  static constexpr std::array<Named<Warpgroup>, 5> names() {
    return {{{"TILE_M", &Warpgroup::tile_m},
             {"CONSUMERS", &Warpgroup::consumers},
             {"STAGES", &Warpgroup::stages},
             {"SWAP", &Warpgroup::swap},
             {"FILL", &Warpgroup::fill, Use::free}}};
  }

  // A nested batch cannot be copied to align it. Quantized weights have a kernel of their own.
  static bool applies(const Device& device, const Product& p) {
    return device.has(warpgroup_feature(p.precision)) && !p.c.nesting && p.format() == nullptr;
  }

  static std::vector<Choices<Warpgroup>> choices(const Device& device, const Product& p) {
    std::vector<int64_t> fills = fill_values(device, p);
    std::erase_if(fills, [](int64_t value) { return value > 3; });
    return {{&Warpgroup::tile_m, {64, 128, 192, 256}},
            {&Warpgroup::consumers, {1, 2, 3}},
            {&Warpgroup::stages, {3, 4, 5, 6, 8}},
            {&Warpgroup::swap, up_to(can_swap(p) ? 1 : 0, {0, 1})},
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
    return valid(p) && (resident(p) > 1 || ring_bytes() >= kStreamedBytesUnderWay + 3 * kBoxBytes) &&
           (tile_m == 64 || tile_m < 2 * right_size(p)) && 64 * (consumers - 1) < left_size(p) &&
           p.flops() >= kLeastFlops;
  }

  static std::vector<Warpgroup> guesses(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    return promising_among<Warpgroup>({{256, 2, 4, 0, 1},
                                       {256, 2, 4, 1, 1},
                                       {192, 3, 4, 0, 1},
                                       {128, 2, 6, 0, 1},
                                       {128, 1, 8, 0, 1},
                                       {64, 1, 6, 0, 1}},
                                      device, p);
  }

  static std::vector<Warpgroup> suggestions(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    return promising_among<Warpgroup>({{192, 3, 4, 1, 1},
                                       {128, 2, 6, 1, 1},
                                       {128, 1, 8, 1, 1},
                                       {256, 1, 5, 1, 1},
                                       {256, 1, 5, 0, 1},
                                       {128, 1, 3, 0, 1},
                                       {64, 2, 4, 0, 1}},
                                      device, p);
  }

 private:
  using Overfetch = std::array<double, 2>;

  /// A factor whose panels stay in local memory.
  struct Kept {
    bool is_a;
    /// Along k, and along the factor's side of C.
    int64_t panels, tiles;
  };
  /// How one call uses the kernel.
  struct Plan {
    TileWork tile;
    int64_t stages;
    std::optional<Kept> kept = {};
  };

  static constexpr int64_t kLineBytes = 128, kBoxBytes = 64 * kLineBytes, kSlabBytes = 16 * kLineBytes;
  static constexpr int64_t kLeastStages = 4, kMostStages = 12;
  // More would leave compute units idle, as the groups have to be a multiple of them.
  static constexpr int64_t kMostKeptTiles = 6;
  // Stores of more elements than this push a streamed factor out of the cache before all its tiles have read it.
  static constexpr double kFloodingOutputs = 8e6;
  // A few lines times a large factor are bound by memory, which answers more slowly with more than this under way.
  static constexpr int64_t kFewLines = 80, kStreamedBytesUnderWay = int64_t{140} * 1024;
  // A smaller product does not win back the time for filling the ring.
  static constexpr double kLeastFlops = 2e7;

  static bool can_swap(const Product& p) { return !p.view && p.math == kPlain; }
  [[nodiscard]] const Factor& left(const Product& p) const { return swap != 0 ? p.a : p.b; }
  [[nodiscard]] const Factor& right(const Product& p) const { return swap != 0 ? p.b : p.a; }
  [[nodiscard]] int64_t left_size(const Product& p) const { return swap != 0 ? p.m : p.n; }
  [[nodiscard]] int64_t right_size(const Product& p) const { return swap != 0 ? p.n : p.m; }

  /// A box's line takes longer if it straddles two lines of the cache, and longer still if it straddles their sectors.
  static double overfetch(const Factor& factor) {
    const int64_t alignment = std::gcd(factor.ld | factor.stride, 64);
    return factor.line_length < 64 || alignment == 64 ? 1 : alignment >= 16 ? 1.5 : 2.4;
  }
  /// All tiles load more slowly if some reach far over an edge of C, probably as they then share fewer loads.
  static double ragged_traffic(const Product& p, int64_t tile_m, int64_t tile_n) {
    if (p.m <= tile_m || p.n <= tile_n) return 1;
    const double covered = static_cast<double>(round_up(p.m, tile_m)) / static_cast<double>(p.m) *
                           static_cast<double>(round_up(p.n, tile_n)) / static_cast<double>(p.n);
    return 1 + 0.6 * std::min(covered - 1, 0.3);
  }
  /// A copy leaves short lines unpadded.
  static bool gains_from_copy(const Factor& factor) {
    return !factor.viewed && overfetch(factor) > 1 && factor.line_length > 128;
  }

  [[nodiscard]] std::optional<Schedule> scheduled(const Device& device, const Product& p, Copies copies) const {
    using namespace sources;
    using A = Argument;
    const Plan plan = trimmed(device, p, {copies[0] ? 1 : overfetch(p.a), copies[1] ? 1 : overfetch(p.b)});
    const TileWork& tile = plan.tile;
    std::string detail = formatted("tiles of {}x{}", tile.m, tile.n);
    std::array<int64_t, 2> kept_panels = {};
    std::optional<int64_t> band;
    if (plan.kept) {
      detail += plan.kept->is_a ? ", A kept" : ", B kept";
      kept_panels[plan.kept->is_a ? 0 : 1] = plan.kept->panels;
      // In these bands, each group's tiles lie in one row, or in one column.
      band = plan.kept->is_a ? plan.kept->tiles : 1;
    }
    const bool floods = p.outputs() > kFloodingOutputs && p.k < 4 * std::min(p.m, p.n);
    // Where one side has few tiles, those that share a panel of the other run at the same time.
    const bool streams_a = !floods && p.m > p.n && p.n <= 8 * tile.n;
    const bool streams_b = !floods && p.n > p.m && p.m <= 4 * tile.m;
    return schedule_tiles(
        device, p,
        {.name = "gemm_warpgroup",
         .support = {common_async_copy, common_matrix, common_hopper},
         .sources = {gemm_warpgroup_ring, gemm_warpgroup_store, gemm_warpgroup_slices, gemm_warpgroup},
         .macros = macros_of(*this, {{"RING_BYTES", ring_bytes()},
                                     {"WIDTH_STEP", width_step(p)},
                                     {"LEFT_ALONG_K", left(p).along_k},
                                     {"RIGHT_ALONG_K", right(p).along_k},
                                     {"SLABS", slabs()},
                                     {"PRODUCERS", group_size(p) - 128 * consumers},
                                     {"PRODUCER_REGISTERS", producer_registers(p)},
                                     {"CONSUMER_REGISTERS", consumer_registers(p)},
                                     {"LOCAL_BYTES", local_bytes()},
                                     {"HAS_TANH", 1},
                                     {"SPLIT", p.math == kSplit},
                                     {"TF32", p.math == kTf32}}),
         .group_size = group_size(p),
         .work = tile,
         .fill = fill_for(plan),
         .copies = copies,
         .band = band,
         .registers = registers(p),
         .arguments = {A::int32x4({tile.m, tile.n, plan.stages, 0}),
                       A::int32x4({kept_panels[0], kept_panels[1], streams_a, streams_b})},
         .detail = std::move(detail),
         .persistence = {{.most_groups = most_groups(device, p), .step = plan.kept ? plan.kept->tiles : 1}},
         .takes_tensor_maps = true});
  }

  /// Each multiple of this has a main loop. Across k, TMA loads whole boxes.
  [[nodiscard]] int64_t width_step(const Product& p) const { return right(p).along_k ? 16 : 64; }

  /// For so many lines of the right factor, and of the left one.
  [[nodiscard]] TileWork work(const Product& p, int64_t rights, int64_t lefts, Overfetch overfetches) const {
    const int64_t width = round_up(rights, width_step(p));
    const double used = static_cast<double>(rights * lefts) / static_cast<double>(width * 64 * consumers);
    const int64_t m = swap != 0 ? lefts : rights;
    const int64_t n = swap != 0 ? rights : lefts;
    const double unshared = ragged_traffic(p, m, n);
    return {.m = m,
            .n = n,
            .depth = p.math == kSplit ? 3 * 64 : 64,
            .arithmetic = &Machine::wgmma,
            .loads = p.view ? &Machine::tma_beside_view : &Machine::tma,
            .item_m = width,
            .item_n = 64,
            // Three parts make six products.
            .scale = p.math == kSplit ? used / 2 : used,
            .overfetch = {unshared * overfetches[0], unshared * overfetches[1]},
            .least_fill = 0,
            .resident_groups = resident(p),
            .viewed_lines = p.a.viewed   ? m
                            : p.b.viewed ? n
                                         : 0,
            .counters = consumers,
            .own_slot_size = rights * round_up(lefts, 16)};
  }

  /// Keeps a factor's panels if each group can have the same ones for all its tiles. That saves loading them, and
  /// above all many groups asking the cache for the same few lines, which it serves one after the other.
  [[nodiscard]] Plan planned(const Device& device, const Product& p, const TileWork& tile) const {
    Plan plan{tile, stages};
    if (p.math == kSplit) {
      plan.tile.panels_under_way = stages / 3;
      return plan;
    }
    const std::array sides = {tile.m, tile.n};
    const std::array tiles = {ceil_div(p.m, tile.m), ceil_div(p.n, tile.n)};
    const int64_t groups = most_groups(device, p);
    const double waves =
        static_cast<double>(tiles[0] * tiles[1]) * static_cast<double>(p.batch) / static_cast<double>(groups);
    const int64_t panels = ceil_div(p.k, 64);
    const auto room_beside = [&](size_t i) { return ring_bytes() - panels * sides[i] * kLineBytes; };
    const auto can_keep = [&](size_t i) {
      const Factor& factor = i == 0 ? p.a : p.b;
      return (p.shortcut == kNoShortcut || p.shortcut == kTwoGroups) && waves >= 2 && !factor.viewed &&
             (p.batch == 1 || factor.stride == 0) && tiles[i] <= std::min(kMostKeptTiles, groups) &&
             room_beside(i) >= kLeastStages * sides[1 - i] * kLineBytes;
    };
    if (can_keep(0) || can_keep(1)) {
      const size_t i = can_keep(0) && (!can_keep(1) || tile.m > tile.n) ? 0 : 1;
      plan.stages = stages_in(p, room_beside(i), sides[1 - i]);
      plan.kept = {.is_a = i == 0, .panels = panels, .tiles = tiles[i]};
      plan.tile.overfetch[i] /= waves;
    } else {
      plan.stages = stages_in(p, ring_bytes(), tile.m + tile.n);
    }
    plan.tile.panels_under_way = plan.stages;
    return plan;
  }

  /// A slice of k would need other panels than those that are kept.
  [[nodiscard]] int64_t fill_for(const Plan& plan) const { return plan.kept ? 0 : fill; }

  /// What a tile's side has to be a multiple of, if the factor is cut into so many.
  static int64_t tile_step(const Product& p, const Factor& factor, int64_t tiles) {
    // Across k, TMA loads whole boxes. A view is copied 16 lines at a time.
    if (!factor.along_k) return 64;
    if (factor.viewed) return 16;
    // A warp stores 16 columns. And a part of a sector of memory is read before it is written, which only a small C can
    // afford.
    return tiles == 1 || (&factor == &p.a && 64 * p.n <= p.k) ? 8 : 16;
  }

  /// The tile with the lowest estimate. Loading takes longer than multiplying for most, so even one that leaves a part
  /// of the instruction idle gains from filling the last wave.
  [[nodiscard]] Plan trimmed(const Device& device, const Product& p, Overfetch overfetches) const {
    Plan best = planned(device, p, work(p, tile_m, 64 * consumers, overfetches));
    if (p.math == kSplit || p.shortcut != kNoShortcut || p.outputs() == 0) return best;
    const int64_t left_tiles = ceil_div(left_size(p), 64 * consumers);
    const int64_t lefts = round_up(ceil_div(left_size(p), left_tiles), tile_step(p, left(p), left_tiles));
    const int64_t size = right_size(p);
    double least_cycles = HUGE_VAL;
    for (int64_t rights = tile_m; rights > 0; rights -= 8) {
      const int64_t tiles = ceil_div(size, rights);
      // Only the narrowest for each number of tiles counts.
      if (rights != round_up(ceil_div(size, tiles), tile_step(p, right(p), tiles))) continue;
      const Plan plan = planned(device, p, work(p, rights, lefts, overfetches));
      // Whole boxes are stored sooner.
      const double cycles =
          divide(device, p, plan.tile, fill_for(plan)).call_cycles * (plan.tile.m % 64 == 0 ? 1 : 1.01);
      if (cycles > 1.5 * least_cycles && tiles * left_tiles * p.batch > device.compute_units) break;
      if (cycles >= least_cycles) continue;
      best = plan;
      least_cycles = cycles;
    }
    return best;
  }

  /// Of so many lines each.
  static int64_t stages_in(const Product& p, int64_t room, int64_t lines) {
    const int64_t bytes = lines * kLineBytes;
    const int64_t wanted = std::min(p.m, p.n) <= kFewLines ? (kStreamedBytesUnderWay + bytes / 2) / bytes : kMostStages;
    return std::min(room / bytes, std::clamp(wanted, kLeastStages, kMostStages));
  }

  [[nodiscard]] bool valid(const Product& p) const {
    // With three consumers, a work-item has 128 registers.
    return within(tile_m, 64, consumers == 3 ? 192 : 256) && tile_m % 64 == 0 && within(consumers, 1, 3) &&
           within(stages, 2, 8) && within(swap, 0, can_swap(p) ? 1 : 0) && local_bytes() <= kWarpgroupLocalBytes &&
           (p.math != kSplit || (stages % 3 == 0 && tile_m <= 128 && consumers <= 2));
  }
  [[nodiscard]] int64_t group_size(const Product& p) const {
    return 128 * consumers + (p.view || moves_registers(p) ? 128 : 64);
  }
  [[nodiscard]] int64_t ring_bytes() const { return stages * (tile_m / 64 + consumers) * kBoxBytes; }
  /// A warp has a slab for each 64 rows if they fit.
  [[nodiscard]] int64_t slabs() const {
    return std::clamp<int64_t>(
        (kWarpgroupLocalBytes - kWarpgroupOtherBytes - ring_bytes()) / (4 * consumers * kSlabBytes), 1, tile_m / 64);
  }
  [[nodiscard]] int64_t local_bytes() const {
    return ring_bytes() + 4 * consumers * slabs() * kSlabBytes + kWarpgroupOtherBytes;
  }
  /// The groups that a compute unit holds at once.
  [[nodiscard]] int64_t resident(const Product& p) const {
    // By their registers.
    const int64_t most = tile_m * consumers > 128 ? 1 : tile_m * consumers > 64 || p.view ? 2 : 3;
    return std::min(warpgroups_resident(local_bytes()), most);
  }
  [[nodiscard]] int64_t most_groups(const Device& device, const Product& p) const {
    return p.shortcut == kTwoGroups ? 2 : device.compute_units * resident(p);
  }
  [[nodiscard]] int64_t registers(const Product& p) const { return warpgroup_registers(resident(p) * group_size(p)); }
  /// Whether the producer gives the consumers the registers that it does not need.
  [[nodiscard]] bool moves_registers(const Product& p) const {
    return consumers > 1 && tile_m > 128 && resident(p) == 1;
  }
  [[nodiscard]] int64_t producer_registers(const Product& p) const {
    return p.view ? (consumers == 3 ? 80 : 104) : consumers == 3 ? 32 : 56;
  }
  /// 0 if they keep what they started with.
  [[nodiscard]] int64_t consumer_registers(const Product& p) const {
    return moves_registers(p) ? registers(p) + (registers(p) - producer_registers(p)) / consumers / 8 * 8 : 0;
  }
};

}  // namespace

const Kernel& warpgroup_kernel() {
  static const KernelOf<Warpgroup> kernel("warpgroup");
  return kernel;
}

}  // namespace hone::kernels::gemm
