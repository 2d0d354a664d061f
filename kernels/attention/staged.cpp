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

struct Staged {
  int64_t waves_rows, waves_keys, tile_rows, tile_keys, fill;
  std::string_view instruction_name;

  static constexpr std::array<Named<Staged>, 5> names() {
    return {{{"WAVES_ROWS", &Staged::waves_rows},
             {"WAVES_KEYS", &Staged::waves_keys},
             {"TILE_ROWS", &Staged::tile_rows},
             {"TILE_KEYS", &Staged::tile_keys},
             {"FILL", &Staged::fill, Use::free}}};
  }

  [[nodiscard]] bool applies(const Device& device, const Problem& p) const {
    return unit_for(p) != nullptr && device.has(unit_for(p)->feature());
  }

  // As for GEMM, this asks for no feature: the library meets such a configuration only among the device's own results.
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    const Instruction* unit = unit_for(p);
    if (unit == nullptr || unit->vendor != device.identity.vendor || !is_valid(device, p, *unit) ||
        !has_aligned_heads(p))
      return std::nullopt;
    return schedule_rows(
        device, p,
        {.name = "attention_staged",
         .sources = {unit->layout, sources::instructions_fragments, sources::attention_staged},
         .macros = unit->with_shape(macros_of(*this, {{"LOCAL_ELEMENTS", local_elements(p[kHeadSize])}})),
         .group_size = group_size(*unit),
         .tile_rows = tile_rows,
         .tile_keys = tile_keys,
         .fill = fill});
  }

  static std::vector<Choices<Staged>> choices(const Device& device, const Problem& /*p*/) {
    return {{&Staged::waves_rows, {1, 2, 4, 8}},
            {&Staged::waves_keys, {1, 2, 4, 8}},
            {&Staged::tile_rows, {8, 16, 32, 64, 128}},
            {&Staged::tile_keys, {16, 32, 64, 128}},
            {&Staged::fill, fill_values(device)}};
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p) const {
    const Instruction* unit = unit_for(p);
    if (unit == nullptr || !is_valid(device, p, *unit)) return false;
    // The sums, the scores, and the next keys and values.
    const int64_t registers = (tile_rows * (p[kHeadSize] + tile_keys) + tile_keys * p[kHeadSize]) / group_size(*unit);
    return registers <= Traits(device).registers / 2 && group_size(*unit) <= 512 &&
           (tile_rows == unit->right || tile_rows < 2 * rows_of(p));
  }

  static std::vector<Staged> guesses(const Device& /*device*/, const Problem& /*p*/) { return {}; }

  [[nodiscard]] std::vector<Staged> suggestions(const Device& device, const Problem& p) const {
    if (!applies(device, p)) return {};
    std::vector<Staged> shapes = {{4, 2, 128, 64}, {2, 2, 64, 32}, {4, 2, 64, 32}, {2, 2, 32, 32}, {4, 8, 32, 64},
                                  {2, 8, 32, 64},  {1, 4, 16, 64}, {1, 8, 16, 64}, {1, 4, 8, 64}};
    for (Staged& shape : shapes) {
      shape.fill = 2;
      shape.instruction_name = instruction_name;
    }
    return promising_among(shapes, device, p);
  }

 private:
  /// Null if the problem's types do not allow it.
  [[nodiscard]] const Instruction* unit_for(const Problem& p) const {
    return has_short_factors(p) ? find_instruction(instruction_name, p.precision) : nullptr;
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

}  // namespace

std::vector<const Solver*> staged_solvers() {
  static const std::deque<SolverOf<Staged>> all = [] {
    std::deque<SolverOf<Staged>> made;
    for (const Instruction& each : instructions()) {
      if (each.precision == Precision::f16) made.emplace_back(each.name, Staged{.instruction_name = each.name});
    }
    return made;
  }();
  std::vector<const Solver*> pointers;
  pointers.reserve(all.size());
  for (const Solver& solver : all) pointers.push_back(&solver);
  return pointers;
}

}  // namespace hone::kernels::attention
