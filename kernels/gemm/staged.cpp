// Describes staged.cl, once for each matrix instruction.
#include <deque>

#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/instructions/instructions.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

struct StagedShape {
  const Instruction& unit;
  int64_t waves_m, waves_n, wave_m, wave_n, depth, stages, stored_bytes;

  StagedShape(const Config& config, const Instruction& instruction)
      : unit(instruction),
        waves_m(config["WAVES_M"]),
        waves_n(config["WAVES_N"]),
        wave_m(config["WAVE_M"]),
        wave_n(config["WAVE_N"]),
        depth(config["DEPTH"]),
        stages(config["STAGES"]),
        stored_bytes(static_cast<int64_t>(element_bytes(unit.precision))) {}

  [[nodiscard]] bool valid(const Device& device) const {
    const auto blocks = [](int64_t extent, int64_t block) {
      return power_of_two_up_to(extent, 128) && extent >= block;
    };
    return power_of_two_up_to(waves_m, 16) && power_of_two_up_to(waves_n, 16) && blocks(wave_m, unit.right) &&
           blocks(wave_n, unit.left) && blocks(depth, std::max(unit.depth, run())) && within(stages, 1, 2) &&
           std::min(tile_m(), tile_n()) >= 2 * run() && local_elements() * stored_bytes <= usable_local_bytes(device);
  }
  [[nodiscard]] int64_t run() const { return 16 / stored_bytes; }
  [[nodiscard]] int64_t group_size() const { return unit.wave * waves_m * waves_n; }
  [[nodiscard]] int64_t tile_m() const { return waves_m * wave_m; }
  [[nodiscard]] int64_t tile_n() const { return waves_n * wave_n; }
  [[nodiscard]] int64_t local_elements() const { return stages * (tile_m() + tile_n()) * (depth + run()); }
  [[nodiscard]] int64_t sum_registers() const { return wave_m * wave_n / unit.wave * (stored_bytes == 8 ? 2 : 1); }
  [[nodiscard]] int64_t staging_registers() const {
    return (tile_m() + tile_n()) * depth * stored_bytes / 4 / group_size();
  }
  [[nodiscard]] TileShape tile() const {
    const auto products = static_cast<double>(wave_m * wave_n);
    return {
        tile_m(), tile_n(),
        depth,    (stored_bytes == 2 ? 1000 : 128) * products / (products + 16 * static_cast<double>(wave_m + wave_n)),
        40,       550};
  }
};

class Staged final : public Solver {
 public:
  explicit Staged(std::string_view name) : name_(name) {}

  [[nodiscard]] std::string_view name() const override { return name_; }

  // The library never runs these probes, so this asks for no feature. It meets such a configuration only among the
  // device's own results, as no other device's is used where parameters() is empty.
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const Instruction* unit = instruction(p.precision);
    if (unit == nullptr || unit->vendor != device.identity.vendor || p[kK] == 0) return std::nullopt;
    const StagedShape s(config, *unit);
    if (!s.valid(device)) return std::nullopt;
    const Settings macros = unit->with_shape({{"WAVES_M", s.waves_m},
                                              {"WAVES_N", s.waves_n},
                                              {"WAVE_M", s.wave_m},
                                              {"WAVE_N", s.wave_n},
                                              {"DEPTH", s.depth},
                                              {"STAGES", s.stages},
                                              {"LOCAL_ELEMENTS", s.local_elements()}});
    return schedule_tiles(
        device, p, config,
        {tile_program(p, {unit->layout, sources::instructions_fragments, sources::gemm_staged}, macros), "gemm_staged",
         s.group_size(), s.tile(), copies_for_runs(p, s.run(), s.run())});
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    const Instruction* unit = instruction(p.precision);
    if (unit == nullptr || !device.has(unit->feature()) || !matrix_solver().parameters(device, p).empty()) return {};
    return {{"WAVES_M", {1, 2, 4, 8}},   {"WAVES_N", {1, 2, 4, 8}},  {"WAVE_M", {8, 16, 32, 64}},
            {"WAVE_N", {8, 16, 32, 64}}, {"DEPTH", {8, 16, 32, 64}}, {"STAGES", {1, 2}},
            fill_parameter(device, p)};
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p, const Config& config) const override {
    const Instruction* unit = instruction(p.precision);
    if (unit == nullptr) return false;
    const StagedShape s(config, *unit);
    if (!s.valid(device)) return false;
    const int64_t registers = Traits(device).registers;
    const int64_t needed = s.sum_registers() + s.staging_registers();
    return s.sum_registers() <= (registers + 1) / 2 && needed <= registers * 5 / 8 + 1 &&
           within(s.group_size(), 32, 512) && (needed + 40) * s.group_size() <= 65536 &&
           s.depth * s.stored_bytes >= 64 && tile_suits(device, p, s.tile_m(), s.tile_n());
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& /*device*/, const Problem& /*problem*/) const override {
    return {};
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    struct Guess {
      int64_t waves_m, waves_n, wave_m, wave_n;
    };
    if (parameters(device, p).empty()) return {};
    std::vector<Config> configs;
    for (const Guess g : {Guess{2, 2, 64, 64}, Guess{2, 4, 64, 32}, Guess{2, 2, 32, 32}, Guess{4, 8, 32, 16},
                          Guess{4, 4, 16, 16}, Guess{2, 2, 16, 16}}) {
      const Config config{std::string(name_),
                          {{"WAVES_M", g.waves_m},
                           {"WAVES_N", g.waves_n},
                           {"WAVE_M", g.wave_m},
                           {"WAVE_N", g.wave_n},
                           {"DEPTH", element_bytes(p.precision) == 2 ? 32 : 16},
                           {"STAGES", 2},
                           {"FILL", 2}}};
      if (promising(device, p, config)) configs.push_back(config);
    }
    return configs;
  }

 private:
  [[nodiscard]] const Instruction* instruction(Precision precision) const {
    const auto found = std::ranges::find_if(
        instructions(), [&](const Instruction& each) { return each.name == name_ && each.precision == precision; });
    return found != instructions().end() ? &*found : nullptr;
  }

  std::string_view name_;
};

}  // namespace

std::vector<const Solver*> staged_solvers() {
  static const std::deque<Staged> all = [] {
    std::deque<Staged> solvers;
    for (const Instruction& each : instructions()) {
      if (solvers.empty() || solvers.back().name() != each.name) solvers.emplace_back(each.name);
    }
    return solvers;
  }();
  std::vector<const Solver*> pointers;
  pointers.reserve(all.size());
  for (const Staged& solver : all) pointers.push_back(&solver);
  return pointers;
}

}  // namespace hone::kernels::gemm
