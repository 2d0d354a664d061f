// Describes staged.cl, once for each matrix instruction.
#include <deque>

#include "core/traits.hpp"
#include "kernels/attention/tiling.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/instructions/instructions.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::attention {
namespace {

struct Waves {
  int64_t waves_rows, waves_keys, tile_rows, tile_keys;

  static Waves of(const Config& config) {
    return {config["WAVES_ROWS"], config["WAVES_KEYS"], config["TILE_ROWS"], config["TILE_KEYS"]};
  }
  [[nodiscard]] Settings shape() const {
    return {{"WAVES_ROWS", waves_rows}, {"WAVES_KEYS", waves_keys}, {"TILE_ROWS", tile_rows}, {"TILE_KEYS", tile_keys}};
  }

  [[nodiscard]] int64_t group_size(const Instruction& unit) const { return unit.wave * waves_rows * waves_keys; }
  /// The factors, or at the end the sums as floats.
  [[nodiscard]] int64_t local_elements(int64_t head) const {
    return std::max((tile_rows + tile_keys) * (head + kChunk) + (head + tile_rows) * (tile_keys + kChunk),
                    2 * tile_rows * head);
  }

  [[nodiscard]] bool is_valid(const Device& device, const Problem& p, const Instruction& unit) const {
    if (!power_of_two_up_to(waves_rows, 16) || !power_of_two_up_to(waves_keys, 16) ||
        !power_of_two_up_to(tile_rows, 256) || !power_of_two_up_to(tile_keys, 256))
      return false;
    const int64_t head = p[kHeadSize];
    const int64_t items = group_size(unit);
    const int64_t local_bytes = 2 * local_elements(head) + 4 * (tile_rows * (tile_keys + 3) + items);
    return tile_rows >= waves_rows * unit.right && tile_keys >= std::max(waves_keys * unit.left, unit.depth) &&
           head % (waves_keys * unit.left) == 0 && head % (2 * kChunk) == 0 && items >= tile_rows &&
           tile_rows * tile_keys >= 2 * items && local_bytes + 128 <= usable_local_bytes(device);
  }
};

class StagedSolver final : public Solver {
 public:
  explicit StagedSolver(std::string_view instruction_name) : name_(instruction_name) {}

  [[nodiscard]] std::string_view name() const override { return name_; }

  [[nodiscard]] bool applies(const Device& device, const Problem& p) const override {
    return unit_for(p) != nullptr && device.has(unit_for(p)->feature());
  }

  // As for GEMM, this asks for no feature: the library meets such a configuration only among the device's own results.
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const Instruction* unit = unit_for(p);
    const Waves w = Waves::of(config);
    if (unit == nullptr || unit->vendor != device.identity.vendor || !w.is_valid(device, p, *unit) ||
        !has_aligned_heads(p))
      return std::nullopt;
    Settings macros = unit->with_shape(w.shape());
    macros.set("LOCAL_ELEMENTS", w.local_elements(p[kHeadSize]));
    return schedule_rows(device, p,
                         {"attention_staged",
                          {unit->layout, sources::instructions_fragments, sources::attention_staged},
                          macros,
                          w.group_size(*unit),
                          w.tile_rows,
                          w.tile_keys,
                          config["FILL"]});
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& /*p*/) const override {
    return {{"WAVES_ROWS", {1, 2, 4, 8}},
            {"WAVES_KEYS", {1, 2, 4, 8}},
            {"TILE_ROWS", {8, 16, 32, 64, 128}},
            {"TILE_KEYS", {16, 32, 64, 128}},
            fill_parameter(device)};
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p, const Config& config) const override {
    const Instruction* unit = unit_for(p);
    const Waves w = Waves::of(config);
    if (unit == nullptr || !w.is_valid(device, p, *unit)) return false;
    // The sums, the scores, and the next keys and values.
    const int64_t registers =
        (w.tile_rows * (p[kHeadSize] + w.tile_keys) + w.tile_keys * p[kHeadSize]) / w.group_size(*unit);
    return registers <= Traits(device).registers / 2 && w.group_size(*unit) <= 512 &&
           (w.tile_rows == unit->right || w.tile_rows < 2 * rows_of(p));
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& /*device*/, const Problem& /*p*/) const override {
    return {};
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    std::vector<Config> configs;
    for (const Waves& w :
         {Waves{4, 2, 128, 64}, Waves{2, 2, 64, 32}, Waves{4, 2, 64, 32}, Waves{2, 2, 32, 32}, Waves{4, 8, 32, 64},
          Waves{2, 8, 32, 64}, Waves{1, 4, 16, 64}, Waves{1, 8, 16, 64}, Waves{1, 4, 8, 64}}) {
      Config config{std::string(name_), w.shape()};
      config.parameters.set("FILL", 2);
      if (applies(device, p) && promising(device, p, config)) configs.push_back(std::move(config));
    }
    return configs;
  }

 private:
  /// Null if the problem's types do not allow it.
  [[nodiscard]] const Instruction* unit_for(const Problem& p) const {
    return has_short_factors(p) ? find_instruction(name_, p.precision) : nullptr;
  }

  std::string_view name_;
};

}  // namespace

std::vector<const Solver*> staged_solvers() {
  static const std::deque<StagedSolver> all = [] {
    std::deque<StagedSolver> made;
    for (const Instruction& each : instructions()) {
      if (each.precision == Precision::f16) made.emplace_back(each.name);
    }
    return made;
  }();
  std::vector<const Solver*> pointers;
  pointers.reserve(all.size());
  for (const Solver& solver : all) pointers.push_back(&solver);
  return pointers;
}

}  // namespace hone::kernels::attention
