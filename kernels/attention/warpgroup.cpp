// Describes warpgroup.cl.
#include "kernels/attention/tiling.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::attention {
namespace {

struct Warpgroups {
  int64_t consumers, tile_keys, stages, fill;

  static constexpr std::array<Named<Warpgroups>, 4> names() {
    return {{{"CONSUMERS", &Warpgroups::consumers},
             {"TILE_KEYS", &Warpgroups::tile_keys},
             {"STAGES", &Warpgroups::stages},
             {"FILL", &Warpgroups::fill, Use::free}}};
  }

  static bool applies(const Device& device, const Problem& p) {
    return has_short_factors(p) && device.has(warpgroup_feature(p.precision)) && has_aligned_heads(p) &&
           suits_tma(p, kK) && suits_tma(p, kV);
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    if (!applies(device, p) || !is_valid(p)) return std::nullopt;
    using namespace sources;
    return schedule_rows(device, p,
                         {.name = "attention_warpgroup",
                          .sources = {common_async_copy, common_matrix, common_hopper, attention_warpgroup},
                          .macros = macros_of(*this, {{"HEAD_WIDTH", head_width(p)}, {"LOCAL_BYTES", local_bytes(p)}}),
                          .group_size = 128 * consumers,
                          .tile_rows = 64 * consumers,
                          .tile_keys = tile_keys,
                          .fill = fill,
                          .registers = warpgroup_registers(resident(p) * 128 * consumers),
                          .scratch_bytes_per_group = kMapBytesPerGroup});
  }

  static std::vector<Choices<Warpgroups>> choices(const Device& /*device*/, const Problem& /*p*/) {
    return {{&Warpgroups::consumers, {1, 2, 3}},
            {&Warpgroups::tile_keys, {64, 128}},
            {&Warpgroups::stages, {2, 3, 4}},
            {&Warpgroups::fill, {0, 1, 2, 3}}};
  }

  [[nodiscard]] bool promising(const Device& /*device*/, const Problem& p) const {
    if (!is_valid(p)) return false;
    // One program serves a token at all lengths, so that a growing cache compiles nothing.
    return rows_of(p) > 64 ? 64 * (consumers - 1) < rows_of(p) : macros_of(*this) == macros_of(for_a_token(p));
  }

  static std::vector<Warpgroups> guesses(const Device& device, const Problem& p) {
    for (const Warpgroups& guess : {Warpgroups{2, 128, 2, 1}, {2, 64, 2, 1}, for_a_token(p)}) {
      if (applies(device, p) && guess.promising(device, p)) return {guess};
    }
    return {};
  }

 private:
  static constexpr int64_t kMapBytesPerGroup = 256;

  static Warpgroups for_a_token(const Problem& p) { return {1, p[kHeadSize] > 128 ? 64 : 128, 3, 1}; }

  /// A tensor map steps forward, by less than 2^40 bytes.
  static bool suits_tma(const Problem& p, size_t operand) {
    return p[kKeys] <= 1 || within(routine().tensor(p, operand).strides[1], p[kHeadSize], int64_t{1} << 38U);
  }
  static int64_t head_width(const Problem& p) { return round_up(p[kHeadSize], 64); }
  [[nodiscard]] int64_t local_bytes(const Problem& p) const {
    return 2 * head_width(p) * (2 * stages * tile_keys + 64 * consumers) + kWarpgroupOtherBytes;
  }
  /// The sums, the scores, their weights, a mask, and addresses.
  [[nodiscard]] int64_t least_registers(const Problem& p) const {
    return head_width(p) / 2 + tile_keys * (p[kMaskType] == kAbsent ? 3 : 4) / 4 + 40;
  }
  /// The groups that a compute unit holds at once.
  [[nodiscard]] int64_t resident(const Problem& p) const {
    return std::min(warpgroups_resident(local_bytes(p)), 512 / least_registers(p) / consumers);
  }
  [[nodiscard]] bool is_valid(const Problem& p) const {
    return within(consumers, 1, 3) && (tile_keys == 64 || tile_keys == 128) && within(stages, 2, 8) &&
           local_bytes(p) + kWarpgroupOtherBytes <= kWarpgroupLocalBytes && least_registers(p) < 256 && resident(p) > 0;
  }
};

}  // namespace

const Solver& warpgroup_solver() {
  static const SolverOf<Warpgroups> solver("warpgroup");
  return solver;
}

}  // namespace hone::kernels::attention
