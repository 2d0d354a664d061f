// Describes warpgroup.cl.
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

  static constexpr bool kTakesViews = true;
  static constexpr std::array<Named<Warpgroup>, 4> names() {
    return {{{"TILE_M", &Warpgroup::tile_m},
             {"CONSUMERS", &Warpgroup::consumers},
             {"STAGES", &Warpgroup::stages},
             {"FILL", &Warpgroup::fill}}};
  }

  static bool applies(const Device& device, const Product& p) { return device.has(warpgroup_feature(p.precision)); }

  static std::vector<Choices<Warpgroup>> choices(const Device& device, const Product& p) {
    std::vector<int64_t> fills = fill_values(device, p);
    std::erase_if(fills, [](int64_t value) { return value > 3; });
    return {{&Warpgroup::tile_m, {64, 128, 192, 256}},
            {&Warpgroup::consumers, {1, 2, 3}},
            {&Warpgroup::stages, {3, 4, 5, 6, 8}},
            {&Warpgroup::fill, fills}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    using namespace sources;
    if (!applies(device, p) || !valid(p) || p.k == 0) return std::nullopt;
    const bool splits = p.math == kSplit;
    return schedule_tiles(device, p,
                          {.name = "gemm_warpgroup",
                           .support = {common_async_copy, common_matrix, common_hopper},
                           .sources = {gemm_last_slice, gemm_warpgroup_ring, gemm_warpgroup_store, gemm_warpgroup},
                           .macros = macros_of(*this, {{"SLABS", slabs()},
                                                       {"LOCAL_BYTES", local_bytes()},
                                                       {"QUADS_AT_ONCE", 4},
                                                       {"SLICES_AT_ONCE", 4},
                                                       {"HAS_TANH", 1},
                                                       {"SPLIT", splits},
                                                       {"TF32", p.math == kTf32}}),
                           .group_size = group_size(p),
                           .work = {.m = tile_m,
                                    .n = 64 * consumers,
                                    .depth = splits ? 3 * 64 : 64,
                                    .arithmetic = tile_m == 64 ? &Machine::wgmma_on_64_rows : &Machine::wgmma,
                                    .loads = &Machine::tma,
                                    // Three parts make six products.
                                    .scale = splits ? 0.5 : 1,
                                    .least_fill = 0,
                                    .counters = 4 * consumers},
                           .fill = fill,
                           // TMA needs lines that start on 16 bytes, but they may end anywhere.
                           .copies = {!p.a.starts_aligned(8), !p.b.starts_aligned(8)},
                           .registers = registers(p),
                           .arguments = {Argument::int32(p.batch)},
                           .persistence = {{device.compute_units * resident(p), kMapBytesPerGroup}}});
  }

  [[nodiscard]] bool promising(const Device& /*device*/, const Product& p) const {
    return valid(p) && (tile_m == 64 || tile_m < 2 * p.m) && (consumers == 1 || 64 * consumers < 2 * p.n) &&
           p.flops() >= kLeastFlops;
  }

  static std::vector<Warpgroup> guesses(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    return promising_among<Warpgroup>({{256, 2, 4, 1}, {128, 3, 4, 1}, {128, 2, 5, 1}, {128, 1, 4, 1}, {64, 1, 6, 1}},
                                      device, p);
  }

  static std::vector<Warpgroup> suggestions(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    return promising_among<Warpgroup>(
        {{192, 2, 4, 1}, {256, 2, 3, 1}, {128, 2, 6, 1}, {64, 2, 4, 1}, {128, 1, 8, 1}, {256, 1, 4, 1}}, device, p);
  }

 private:
  static constexpr int64_t kBoxBytes = 8192, kSlabBytes = 2048;
  // Three tensor maps.
  static constexpr int64_t kMapBytesPerGroup = 384;
  // Room to align the stages, and the mbarriers.
  static constexpr int64_t kOtherLocalBytes = 1024 + 128;
  // Of a compute unit, which sets 1 KB aside for each group.
  static constexpr int64_t kUnitLocalBytes = int64_t{228} * 1024;
  // A smaller product does not win back the time for making the tensor maps.
  static constexpr double kLeastFlops = 2e7;

  [[nodiscard]] bool valid(const Product& p) const {
    // With three consumers, a work-item has 128 registers.
    return within(tile_m, 64, consumers == 3 ? 128 : 256) && tile_m % 64 == 0 && within(consumers, 1, 3) &&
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
    return std::min(kUnitLocalBytes / (local_bytes() + 1024), p.view ? with_four : with_one_producer);
  }
  /// What lets so many groups fit: each quarter of a unit has 512 registers for each lane, and hands out 8 at a time.
  [[nodiscard]] int64_t registers(const Product& p) const {
    return std::min<int64_t>(512 / ceil_div(resident(p) * group_size(p) / 32, 4) / 8 * 8, 255);
  }
};

}  // namespace

const Kernel& warpgroup_kernel() {
  static const KernelOf<Warpgroup> kernel("warpgroup");
  return kernel;
}

}  // namespace hone::kernels::gemm
