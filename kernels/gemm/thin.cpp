// Describes thin.cl.
#include <bit>
#include "core/traits.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

// With a longer short side, reuse through local memory pays.
constexpr int64_t kLongestShortSide = 16;

int64_t short_side(const Problem& p) { return std::min(p[kM], p[kN]); }
int64_t widest_run(const Problem& p) { return static_cast<int64_t>(16 / element_bytes(p.precision)); }

// The runs in flight take four registers each.
int64_t lines_for(const Device& device, const Problem& p) {
  return Traits(device).registers > 128 || element_bytes(p.precision) == 4 ? 4 : 2;
}

struct ThinShape {
  int64_t group_size, lanes, lines, columns, run;
  bool swapped;
  Factor wide, slim;

  ThinShape(const Config& config, const Problem& p)
      : group_size(config["GROUP_SIZE"]),
        lanes(config["LANES"]),
        lines(config["LINES"]),
        columns(config["COLUMNS"]),
        run(widest_run(p)),
        swapped(p[kN] > p[kM]),
        wide(swapped ? factor_b(p) : factor_a(p)),
        slim(swapped ? factor_a(p) : factor_b(p)) {
    if (!wide.aligned(run) || (wide.along_k && slim.along_k && !slim.aligned(run))) run = 1;
  }

  [[nodiscard]] bool valid() const {
    return power_of_two_up_to(group_size, 1024) && power_of_two_up_to(lanes, group_size) &&
           power_of_two_up_to(lines, 16) && within(columns, 1, kLongestShortSide);
  }

  [[nodiscard]] int64_t group_k() const { return wide.along_k ? lanes : group_size / lanes; }
  [[nodiscard]] int64_t item_rows() const { return wide.along_k ? lines : run; }
  [[nodiscard]] int64_t tile() const { return group_size / group_k() * item_rows(); }
  [[nodiscard]] int64_t depth() const { return group_k() * (wide.along_k ? run : lines); }
};

class Thin final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "thin"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const ThinShape s(config, p);
    if (!s.valid() || short_side(p) > kLongestShortSide || p[kGathered] != kNeither) return std::nullopt;
    const auto number_bytes = static_cast<int64_t>(element_bytes(sum_precision(p.precision)));
    if (s.group_k() * (s.columns * s.tile() + 1) * number_bytes + 32 > device.local_bytes) return std::nullopt;
    const Settings macros = {{"GROUP_SIZE", s.group_size},
                             {"LANES", s.lanes},
                             {"LINES", s.lines},
                             {"COLUMNS", s.columns},
                             {"RUN", s.run},
                             {"WIDE_RUN_BYTES", s.run * s.wide.element_bytes},
                             {"SLIM_RUN_BYTES", s.run * s.slim.element_bytes},
                             {"SWAPPED", s.swapped}};
    ProgramSource program = tile_program(p, {sources::gemm_last_slice, sources::gemm_thin}, macros);
    // Each multiply-add needs a share of a load from the slim operand.
    const double pace = 64.0 * static_cast<double>(s.item_rows()) / static_cast<double>(s.item_rows() + 2);
    const TileShape tile{s.swapped ? s.columns : s.tile(),
                         s.swapped ? s.tile() : s.columns,
                         s.depth(),
                         pace,
                         s.run > 1 ? 40.0 : 30.0,
                         500};
    return schedule_tiles(device, p, config, {std::move(program), "gemm_thin", s.group_size, tile});
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    if (device.is_cpu() || short_side(p) > kLongestShortSide) return {};
    return {{"GROUP_SIZE", {64, 128, 256, 512}},
            {"LANES", {4, 8, 16, 32, 64, 128, 256}},
            {"LINES", {1, 2, 4, 8}},
            {"COLUMNS", up_to(2 * short_side(p) - 1, {1, 2, 4, 8, 16})},
            fill_parameter(device, p)};
  }

  [[nodiscard]] bool promising(const Device& /*device*/, const Problem& p, const Config& config) const override {
    const ThinShape s(config, p);
    return s.valid() && s.columns < 2 * short_side(p) && 2 * s.columns >= short_side(p) &&
           s.columns * s.item_rows() <= 64 && s.columns * s.lines <= 64;
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    if (device.is_cpu() || short_side(p) > 4) return {};
    return {{"thin",
             {{"GROUP_SIZE", 128},
              {"LANES", 32},
              {"LINES", lines_for(device, p)},
              {"COLUMNS", short_side(p) == 3 ? 4 : short_side(p)},
              {"FILL", 8}}}};
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    std::vector<Config> configs;
    const auto columns = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(short_side(p))));
    for (const int64_t lanes : {8, 32, 128}) {
      const Config config{
          "thin",
          {{"GROUP_SIZE", 256}, {"LANES", lanes}, {"LINES", columns > 4 ? 2 : 4}, {"COLUMNS", columns}, {"FILL", 4}}};
      if (!parameters(device, p).empty()) configs.push_back(config);
    }
    return configs;
  }
};

}  // namespace

const Solver& thin_solver() {
  static const Thin solver;
  return solver;
}

}  // namespace hone::kernels::gemm
