// Describes tiled.cl.
#include <bit>
#include <numeric>

#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

int64_t along_k_operands(const Problem& p) { return (factor_a(p).along_k ? 1 : 0) + (factor_b(p).along_k ? 1 : 0); }

struct TiledShape {
  int64_t group_m, group_n, item_m, item_n, depth, stages, async, vector, lanes_m, registers;
  int64_t stored_bytes, number_bytes;

  TiledShape(const Config& config, Precision precision)
      : group_m(config["GROUP_M"]),
        group_n(config["GROUP_N"]),
        item_m(config["ITEM_M"]),
        item_n(config["ITEM_N"]),
        depth(config["DEPTH"]),
        stages(config["STAGES"]),
        async(config["ASYNC"]),
        vector(config["VECTOR"]),
        lanes_m(config["LANES_M"]),
        registers(config["REGISTERS"]),
        stored_bytes(static_cast<int64_t>(element_bytes(precision))),
        number_bytes(static_cast<int64_t>(element_bytes(sum_precision(precision)))) {}

  [[nodiscard]] bool valid(const Device& device) const {
    const bool staging = async == 1 ? within(stages, 2, 8) && device.has(kAsyncCopy) && stored_bytes == number_bytes
                                    : async == 0 && within(stages, 1, 2);
    return staging && power_of_two_up_to(group_m, 256) && power_of_two_up_to(group_n, 256) && within(item_m, 1, 16) &&
           within(item_n, 1, 16) && power_of_two_up_to(depth, 128) && power_of_two_up_to(vector, 16 / number_bytes) &&
           power_of_two_up_to(lanes_m, group_m) &&
           (registers == 0 || (within(registers, 32, 255) && device.has(kRegisterLimit)));
  }

  [[nodiscard]] int64_t group_size() const { return group_m * group_n; }
  [[nodiscard]] int64_t tile_m() const { return group_m * item_m; }
  [[nodiscard]] int64_t tile_n() const { return group_n * item_n; }
  /// The 32-bit registers that a work-item's sums take.
  [[nodiscard]] int64_t sum_registers() const { return item_m * item_n * number_bytes / 4; }

  /// Larger register tiles read less local memory for each multiply-add.
  [[nodiscard]] TileShape tile(const Problem& p, bool aligned) const {
    const auto products = static_cast<double>(item_m * item_n);
    const double pace = 128 * products / (products + 1.5 * static_cast<double>(item_m + item_n) + 4);
    // Each operand that is copied an element at a time costs instructions and cache bandwidth.
    const double slow_copies = !aligned ? 2 : static_cast<double>(async * along_k_operands(p));
    return {tile_m(),
            tile_n(),
            depth,
            pace * (1 - 0.045 * slow_copies),
            52 / (1 + slow_copies / 2),
            async == 1 ? 300.0 : 550.0};
  }

  /// Padding keeps vectors aligned, and moves each row of a transposed panel to other banks.
  [[nodiscard]] int64_t pitch(const Factor& factor, int64_t tile) const {
    if (!factor.along_k) return tile;
    const int64_t unit = 16 / number_bytes;
    return tile < unit ? tile : round_up(tile, 2 * unit) + unit;
  }

  /// The widest run that the configuration can copy, if the operand is aligned.
  [[nodiscard]] int64_t run(const Factor& factor, int64_t tile) const {
    if (factor.along_k) return async == 1 ? 1 : std::min(vector, depth);
    return factor.gathered ? 1 : std::gcd(vector, tile);
  }
};

