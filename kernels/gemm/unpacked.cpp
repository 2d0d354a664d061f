// Describes unpacked.cl.
#include <bit>

#include "core/traits.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

class Unpacked final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "unpacked"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const int64_t tile = config["TILE"];
    const int64_t columns = config["COLUMNS"];
    const int64_t width = vector_width(device, p.precision);
    if (!applies(device, p) || p[kGathered] != kNeither || !power_of_two_up_to(tile, 4096) || tile < 16 ||
        !within(columns, 1, kMostColumns) || !power_of_two_up_to(config["LINES"], 8) ||
        columns * (tile + kDepth) * static_cast<int64_t>(element_bytes(sum_precision(p.precision))) + 256 >
            device.local_bytes)
      return std::nullopt;
    const bool swapped = p[kN] > p[kM];
    const Settings macros = {{"WIDTH", width},           {"TILE", tile},    {"COLUMNS", columns},
                             {"LINES", config["LINES"]}, {"DEPTH", kDepth}, {"SWAPPED", swapped}};
    // Only the lines that reach into C are computed.
    const int64_t lines = std::max(p[kM], p[kN]);
    const double pace =
        static_cast<double>(width * round_up(lines, tile)) / static_cast<double>(std::max<int64_t>(lines, 1));
    return schedule_tiles(device, p, config,
                          {tile_program(p, {sources::common_wide, sources::gemm_unpacked}, macros),
                           "gemm_unpacked",
                           1,
                           {swapped ? columns : tile, swapped ? tile : columns, 16, pace, kStreamedBytes, 0}});
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    if (!applies(device, p)) return {};
    return {{"TILE", {64, 256, 1024, 4096}},
            {"COLUMNS", {columns_for(p)}},
            {"LINES", {2, 4, 8}},
            fill_parameter(device, p)};
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    if (!applies(device, p)) return {};
    // Across k, the tile is the length of each stream from memory.
    const bool along_k = (p[kN] > p[kM] ? factor_b(p) : factor_a(p)).along_k;
    return {{"unpacked",
             {{"TILE", along_k ? 64 : 1024},
              {"COLUMNS", columns_for(p)},
              {"LINES", along_k && columns_for(p) > 4 ? 2 : 4},
              {"FILL", 1}}}};
  }

 private:
  static constexpr int64_t kMostColumns = 8, kDepth = 1024;
  static constexpr double kStreamedBytes = 12;

  static bool applies(const Device& device, const Problem& p) {
    return device.is_cpu() && !is_complex(p.precision) && std::min(p[kM], p[kN]) <= 2 * kMostColumns;
  }
  static int64_t columns_for(const Problem& p) {
    return std::min(kMostColumns, static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::min(p[kM], p[kN])))));
  }
};

}  // namespace

const Solver& unpacked_solver() {
  static const Unpacked solver;
  return solver;
}

}  // namespace hone::kernels::gemm
