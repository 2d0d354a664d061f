// Describes tiled.cl.
#include <bit>

#include "core/traits.hpp"
#include "kernels/attention/tiling.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::attention {
namespace {

struct Teams {
  int64_t lanes, teams, item_rows, item_keys, fill;

  static constexpr std::array<Named<Teams>, 5> names() {
    return {{{"LANES", &Teams::lanes},
             {"TEAMS", &Teams::teams},
             {"ITEM_ROWS", &Teams::item_rows},
             {"ITEM_KEYS", &Teams::item_keys},
             {"FILL", &Teams::fill, Use::free}}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    if (!is_valid(device, p)) return std::nullopt;
    // Loads that are under way take the registers that the sums leave.
    const bool has_room = !device.is_cpu() && 4 * registers(p) + 32 * item_keys <= Traits(device).registers;
    return schedule_rows(device, p,
                         {.name = "attention_tiled",
                          .sources = {sources::attention_tiled},
                          .macros = macros_of(*this, {{"CHUNKS_AT_ONCE", has_room ? 4 : 1}}),
                          .group_size = lanes * teams,
                          .tile_rows = tile_rows(),
                          .tile_keys = lanes * item_keys,
                          .fill = fill});
  }

  static std::vector<Choices<Teams>> choices(const Device& device, const Problem& /*p*/) {
    const bool is_single = usual_group_size(device) == 1;
    return {
        {&Teams::lanes, is_single ? std::vector<int64_t>{1} : up_to(device.max_group_size, {2, 8, 16, 32, 64, 128})},
        {&Teams::teams, up_to(is_single ? 1 : 16, {1, 2, 4, 8, 16})},
        {&Teams::item_rows, {1, 2, 4, 8}},
        {&Teams::item_keys, {1, 2, 4, 8}},
        {&Teams::fill, fill_values(device)}};
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p) const {
    if (!is_valid(device, p) || tile_rows() >= 2 * rows_of(p) || 2 * tile_rows() < std::min<int64_t>(rows_of(p), 8))
      return false;
    if (device.is_cpu()) return item_rows * item_keys <= 32;
    return registers(p) <= Traits(device).registers / 2 &&
           within(lanes * teams, std::min<int64_t>(usual_group_size(device), 32), 256);
  }

  static std::vector<Teams> guesses(const Device& device, const Problem& p) {
    const auto rows = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(rows_of(p))));
    const int64_t items = usual_group_size(device);
    const Teams last{.lanes = std::min<int64_t>(items, 32), .teams = 1, .item_rows = 1, .item_keys = 1, .fill = 2};
    if (items == 1)
      return {{.lanes = 1, .teams = 1, .item_rows = std::min<int64_t>(rows, 4), .item_keys = 4, .fill = 2}, last};
    const int64_t most_rows = Traits(device).registers > 128 ? 4 : 2;
    Teams first{.item_rows = std::min(rows, most_rows), .item_keys = rows > 16 ? most_rows : 1, .fill = 8};
    first.lanes = rows <= first.item_rows ? 64 : p[kHeadSize] > 128 || rows <= 4 * first.item_rows ? 32 : 16;
    for (first.teams = std::min(rows / first.item_rows, 128 / first.lanes); first.teams >= 1; first.teams /= 2) {
      if (first.is_valid(device, p)) return {first, last};
    }
    return {last};
  }

 private:
  [[nodiscard]] int64_t tile_rows() const { return teams * item_rows; }
  /// Of one work-item: its sums, and its scores.
  [[nodiscard]] int64_t registers(const Problem& p) const {
    return item_rows * (kChunk * ceil_div(p[kHeadSize] / kChunk, lanes) + item_keys + 2);
  }

  [[nodiscard]] bool is_valid(const Device& device, const Problem& p) const {
    if (!power_of_two_up_to(lanes, 256) || !power_of_two_up_to(teams, 32) || !power_of_two_up_to(item_rows, 8) ||
        !power_of_two_up_to(item_keys, 8) || !group_size_suits(device, lanes * teams))
      return false;
    const int64_t local_bytes = 4 * tile_rows() * (p[kHeadSize] + lanes * (item_keys + 1) + 2);
    return lanes * teams == 1 || local_bytes + 128 <= usable_local_bytes(device);
  }
};

}  // namespace

const Solver& tiled_solver() {
  static const SolverOf<Teams> solver("tiled");
  return solver;
}

}  // namespace hone::kernels::attention
