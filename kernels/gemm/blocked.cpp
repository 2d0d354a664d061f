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

  // A block is rounded up to whole register tiles.
  [[nodiscard]] int64_t tile_m() const { return round_up(block_m, width * vectors); }
  [[nodiscard]] int64_t tile_n() const { return round_up(block_n, columns); }
  /// Only the register tiles that reach into C are computed, and a short last panel costs only its depth.
  [[nodiscard]] TileShape tile(const Device& device, const Problem& p) const {
    const auto used = [](int64_t size, int64_t block, int64_t unit) {
      return static_cast<double>(round_up(size, unit)) / static_cast<double>(round_up(size, block));
    };
    const double share = used(p[kM], tile_m(), width * vectors) * used(p[kN], tile_n(), columns) *
                         used(std::max<int64_t>(p[kK], 1), depth, 1);
    const auto lanes = static_cast<double>(std::min(width, vector_width(device, p.precision)));
    return {tile_m(), tile_n(), depth, 2 * lanes / share, kPackedBytes};
  }
};

class Blocked final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "blocked"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const BlockedShape s(config);
    // On a GPU, groups of one work-item would be slow enough to trip the watchdog.
    if (!s.valid() || device.identity.type == "gpu") return std::nullopt;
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
    return schedule_tiles(device, p, config, {std::move(program), "gemm_blocked", 1, s.tile(device, p)});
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
    std::vector<Config> configs;
    for (const int64_t block : {256, 128, 64, 32}) {
      const Config config{"blocked",
                          {{"WIDTH", width},
                           {"VECTORS", vectors},
                           {"COLUMNS", 6},
                           {"BLOCK_M", block},
                           {"BLOCK_N", block},
                           {"DEPTH", std::min<int64_t>(block, 128)},
                           {"FILL", 1}}};
      // Each block size is a compilation, so the smaller ones are only for a device that has no room for this one.
      const bool is_wanted = block == 256 || block == 64 || configs.empty();
      if (is_wanted && schedule(device, p, config)) configs.push_back(config);
    }
    return configs;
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
