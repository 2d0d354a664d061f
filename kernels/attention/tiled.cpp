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

  static Teams of(const Config& config) {
    return {config["LANES"], config["TEAMS"], config["ITEM_ROWS"], config["ITEM_KEYS"], config["FILL"]};
  }
  [[nodiscard]] Settings shape() const {
    return {{"LANES", lanes}, {"TEAMS", teams}, {"ITEM_ROWS", item_rows}, {"ITEM_KEYS", item_keys}};
  }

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

class TiledSolver final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "tiled"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const Teams t = Teams::of(config);
    if (!t.is_valid(device, p)) return std::nullopt;
    Settings macros = t.shape();
    // Loads that are under way take the registers that the sums leave.
    const bool has_room = !device.is_cpu() && 4 * t.registers(p) + 32 * t.item_keys <= Traits(device).registers;
    macros.set("CHUNKS_AT_ONCE", has_room ? 4 : 1);
    return schedule_rows(device, p,
                         {"attention_tiled",
                          {sources::attention_tiled},
                          macros,
                          t.lanes * t.teams,
                          t.tile_rows(),
                          t.lanes * t.item_keys,
                          t.fill});
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& /*p*/) const override {
    const bool is_single = usual_group_size(device) == 1;
    return {{"LANES", is_single ? std::vector<int64_t>{1} : up_to(device.max_group_size, {2, 8, 16, 32, 64, 128})},
            {"TEAMS", up_to(is_single ? 1 : 16, {1, 2, 4, 8, 16})},
            {"ITEM_ROWS", {1, 2, 4, 8}},
            {"ITEM_KEYS", {1, 2, 4, 8}},
            fill_parameter(device)};
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p, const Config& config) const override {
    const Teams t = Teams::of(config);
    if (!t.is_valid(device, p) || t.tile_rows() >= 2 * rows_of(p) ||
        2 * t.tile_rows() < std::min<int64_t>(rows_of(p), 8))
      return false;
    if (device.is_cpu()) return t.item_rows * t.item_keys <= 32;
    return t.registers(p) <= Traits(device).registers / 2 &&
           within(t.lanes * t.teams, std::min<int64_t>(usual_group_size(device), 32), 256);
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    const auto rows = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(rows_of(p))));
    const int64_t items = usual_group_size(device);
    std::vector<Teams> shapes;
    if (items == 1) {
      shapes.push_back({1, 1, std::min<int64_t>(rows, 4), 4, 2});
    } else {
      const int64_t most_rows = Traits(device).registers > 128 ? 4 : 2;
      const int64_t item_rows = std::min(rows, most_rows);
      const int64_t lanes = rows <= item_rows ? 64 : p[kHeadSize] > 128 || rows <= 4 * item_rows ? 32 : 16;
      for (int64_t teams = std::min(rows / item_rows, 128 / lanes); teams >= 1 && shapes.empty(); teams /= 2) {
        const Teams shape{lanes, teams, item_rows, rows > 16 ? most_rows : 1, 8};
        if (shape.is_valid(device, p)) shapes.push_back(shape);
      }
    }
    shapes.push_back({std::min<int64_t>(items, 32), 1, 1, 1, 2});
    std::vector<Config> configs;
    for (const Teams& shape : shapes)
      configs.emplace_back(Config{std::string(name()), shape.shape()}).parameters.set("FILL", shape.fill);
    return configs;
  }
};

}  // namespace

const Solver& tiled_solver() {
  static const TiledSolver solver;
  return solver;
}

}  // namespace hone::kernels::attention
