// Describes matrix.cl.
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

bool has_matrix_instructions(const Device& device, Precision precision) {
  return device.has(matrix_feature(precision)) && device.has(kAsyncCopy);
}

struct MatrixShape {
  int64_t warps_m, warps_n, warp_m, warp_n, depth, stages, registers;
  int64_t stored_bytes, number_bytes;

  MatrixShape(const Config& config, Precision precision)
      : warps_m(config["WARPS_M"]),
        warps_n(config["WARPS_N"]),
        warp_m(config["WARP_M"]),
        warp_n(config["WARP_N"]),
        depth(config["DEPTH"]),
        stages(config["STAGES"]),
        registers(config["REGISTERS"]),
        stored_bytes(static_cast<int64_t>(element_bytes(precision))),
        number_bytes(static_cast<int64_t>(element_bytes(sum_precision(precision)))) {}

  [[nodiscard]] bool valid(const Device& device) const {
    const auto blocks = [](int64_t extent) { return extent >= 16 && power_of_two_up_to(extent, 128); };
    return power_of_two_up_to(warps_m, 8) && power_of_two_up_to(warps_n, 8) && blocks(warp_m) && blocks(warp_n) &&
           power_of_two_up_to(depth, 256) && depth >= least_depth() && within(stages, 2, 8) &&
           std::max({tile_m(), tile_n(), depth}) / run() <= group_size() &&
           local_bytes() <= usable_local_bytes(device) &&
           (registers == 0 || (within(registers, 32, 255) && device.has(kRegisterLimit)));
  }

  /// Two steps of the 16-bit instruction, or the 128 bytes that the swizzle of wider elements spans.
  [[nodiscard]] int64_t least_depth() const { return stored_bytes == 2 ? 32 : 128 / stored_bytes; }
  [[nodiscard]] int64_t run() const { return 16 / stored_bytes; }
  [[nodiscard]] int64_t group_size() const { return 32 * warps_m * warps_n; }
  [[nodiscard]] int64_t tile_m() const { return warps_m * warp_m; }
  [[nodiscard]] int64_t tile_n() const { return warps_n * warp_n; }
  [[nodiscard]] TileShape tile(bool aligned) const {
    const auto products = static_cast<double>(warp_m * warp_n);
    const bool is_short = stored_bytes == 2;
    const double pace =
        (is_short ? 1900 : 140) * products / (products + (is_short ? 16 : 4) * static_cast<double>(warp_m + warp_n));
    if (aligned) return {tile_m(), tile_n(), depth, pace, 48, 250};
    return is_short ? TileShape{tile_m(), tile_n(), depth, pace / 2, 12, 1000}
                    : TileShape{tile_m(), tile_n(), depth, 0.97 * pace, 40, 250};
  }
  [[nodiscard]] int64_t local_bytes() const {
    return std::max(stages * (tile_m() + tile_n()) * depth * stored_bytes,
                    warps_m * warps_n * 16 * (warp_m + 8) * number_bytes);
  }
};