class Tiled final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "tiled"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const TiledShape s(config, p.precision);
    if (!s.valid(device)) return std::nullopt;
    const Factor a = factor_a(p);
    const Factor b = factor_b(p);
    const int64_t a_pitch = s.pitch(a, s.tile_m());
    const int64_t b_pitch = s.pitch(b, s.tile_n());
    if (s.stages * s.depth * (a_pitch + b_pitch) * s.number_bytes + 32 > usable_local_bytes(device))
      return std::nullopt;

    // Both operands fall back to single elements together, so a configuration is at most two programs.
    const bool aligned = a.aligned(s.run(a, s.tile_m())) && b.aligned(s.run(b, s.tile_n()));
    // Or they are first copied to aligned memory, if that pays.
    if (aligned) return scheduled(device, p, config, true);
    return quicker(p, scheduled(device, p, config, false), scheduled(device, p, config, true));
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    if (device.is_cpu() && !blocked_solver().guesses(device, p).empty()) return {};
    // Matrix instructions win wherever a device has them.
    if (!matrix_solver().parameters(device, p).empty()) return {};
    const int64_t widest = widest_vector(p);
    const bool async = can_copy_async(device, p);

    return {{"GROUP_M", up_to(std::max<int64_t>(2 * p[kM] - 1, 16), {1, 2, 4, 8, 16, 32, 64})},
            {"GROUP_N", up_to(std::max<int64_t>(2 * p[kN] - 1, 8), {1, 2, 4, 8, 16, 32})},
            {"ITEM_M", up_to(2 * p[kM] - 1, {1, 2, 4, 8, 12, 16})},
            {"ITEM_N", up_to(2 * p[kN] - 1, {1, 2, 4, 6, 8, 12, 16})},
            {"DEPTH", up_to(std::max<int64_t>(2 * p[kK] - 1, 8), {4, 8, 16, 32, 64})},
            {"STAGES", up_to(async ? 4 : 2, {1, 2, 3, 4})},
            {"ASYNC", up_to(async ? 1 : 0, {0, 1})},
            {"VECTOR", device.has(kAsyncCopy) ? std::vector{widest} : up_to(widest, {1, 2, 4})},
            {"LANES_M", {1, 2, 4, 8, 16, 32}},
            {"REGISTERS", up_to(device.has(kRegisterLimit) ? 255 : 0, {0, 128, 168, 255})},
            fill_parameter(device, p)};
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p, const Config& config) const override {
    const TiledShape s(config, p.precision);
    if (!s.valid(device)) return false;
    // A device that allows only tiny groups or tiles has to make do with them.
    if (device.max_group_size < 64 || device.local_bytes < 8192) return s.sum_registers() <= 64 && s.depth <= 16;
    const int64_t copies = (s.tile_m() + s.tile_n()) * s.depth / s.group_size();
    const int64_t needed = s.sum_registers() + (s.item_m + s.item_n + (s.async == 1 ? 0 : copies)) * s.number_bytes / 4;
    const bool limit_matters = s.registers == 0 || (needed + 16 <= s.registers && needed * 5 >= s.registers * 2);
    const Traits traits(device);
    const bool wavefront_is_compact = s.lanes_m >= std::min<int64_t>(4, s.group_m) &&
                                      s.lanes_m * s.group_n >= std::min<int64_t>(traits.simd_width, 32);
    return within(s.group_size(), std::max<int64_t>(traits.simd_width, 32), 512) &&
           s.sum_registers() <= (traits.registers + 1) / 2 && needed <= traits.registers * 13 / 16 + 1 &&
           std::max(needed + 16, s.registers) * s.group_size() <= 65536 && limit_matters && wavefront_is_compact &&
           copies <= 64 && s.sum_registers() * s.depth <= 2048 && tile_suits(device, p, s.tile_m(), s.tile_n());
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    std::vector<Config> configs;
    const Traits traits(device);
    // Staging in local memory that is only global memory costs what no estimate sees.
    const bool is_served = device.is_cpu() || (p[kK] > 0 && !direct_solver().guesses(device, p).empty());
    // Half as many sums as a search would try leave every compiler room.
    for (const Guess& guess : kGuesses) {
      Config config = configured(device, p, guess, prefers_async(device, p));
      const TiledShape s(config, p.precision);
      if (s.sum_registers() <= (traits.registers + 1) / 4 &&
          (traits.fast_local_memory || s.tile_m() * s.tile_n() <= 1024) && !is_served &&
          (promising(device, p, config) || &guess == &kGuesses.back()))
        configs.push_back(std::move(config));
    }
    configs.push_back({"tiled",
                       {{"GROUP_M", 1},
                        {"GROUP_N", 1},
                        {"ITEM_M", 2},
                        {"ITEM_N", 2},
                        {"DEPTH", 4},
                        {"STAGES", 1},
                        {"ASYNC", 0},
                        {"VECTOR", 1},
                        {"LANES_M", 1},
                        {"REGISTERS", 0},
                        {"FILL", 0}}});
    return configs;
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    std::vector<Config> configs;
    const auto add = [&](const Guess& guess, bool async) {
      Config config = configured(device, p, guess, async);
      if (TiledShape(config, p.precision).sum_registers() > 64 && device.has(kRegisterLimit))
        config.parameters.set("REGISTERS", 255);
      if (promising(device, p, config)) configs.push_back(std::move(config));
    };
    for (const Guess& guess : kSuggestions) {
      add(guess, prefers_async(device, p));
      if (prefers_async(device, p) && along_k_operands(p) > 0) add(guess, false);
    }
    return configs;
  }

 private:
  struct Guess {
    int64_t group_m, group_n, item_m, item_n, depth;
  };
  static constexpr std::array<Guess, 13> kGuesses = {{{16, 16, 8, 8, 16},
                                                      {16, 8, 8, 8, 16},
                                                      {8, 16, 8, 4, 16},
                                                      {32, 4, 4, 8, 16},
                                                      {4, 32, 8, 4, 16},
                                                      {16, 16, 4, 4, 16},
                                                      {8, 8, 4, 4, 16},
                                                      {32, 4, 4, 4, 32},
                                                      {4, 32, 4, 4, 32},
                                                      {32, 4, 2, 4, 32},
                                                      {4, 32, 4, 2, 32},
                                                      {16, 16, 2, 2, 32},
                                                      {8, 8, 2, 2, 16}}};
  static constexpr std::array<Guess, 12> kSuggestions = {{{16, 16, 16, 8, 8},
                                                          {16, 16, 16, 8, 16},
                                                          {16, 8, 8, 16, 16},
                                                          {16, 16, 8, 8, 8},
                                                          {16, 8, 8, 8, 8},
                                                          {8, 16, 8, 8, 16},
                                                          {16, 8, 8, 12, 16},
                                                          {8, 16, 12, 8, 16},
                                                          {8, 8, 8, 8, 16},
                                                          {32, 4, 4, 12, 16},
                                                          {4, 32, 12, 4, 16},
                                                          {32, 2, 2, 4, 32}}};

  static std::optional<Schedule> scheduled(const Device& device, const Problem& p, const Config& config, bool aligned) {
    const TiledShape s(config, p.precision);
    const Factor a = factor_a(p);
    const Factor b = factor_b(p);
    const int64_t a_run = aligned ? s.run(a, s.tile_m()) : 1;
    const int64_t b_run = aligned ? s.run(b, s.tile_n()) : 1;
    const Copies copies = copies_for_runs(p, a_run, b_run, s.async == 0);
    const auto c_bytes = static_cast<int64_t>(element_bytes(operand_precision(p, kTypeC)));
    const int64_t vector_m = std::gcd(s.vector, s.item_m);
    const int64_t vector_n = std::gcd(s.vector, s.item_n);

    const Settings macros = {{"GROUP_M", s.group_m},
                             {"GROUP_N", s.group_n},
                             {"ITEM_M", s.item_m},
                             {"ITEM_N", s.item_n},
                             {"DEPTH", s.depth},
                             {"STAGES", s.stages},
                             {"ASYNC", s.async},
                             {"LANES_M", s.lanes_m},
                             {"A_PITCH", s.pitch(a, s.tile_m())},
                             {"B_PITCH", s.pitch(b, s.tile_n())},
                             {"A_RUN", a_run},
                             {"B_RUN", b_run},
                             {"A_RUN_BYTES", a_run * (copies[0] ? s.stored_bytes : a.element_bytes)},
                             {"B_RUN_BYTES", b_run * (copies[1] ? s.stored_bytes : b.element_bytes)},
                             {"C_RUN_BYTES", vector_m * c_bytes},
                             {"VECTOR_M", vector_m},
                             {"VECTOR_N", vector_n},
                             {"VECTOR_M_BYTES", vector_m * s.number_bytes},
                             {"VECTOR_N_BYTES", vector_n * s.number_bytes}};
    using namespace sources;
    ProgramSource program = tile_program(p, {gemm_last_slice, gemm_tiled_panel, gemm_tiled}, macros);
    if (s.async == 1) program.parts.insert(program.parts.begin() + 1, common_async_copy);
    if (s.registers != 0) program.options += register_limit_option(s.registers);
    return schedule_tiles(device, p, config,
                          {std::move(program), "gemm_tiled", s.group_size(), s.tile(p, aligned), copies});
  }

  static Config configured(const Device& device, const Problem& p, const Guess& g, bool async) {
    // Wider elements take more registers on their way into local memory.
    int64_t depth = async ? std::max<int64_t>(g.depth, 16) : std::max<int64_t>(8, g.depth * widest_vector(p) / 4);
    // Two padded stages have to fit.
    const int64_t line_bytes = 2 * (g.group_m * g.item_m + g.group_n * g.item_n + 8) * 16 / widest_vector(p);
    const bool is_cramped = depth * line_bytes >= usable_local_bytes(device);
    // AMD's compiler keeps an address for each unaligned load, and would spill those of a deeper panel.
    const bool spills_on_amd = device.identity.vendor == "AMD" && g.item_m * g.item_n >= 64 && depth > 8;
    // A narrow tile has few work-items to hold its next panels, and Intel's have few registers.
    const bool spills_on_intel = device.identity.vendor == "Intel" && g.group_m != g.group_n && g.depth > 16;
    if (is_cramped || spills_on_amd || spills_on_intel) depth /= 2;
    // A convolution's windows take registers too.
    if (device.identity.vendor == "Intel" && p[kGathered] != kNeither) depth = std::min(depth, 2 * widest_vector(p));
    return {"tiled",
            {{"GROUP_M", g.group_m},
             {"GROUP_N", g.group_n},
             {"ITEM_M", g.item_m},
             {"ITEM_N", g.item_n},
             {"DEPTH", depth},
             {"STAGES", async ? 3 : 2},
             {"ASYNC", async},
             {"VECTOR", widest_vector(p)},
             {"LANES_M", std::min(g.group_m, std::max<int64_t>(8, 32 / g.group_n))},
             {"REGISTERS", 0},
             {"FILL", g.item_m * g.item_n >= 64 ? 2 : 4}}};
  }

  static int64_t widest_vector(const Problem& p) {
    return static_cast<int64_t>(16 / element_bytes(sum_precision(p.precision)));
  }

  // An asynchronous copy cannot transpose a run, so it takes an operand along k an element at a time.
  static bool prefers_async(const Device& device, const Problem& p) {
    return can_copy_async(device, p) && (along_k_operands(p) < 2 || widest_vector(p) == 1);
  }
  // Nor can it convert.
  static bool can_copy_async(const Device& device, const Problem& p) {
    return device.has(kAsyncCopy) && sum_precision(p.precision) == p.precision;
  }
};

}  // namespace

const Solver& tiled_solver() {
  static const Tiled solver;
  return solver;
}

}  // namespace hone::kernels::gemm
