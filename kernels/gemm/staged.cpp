// Describes staged.cl, once for each matrix instruction.
#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/instructions/instructions.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

struct Staged {
  int64_t waves_m, waves_n, wave_m, wave_n, depth, stages, fill;
  std::string_view instruction_name;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = true;
  static constexpr std::array<Named<Staged>, 7> names() {
    return {{{"WAVES_M", &Staged::waves_m},
             {"WAVES_N", &Staged::waves_n},
             {"WAVE_M", &Staged::wave_m},
             {"WAVE_N", &Staged::wave_n},
             {"DEPTH", &Staged::depth},
             {"STAGES", &Staged::stages},
             {"FILL", &Staged::fill, Use::free}}};
  }

  [[nodiscard]] bool applies(const Device& device, const Product& p) const {
    return instruction(p) != nullptr && device.has(instruction(p)->feature());
  }

  static std::vector<Choices<Staged>> choices(const Device& device, const Product& p) {
    return {{&Staged::waves_m, {1, 2, 4, 8}},       {&Staged::waves_n, {1, 2, 4, 8}},
            {&Staged::wave_m, {8, 16, 32, 64}},     {&Staged::wave_n, {8, 16, 32, 64}},
            {&Staged::depth, {8, 16, 32, 64}},      {&Staged::stages, {1, 2}},
            {&Staged::fill, fill_values(device, p)}};
  }

  // The library never runs these probes, so this asks for no feature. It meets such a configuration only among the
  // device's own results, as no other device's is used where a kernel does not apply.
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!valid(device, p) || instruction(p)->vendor != device.identity.vendor || p.k == 0) return std::nullopt;
    return schedule_tiles(
        device, p,
        {.name = "gemm_staged",
         .sources = {instruction(p)->layout, sources::instructions_fragments, sources::gemm_loader,
                     sources::gemm_staged},
         .macros = instruction(p)->with_shape(macros_of(*this, {{"LOCAL_ELEMENTS", local_elements(p)}})),
         .group_size = group_size(p),
         .work = {.m = tile_m(),
                  .n = tile_n(),
                  .depth = depth,
                  .arithmetic = p.stored_bytes() == 2 ? &Machine::staged_16_bits : &Machine::staged_wider,
                  .loads = &Machine::staged_panels,
                  .item_m = wave_m,
                  .item_n = wave_n},
         .fill = fill,
         .copies = copies_for_vectors(p, chunk(p), chunk(p))});
  }

  [[nodiscard]] bool promising(const Device& device, const Product& p) const {
    if (!valid(device, p)) return false;
    const int64_t registers = Traits(device).registers;
    const int64_t sums = wave_m * wave_n / instruction(p)->wave * (p.stored_bytes() == 8 ? 2 : 1);
    const int64_t needed = sums + (tile_m() + tile_n()) * depth * p.stored_bytes() / 4 / group_size(p);
    return sums <= (registers + 1) / 2 && needed <= registers * 5 / 8 + 1 && within(group_size(p), 32, 512) &&
           (needed + 40) * group_size(p) <= kRegistersOfUnit && depth * p.stored_bytes() >= 64 &&
           tile_suits(device, p, tile_m(), tile_n());
  }

  static std::vector<Staged> guesses(const Device& /*device*/, const Product& /*p*/) { return {}; }

  [[nodiscard]] std::vector<Staged> suggestions(const Device& device, const Product& p) const {
    if (!applies(device, p)) return {};
    std::vector<Staged> all = {{2, 2, 64, 64}, {2, 4, 64, 32}, {2, 2, 32, 32},
                               {4, 8, 32, 16}, {4, 4, 16, 16}, {2, 2, 16, 16}};
    for (Staged& guess : all) {
      guess.depth = p.stored_bytes() == 2 ? 32 : 16;
      guess.stages = guess.fill = 2;
      guess.instruction_name = instruction_name;
    }
    return promising_among(all, device, p);
  }

 private:
  /// The elements in 16 bytes.
  static int64_t chunk(const Product& p) { return 16 / p.stored_bytes(); }

  /// Null if it lacks the precision.
  [[nodiscard]] const Instruction* instruction(const Product& p) const {
    return find_instruction(instruction_name, p.precision);
  }

  [[nodiscard]] int64_t group_size(const Product& p) const { return instruction(p)->wave * waves_m * waves_n; }
  [[nodiscard]] int64_t tile_m() const { return waves_m * wave_m; }
  [[nodiscard]] int64_t tile_n() const { return waves_n * wave_n; }
  [[nodiscard]] int64_t local_elements(const Product& p) const {
    return stages * (tile_m() + tile_n()) * (depth + chunk(p));
  }

  [[nodiscard]] bool valid(const Device& device, const Product& p) const {
    const auto blocks = [](int64_t extent, int64_t block) {
      return power_of_two_up_to(extent, 128) && extent >= block;
    };
    const Instruction* unit = instruction(p);
    return unit != nullptr && power_of_two_up_to(waves_m, 16) && power_of_two_up_to(waves_n, 16) &&
           blocks(wave_m, unit->right) && blocks(wave_n, unit->left) &&
           blocks(depth, std::max(unit->depth, chunk(p))) && within(stages, 1, 2) &&
           std::min(tile_m(), tile_n()) >= 2 * chunk(p) &&
           local_elements(p) * p.stored_bytes() <= usable_local_bytes(device);
  }
};

}  // namespace

std::vector<const Kernel*> staged_kernels() {
  static const std::deque<KernelOf<Staged>> all = [] {
    std::deque<KernelOf<Staged>> made;
    for (const Instruction& each : instructions()) {
      if (made.empty() || made.back().name() != each.name)
        made.emplace_back(each.name, Staged{.instruction_name = each.name});
    }
    return made;
  }();
  std::vector<const Kernel*> pointers;
  pointers.reserve(all.size());
  for (const Kernel& kernel : all) pointers.push_back(&kernel);
  return pointers;
}

}  // namespace hone::kernels::gemm
