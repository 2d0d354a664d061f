// Describes warpgroup.cl.
#include "kernels/attention/tiling.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::attention {
namespace {

struct Warpgroups {
  int64_t consumers, tile_keys, stages, fill;

  static constexpr int64_t kMapBytesPerGroup = 256;

  static Warpgroups of(const Config& config) {
    return {config["CONSUMERS"], config["TILE_KEYS"], config["STAGES"], config["FILL"]};
  }
  [[nodiscard]] Settings shape() const {
    return {{"CONSUMERS", consumers}, {"TILE_KEYS", tile_keys}, {"STAGES", stages}};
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

class WarpgroupSolver final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "warpgroup"; }

  [[nodiscard]] bool applies(const Device& device, const Problem& p) const override {
    return has_short_factors(p) && device.has(warpgroup_feature(p.precision)) && has_aligned_heads(p) &&
           suits_tma(p, kK) && suits_tma(p, kV);
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const Warpgroups w = Warpgroups::of(config);
    if (!applies(device, p) || !w.is_valid(p)) return std::nullopt;
    Settings macros = w.shape();
    macros.set("HEAD_WIDTH", Warpgroups::head_width(p));
    macros.set("LOCAL_BYTES", w.local_bytes(p));
    using namespace sources;
    return schedule_rows(device, p,
                         {.name = "attention_warpgroup",
                          .sources = {common_async_copy, common_matrix, common_hopper, attention_warpgroup},
                          .macros = macros,
                          .group_size = 128 * w.consumers,
                          .tile_rows = 64 * w.consumers,
                          .tile_keys = w.tile_keys,
                          .fill = w.fill,
                          .registers = warpgroup_registers(w.resident(p) * 128 * w.consumers),
                          .scratch_bytes_per_group = Warpgroups::kMapBytesPerGroup});
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& /*device*/, const Problem& /*p*/) const override {
    return {{"CONSUMERS", {1, 2, 3}}, {"TILE_KEYS", {64, 128}}, {"STAGES", {2, 3, 4}}, {"FILL", {0, 1, 2, 3}, false}};
  }

  [[nodiscard]] bool promising(const Device& /*device*/, const Problem& p, const Config& config) const override {
    const Warpgroups w = Warpgroups::of(config);
    if (!w.is_valid(p)) return false;
    // One program serves a token at all lengths, so that a growing cache compiles nothing.
    return rows_of(p) > 64 ? 64 * (w.consumers - 1) < rows_of(p) : w.shape() == for_a_token(p).shape();
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    for (const Warpgroups& w : {Warpgroups{2, 128, 2, 1}, {2, 64, 2, 1}, for_a_token(p)}) {
      Config config{std::string(name()), w.shape()};
      config.parameters.set("FILL", w.fill);
      if (applies(device, p) && promising(device, p, config)) return {config};
    }
    return {};
  }

 private:
  static Warpgroups for_a_token(const Problem& p) { return {1, p[kHeadSize] > 128 ? 64 : 128, 3, 1}; }

  /// A tensor map steps forward, by less than 2^40 bytes.
  static bool suits_tma(const Problem& p, size_t operand) {
    return p[kKeys] <= 1 || within(routine().tensor(p, operand).strides[1], p[kHeadSize], int64_t{1} << 38U);
  }
};

}  // namespace

const Solver& warpgroup_solver() {
  static const WarpgroupSolver solver;
  return solver;
}

}  // namespace hone::kernels::attention
