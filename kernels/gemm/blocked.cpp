// Describes blocked.cl.
#include "core/traits.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

// What a core packs in a cycle.
constexpr double kPackedBytes = 6;
// With this many blocks for each core, one more or less hardly counts.
constexpr double kManyWaves = 32;

struct BlockedShape {
  int64_t width, vectors, columns, block_m, block_n, depth;

  explicit BlockedShape(const Config& config)
      : width(config["WIDTH"]),
        vectors(config["VECTORS"]),
        columns(config["COLUMNS"]),
        block_m(config["BLOCK_M"]),
        block_n(config["BLOCK_N"]),
        depth(config["DEPTH"]) {}

  [[nodiscard]] bool valid() const {
    return width > 1 && power_of_two_up_to(width, 16) && within(vectors, 1, 8) && within(columns, 1, 16) &&
           within(block_m, 1, 4096) && within(block_n, 1, 4096) && within(depth, 1, 4096);
  }

  // The largest block is rounded up to whole register tiles.
  [[nodiscard]] int64_t tile_m() const { return round_up(block_m, width * vectors); }
  [[nodiscard]] int64_t tile_n() const { return round_up(block_n, columns); }
  /// Equal blocks, with this many more along m and n than are needed. A core that got only the thin ones at the edge
  /// would soon be idle.
  [[nodiscard]] TileShape block(const Device& device, const Problem& p, int64_t more_m, int64_t more_n) const {
    const auto side = [](int64_t size, int64_t longest, int64_t more, int64_t unit) {
      size = std::max<int64_t>(size, 1);
      return round_up(ceil_div(size, ceil_div(size, longest) + more), unit);
    };
    // A short last panel costs only its depth.
    const int64_t k = std::max<int64_t>(p[kK], 1);
    const double share = static_cast<double>(k) / static_cast<double>(round_up(k, depth));
    const auto lanes = static_cast<double>(std::min(width, vector_width(device, p.precision)));
    return {side(p[kM], tile_m(), more_m, width * vectors), side(p[kN], tile_n(), more_n, columns), depth,
            2 * lanes / share, kPackedBytes};
  }
};

// Smaller blocks pack more, but may give each core as many.
TileShape quickest_block(const Device& device, const Problem& p, const BlockedShape& s, int64_t fill) {
  TileShape best = s.block(device, p, 0, 0);
  const int64_t cores = Traits(device).cores;
  const double blocks =
      static_cast<double>(ceil_div(p[kM], best.m) * ceil_div(p[kN], best.n)) * static_cast<double>(p[kBatch]);
  if (blocks == 0 || blocks >= kManyWaves * static_cast<double>(cores)) return best;
  double least = divide(device, p, best, fill).cycles;
  for (int64_t more_m = 0; more_m < cores; more_m += more_m / 2 + 1) {
    for (int64_t more_n = 0; more_n < cores && (more_m + 1) * (more_n + 1) <= 2 * cores; more_n += more_n / 2 + 1) {
      const TileShape block = s.block(device, p, more_m, more_n);
      if (const double cycles = divide(device, p, block, 0).cycles; cycles < least) {
        best = block;
        least = cycles;
      }
    }
  }
  return best;
}

class Blocked final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "blocked"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const BlockedShape s(config);
    // On a GPU, groups of one work-item would be slow enough to trip the watchdog.
    if (!s.valid() || device.identity.type == "gpu") return std::nullopt;
    if (factor_a(p).gathered && factor_a(p).along_k) return std::nullopt;
    const int64_t numbers = (s.tile_m() + s.columns) * s.depth + s.tile_m() * s.tile_n();
    const auto number_bytes = static_cast<int64_t>(element_bytes(sum_precision(p.precision)));
    if (numbers * number_bytes + kAlignmentBytes > device.local_bytes) return std::nullopt;

    const Settings macros = {{"WIDTH", s.width},
                             {"VECTORS", s.vectors},
                             {"COLUMNS", s.columns},
                             {"ROW_TILES", s.tile_m() / (s.width * s.vectors)},
                             {"COLUMN_TILES", s.tile_n() / s.columns},
                             {"DEPTH", s.depth}};
    ProgramSource program = tile_program(p, {sources::common_wide, sources::gemm_blocked}, macros);
    const TileShape block = quickest_block(device, p, s, std::clamp<int64_t>(config["FILL"], 0, 2));
    auto schedule = schedule_tiles(device, p, config, {std::move(program), "gemm_blocked", 1, block});
    if (!schedule) return std::nullopt;
    Launch& launch = main_launch(*schedule);
    launch.arguments.insert(launch.arguments.end(), {Argument::int32(block.m), Argument::int32(block.n)});
    launch.detail = concat("blocks of ", block.m, 'x', block.n, launch.detail.empty() ? "" : "; ", launch.detail);
    return schedule;
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    if (guesses(device, p).empty()) return {};
    return {{"WIDTH", needs_fp64(p.precision) ? std::vector<int64_t>{2, 4, 8} : std::vector<int64_t>{4, 8, 16}},
            {"VECTORS", {1, 2, 3, 4}},
            {"COLUMNS", up_to(std::max<int64_t>(p[kN], 4), {1, 2, 3, 4, 5, 6, 8, 12})},
            {"BLOCK_M", {32, 64, 128, 256, 512}},
            {"BLOCK_N", {32, 64, 128, 256, 512}},
            {"DEPTH", {16, 32, 64, 128, 256}},
            fill_parameter(device, p)};
  }

  [[nodiscard]] bool promising(const Device& /*device*/, const Problem& p, const Config& config) const override {
    const BlockedShape s(config);
    if (!s.valid()) return false;
    // Enough independent sums to hide the latency of a multiply-add, and no more than 32 registers hold.
    const int64_t sums = s.vectors * s.columns * (is_complex(p.precision) ? 2 : 1);
    const int64_t fewest = std::min({int64_t{8}, 2 * p[kN], ceil_div(p[kM], 4) * p[kN]});
    return within(sums, fewest, 28) && s.width * s.vectors <= std::max<int64_t>(2 * p[kM], 8);
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    if (!device.is_cpu()) return {};
    // 512-bit vectors come with 32 registers, and most others with 16.
    const int64_t width = vector_width(device, p.precision);
    const int64_t vectors =
        (device.vector_bytes >= 64 && p[kM] > 2 * width ? 4 : 2) / (is_complex(p.precision) ? 2 : 1);
    // The smaller ones are for a device with little local memory.
    for (const int64_t block : {256, 128, 64, 32}) {
      const Config config{"blocked",
                          {{"WIDTH", width},
                           {"VECTORS", vectors},
                           {"COLUMNS", 6},
                           {"BLOCK_M", block},
                           {"BLOCK_N", block},
                           {"DEPTH", std::min<int64_t>(block, 128)},
                           {"FILL", 1}}};
      if (schedule(device, p, config)) return {config};
    }
    return {};
  }

 private:
  // Each of the three arrays may be aligned to 128 bytes.
  static constexpr int64_t kAlignmentBytes = 384;
};

}  // namespace

const Solver& blocked_solver() {
  static const Blocked solver;
  return solver;
}

}  // namespace hone::kernels::gemm
