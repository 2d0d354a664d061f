// f32 products on Hopper's matrix units, for a caller who allows that: parts.cl, and then warpgroup.cl.
#include "kernels/common/divisor.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

// The plain kernels are tuned, so they beat their guesses by about this much.
constexpr double kLeastGain = 1.15;
// With a shorter k, ordinary sums have so little error that the matrix units would add to it.
constexpr int64_t kLeastSplitK = 256;

class Parts final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "parts"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    using A = Argument;
    const int64_t padded_k = round_up(p[kK], 64);
    const int64_t line = padded_k * (p[kMath] == kSplit ? 3 : 2);
    if (p.precision != Precision::f32 || p[kMath] == kPlain || line > Routine::kMaxSize) return std::nullopt;
    const std::array factors = {factor_a(p), factor_b(p)};

    // The same product, of 16-bit words that lie along k.
    Problem words = p;
    words.precision = Precision::bf16;
    words[kTypeC] = type_value(Precision::f32);
    words[kTransA] = kTransposed, words[kTransB] = kAsIs;
    words[kK] = words[kLda] = words[kLdb] = line;
    words[kOffsetA] = words[kOffsetB] = 0;
    for (const size_t i : {0, 1}) words[kStrideA + i] = factors.at(i).stride == 0 ? 0 : line * p[kM + i];
    if (p[kShortcut] >= kLowerA) words[kShortcut] = kNoShortcut;
    auto schedule = warpgroup_solver().schedule(device, words, config);
    if (!schedule) return std::nullopt;

    std::vector<A> arguments;
    int64_t all_runs = 0;
    for (const int64_t i : {0, 1}) {
      const Factor& f = factors.at(i);
      const int64_t lines = p[kM + i] * (f.stride == 0 ? 1 : p[kBatch]);
      if (lines > INT32_MAX / 2 / padded_k) return std::nullopt;
      const int64_t target = schedule->reserve_scratch(2 * line * lines) / 2;
      schedule->move_to_scratch(i, target);
      arguments.insert(arguments.end(),
                       {A::buffer(i), A::offset(i), A::int32(f.ld), A::int64(f.stride), A::int32(f.along_k),
                        divisor_argument(p[kM + i]), A::int32(lines * padded_k / 8), A::int64(target)});
      all_runs += lines * padded_k / 8;
    }
    arguments.insert(arguments.end(), {A::int32(p[kK]), divisor_argument(padded_k / 32), A::scratch()});
    using namespace sources;
    const int64_t group_size = helper_group_size(device);
    Launch stage{
        {{common_types, common_divisor, gemm_parts}, build_options(p.precision, {{"TF32", p[kMath] == kTf32}})},
        "gemm_parts",
        ceil_div(all_runs, group_size),
        group_size,
        std::move(arguments)};
    const double bytes = static_cast<double>(all_runs) * (p[kMath] == kSplit ? 80 : 64);
    return add_first_stage(*schedule, device, std::move(stage), bytes) ? schedule : std::nullopt;
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& /*device*/, const Problem& /*p*/) const override {
    return {};
  }
  [[nodiscard]] std::vector<Config> guesses(const Device& /*device*/, const Problem& /*p*/) const override {
    return {};
  }

  [[nodiscard]] std::optional<Config> claim(const Device& device, const Problem& p) const override {
    if (p[kMath] == kPlain || !device.has(warpgroup_feature(Precision::bf16)) ||
        (p[kMath] == kSplit && p[kK] < kLeastSplitK))
      return std::nullopt;
    double least = HUGE_VAL;
    for (const Solver* rival : {&thin_solver(), &tiled_solver()}) {
      for (const Config& guess : rival->guesses(device, p)) {
        if (const auto plain = rival->schedule(device, p, guess))
          least = std::min(least, plain->estimated_cycles / kLeastGain);
      }
    }
    std::optional<Config> best;
    for (const auto& [tile_m, stages] : {std::pair{256, 4}, std::pair{128, 6}}) {
      const Config config{"parts", {{"TILE_M", tile_m}, {"CONSUMERS", 2}, {"STAGES", stages}, {"FILL", 1}}};
      if (const auto own = schedule(device, p, config); own && own->estimated_cycles < least) {
        least = own->estimated_cycles;
        best = config;
      }
    }
    return best;
  }
};

}  // namespace

const Solver& parts_solver() {
  static const Parts solver;
  return solver;
}

}  // namespace hone::kernels::gemm