class Matrix final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "matrix"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const MatrixShape s(config, p.precision);
    if (!has_matrix_instructions(device, p.precision) || !s.valid(device) || p[kK] == 0) return std::nullopt;
    if (factor_a(p).aligned(s.run()) && factor_b(p).aligned(s.run())) return scheduled(device, p, config, true);
    if (p[kGathered] != kNeither) return scheduled(device, p, config, true);
    // Unaligned operands are read where they lie, unless an aligned copy pays.
    return quicker(p, scheduled(device, p, config, false), scheduled(device, p, config, true));
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    if (!has_matrix_instructions(device, p.precision)) return {};
    const int64_t least = MatrixShape({}, p.precision).least_depth();
    return {{"WARPS_M", up_to(p[kM] / 8, {1, 2, 4, 8})},
            {"WARPS_N", up_to(p[kN] / 8, {1, 2, 4, 8})},
            {"WARP_M", up_to(2 * p[kM] - 1, {16, 32, 64})},
            {"WARP_N", up_to(2 * p[kN] - 1, {16, 32, 64})},
            {"DEPTH", up_to(2 * p[kK] - 1, {least, 2 * least, 4 * least})},
            {"STAGES", {2, 3, 4, 5, 6}},
            {"REGISTERS", up_to(device.has(kRegisterLimit) ? 128 : 0, {0, 128})},
            fill_parameter(device, p)};
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p, const Config& config) const override {
    const MatrixShape s(config, p.precision);
    if (!s.valid(device)) return false;
    const int64_t sum_registers = s.warp_m * s.warp_n * s.number_bytes / 128;
    const int64_t needed = sum_registers + (s.warp_m + s.warp_n) / (is_complex(p.precision) ? 1 : 2) + 16;
    const int64_t copies = (s.tile_m() + s.tile_n()) * s.depth / s.run() / s.group_size();
    return sum_registers <= 128 && s.group_size() <= 512 && needed * s.group_size() <= 65536 && copies <= 16 &&
           (s.registers == 0 || (sum_registers == 64 && s.group_size() >= 256)) &&
           tile_suits(device, p, s.tile_m(), s.tile_n());
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    if (!has_matrix_instructions(device, p.precision)) return {};
    return configured(device, p,
                      {{4, 2, 64, 64},
                       {2, 2, 64, 64},
                       {2, 4, 64, 32},
                       {2, 2, 64, 32},
                       {4, 2, 32, 32},
                       {2, 2, 32, 32},
                       {4, 1, 32, 16},
                       {1, 4, 16, 32},
                       {2, 2, 16, 16},
                       {1, 1, 16, 16}});
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    return configured(device, p,
                      {{2, 4, 32, 32},
                       {2, 2, 32, 64},
                       {4, 1, 32, 32},
                       {1, 4, 32, 32},
                       {2, 2, 32, 16},
                       {4, 1, 16, 16},
                       {1, 4, 16, 16},
                       {2, 1, 16, 16}});
  }

 private:
  struct Guess {
    int64_t warps_m, warps_n, warp_m, warp_n;
  };

  [[nodiscard]] std::vector<Config> configured(const Device& device, const Problem& p,
                                               std::initializer_list<Guess> guesses) const {
    if (!has_matrix_instructions(device, p.precision)) return {};
    std::vector<Config> configs;
    for (const Guess g : guesses) {
      Config config{"matrix",
                    {{"WARPS_M", g.warps_m},
                     {"WARPS_N", g.warps_n},
                     {"WARP_M", g.warp_m},
                     {"WARP_N", g.warp_n},
                     {"DEPTH", needs_fp64(p.precision) ? 16 : 64},
                     {"STAGES", 3},
                     {"REGISTERS", 0},
                     {"FILL", g.warp_m * g.warp_n * g.warps_m * g.warps_n >= int64_t{128} * 128 ? 1
                              : g.warp_m * g.warp_n >= 1024                                     ? 2
                                                                                                : 4}}};
      // Most GPUs grant 48 KB, where a large tile with shallow panels still beats a small one.
      const auto fits = [&] { return MatrixShape(config, p.precision).local_bytes() <= usable_local_bytes(device); };
      if (!fits()) config.parameters.set("DEPTH", MatrixShape(config, p.precision).least_depth());
      if (!fits()) config.parameters.set("STAGES", 2);
      if (promising(device, p, config)) configs.push_back(std::move(config));
    }
    return configs;
  }

  static std::optional<Schedule> scheduled(const Device& device, const Problem& p, const Config& config, bool aligned) {
    using namespace sources;
    const MatrixShape s(config, p.precision);
    const Settings macros = {{"WARPS_M", s.warps_m},
                             {"WARPS_N", s.warps_n},
                             {"WARP_M", s.warp_m},
                             {"WARP_N", s.warp_n},
                             {"DEPTH", s.depth},
                             {"STAGES", s.stages},
                             {"LOCAL_BYTES", s.local_bytes()},
                             {"ALIGNED", aligned}};
    ProgramSource program =
        tile_program(p, {common_async_copy, common_matrix, gemm_last_slice, gemm_matrix_panel, gemm_matrix}, macros);
    if (s.registers != 0) program.options += register_limit_option(s.registers);
    const Copies copies = aligned ? copies_for_runs(p, s.run(), s.run()) : Copies{};
    return schedule_tiles(device, p, config,
                          {std::move(program), "gemm_matrix", s.group_size(), s.tile(aligned), copies});
  }
};

}  // namespace

const Solver& matrix_solver() {
  static const Matrix solver;
  return solver;
}

}  // namespace hone::kernels::gemm
