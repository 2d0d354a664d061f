// Describes blocked.cl.
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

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
    ProgramSource program = tile_program(p, {sources::gemm_blocked}, macros);
    return schedule_tiles(device, p, config,
                          {std::move(program), "gemm_blocked", 1, {s.tile_m(), s.tile_n(), s.depth, kMultiplyAdds}});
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
    // 256-bit vectors and 12 registers of sums suit most processors.
    std::vector<Config> configs;
    for (const int64_t block : {256, 128, 64, 32}) {
      const Config config{"blocked",
                          {{"WIDTH", needs_fp64(p.precision) ? 4 : 8},
                           {"VECTORS", is_complex(p.precision) ? 1 : 2},
                           {"COLUMNS", p[kN] < 6 ? 4 : 6},
                           {"BLOCK_M", block},
                           {"BLOCK_N", block},
                           {"DEPTH", std::min<int64_t>(block, 128)},
                           {"FILL", 0}}};
      const bool fills = ceil_div(p[kM], block) * ceil_div(p[kN], block) >=
                         ceil_div(2 * device.compute_units, std::max<int64_t>(p[kBatch], 1));
      if ((fills || block <= 64) && schedule(device, p, config)) configs.push_back(config);
    }
    return configs;
  }

 private:
  static constexpr double kMultiplyAdds = 16;
  // Each of the three arrays may be aligned to 128 bytes.
  static constexpr int64_t kAlignmentBytes = 384;
};

}  // namespace

const Solver& blocked_solver() {
  static const Blocked solver;
  return solver;
}

}  // namespace hone::kernels::gemm
