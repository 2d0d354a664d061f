// Describes warpgroup.cl.
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

constexpr int64_t kBoxBytes = 8192, kSlabBytes = 2048;
// Three tensor maps.
constexpr int64_t kMapBytesPerGroup = 384;
// Room to align the stages, and the gates.
constexpr int64_t kOtherLocalBytes = 1024 + 128;
// Of a core, which sets 1 KB aside for each group.
constexpr int64_t kCoreLocalBytes = int64_t{228} * 1024;

// Making the tensor maps takes this long, which a smaller product does not win back.
constexpr double kMappingCycles = 2200, kLeastFlops = 2e7;

struct WarpgroupShape {
  int64_t tile_m, consumers, stages;
  bool gathers, splits;

  WarpgroupShape(const Config& config, const Problem& p)
      : tile_m(config["TILE_M"]),
        consumers(config["CONSUMERS"]),
        stages(config["STAGES"]),
        gathers(p[kGathered] != kNeither),
        splits(p[kMath] == kSplit) {}

  [[nodiscard]] bool valid() const {
    // With three consumers, a work-item has 128 registers.
    return within(tile_m, 64, consumers == 3 ? 128 : 256) && tile_m % 64 == 0 && within(consumers, 1, 3) &&
           within(stages, 2, 8) && local_bytes() <= kWarpgroupLocalBytes &&
           (!splits || (stages % 3 == 0 && tile_m <= 128 && consumers <= 2));
  }
  [[nodiscard]] int64_t group_size() const { return 128 * consumers + (gathers ? 128 : 32); }
  [[nodiscard]] int64_t ring_bytes() const { return stages * (tile_m / 64 + consumers) * kBoxBytes; }
  /// A warp has a slab for each 64 rows if they fit.
  [[nodiscard]] int64_t slabs() const {
    return std::clamp<int64_t>((kWarpgroupLocalBytes - kOtherLocalBytes - ring_bytes()) / (4 * consumers * kSlabBytes),
                               1, tile_m / 64);
  }
  [[nodiscard]] int64_t local_bytes() const {
    return ring_bytes() + 4 * consumers * slabs() * kSlabBytes + kOtherLocalBytes;
  }
  /// The groups that a core holds at once.
  [[nodiscard]] int64_t resident() const {
    const int64_t with_one_producer = consumers == 1 ? (tile_m <= 128 ? 3 : 2) : tile_m == 64 ? 2 : 1;
    const int64_t with_four = tile_m * consumers <= 128 ? 2 : 1;
    return std::min(kCoreLocalBytes / (local_bytes() + 1024), gathers ? with_four : with_one_producer);
  }
  /// What lets so many groups fit: each quarter of a core has 512 registers for each lane, and hands out 8 at a time.
  [[nodiscard]] int64_t registers() const {
    return std::min<int64_t>(512 / ceil_div(resident() * group_size() / 32, 4) / 8 * 8, 255);
  }
  [[nodiscard]] TileShape tile() const {
    return {.m = tile_m,
            .n = 64 * consumers,
            .depth = splits ? 3 * 64 : 64,
            // Three parts make six products.
            .multiply_adds = (tile_m == 64 ? 1400.0 : 2000.0) / (splits ? 2 : 1),
            .bytes = 56,
            .pass_cycles = 200,
            .start_cycles = 600,
            .setup_cycles = kMappingCycles,
            .least_fill = 0,
            .counters = 4 * consumers};
  }
};

class Warpgroup final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "warpgroup"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    using namespace sources;
    const WarpgroupShape s(config, p);
    if (!device.has(warpgroup_feature(p.precision)) || !s.valid() || p[kK] == 0) return std::nullopt;
    const Settings macros = {{"TILE_M", s.tile_m},
                             {"CONSUMERS", s.consumers},
                             {"STAGES", s.stages},
                             {"SLABS", s.slabs()},
                             {"LOCAL_BYTES", s.local_bytes()},
                             {"QUADS_AT_ONCE", 4},
                             {"SLICES_AT_ONCE", 4},
                             {"HAS_TANH", 1},
                             {"SPLIT", s.splits},
                             {"TF32", p[kMath] == kTf32}};
    ProgramSource program = tile_program(
        p, {common_async_copy, common_matrix, common_hopper, gemm_last_slice, gemm_warpgroup_store, gemm_warpgroup},
        macros);
    program.options += register_limit_option(s.registers());

    // The engine needs lines that start on 16 bytes, but they may end anywhere.
    const Copies copies = {!factor_a(p).starts_aligned(8), !factor_b(p).starts_aligned(8)};
    auto schedule =
        schedule_tiles(device, p, config, {std::move(program), "gemm_warpgroup", s.group_size(), s.tile(), copies});
    if (!schedule) return std::nullopt;

    Launch& launch = main_launch(*schedule);
    const int64_t pieces = launch.groups.count();
    launch.groups = std::min(pieces, device.compute_units * s.resident());
    const int64_t maps_offset = schedule->reserve_scratch(kMapBytesPerGroup * launch.groups.count());

    launch.arguments.insert(launch.arguments.end(),
                            {Argument::int64(maps_offset), Argument::int32(p[kBatch]), Argument::int32(pieces)});
    return schedule;
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    if (!device.has(warpgroup_feature(p.precision))) return {};
    Parameter fill = fill_parameter(device, p);
    std::erase_if(fill.values, [](int64_t value) { return value > 3; });
    return {{"TILE_M", {64, 128, 192, 256}}, {"CONSUMERS", {1, 2, 3}}, {"STAGES", {3, 4, 5, 6, 8}}, fill};
  }

  [[nodiscard]] bool promising(const Device& /*device*/, const Problem& p, const Config& config) const override {
    const WarpgroupShape s(config, p);
    if (!s.valid()) return false;
    const TileShape tile = s.tile();
    return (tile.m == 64 || tile.m < 2 * p[kM]) && (tile.n == 64 || tile.n < 2 * p[kN]) &&
           routine().flops(p) >= kLeastFlops;
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    return configured(device, p, {{256, 2, 4}, {128, 3, 4}, {128, 2, 5}, {128, 1, 4}, {64, 1, 6}});
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    return configured(device, p, {{192, 2, 4}, {256, 2, 3}, {128, 2, 6}, {64, 2, 4}, {128, 1, 8}, {256, 1, 4}});
  }

 private:
  [[nodiscard]] std::vector<Config> configured(const Device& device, const Problem& p,
                                               std::initializer_list<std::array<int64_t, 3>> shapes) const {
    if (!device.has(warpgroup_feature(p.precision))) return {};
    std::vector<Config> configs;
    for (const auto& [tile_m, consumers, stages] : shapes) {
      const Config config{"warpgroup", {{"TILE_M", tile_m}, {"CONSUMERS", consumers}, {"STAGES", stages}, {"FILL", 1}}};
      if (promising(device, p, config)) configs.push_back(config);
    }
    return configs;
  }
};

}  // namespace

const Solver& warpgroup_solver() {
  static const Warpgroup solver;
  return solver;
}

}  // namespace hone::kernels::gemm
