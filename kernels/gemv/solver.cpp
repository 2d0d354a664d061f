// Describes gemv.cl.
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/gemv/family.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemv {
namespace {

constexpr int64_t kMaxFill = 64;
// Below this length of x, a second launch costs more than it gains.
constexpr int64_t kMinSplitLength = 512;
constexpr int64_t kMinSliceLength = 64;

class Stream final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "stream"; }

  // FILL asks for that many groups on each compute unit, and x is cut as far as that takes.
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    using A = Argument;
    const Streaming s(device, p.precision, config, true, p[kOffsetA] | p[kLda]);
    if (s.panels(p[kM], p[kN]) == 0 || !within(config["FILL"], 0, kMaxFill)) return std::nullopt;
    const bool transposed = is_transposed(p);
    const int64_t outputs = transposed ? s.across() : s.lanes * s.vector;
    const int64_t shares = transposed ? s.lanes : s.across();
    const auto sum_bytes = static_cast<int64_t>(element_bytes(sum_precision(p.precision)));
    if (shares * (outputs + 1) * sum_bytes > device.local_bytes) return std::nullopt;

    const int64_t length = length_of_x(p);
    const int64_t tiles = ceil_div(length_of_y(p), outputs);
    const int64_t most = length < kMinSplitLength ? 1 : length / kMinSliceLength;
    const int64_t wanted = std::clamp<int64_t>(config["FILL"] * device.compute_units / tiles, 1, most);
    const int64_t slice_length = round_up(ceil_div(length, wanted), shares * s.steps * (transposed ? s.vector : 1));
    const int64_t slices = ceil_div(length, slice_length);
    const bool x_in_vectors = transposed && p[kIncX] == 1 && (!s.whole_vectors || p[kOffsetX] % s.vector == 0);
    const ProgramSource program = s.program(sources::gemv_gemv, {{"LANES", s.lanes},
                                                                 {"TRANSPOSED", transposed},
                                                                 {"CONJUGATE", p[kTransA] >= kConjugated},
                                                                 {"X_IN_VECTORS", x_in_vectors}});
    Schedule schedule{{{program,
                        "gemv",
                        tiles * slices,
                        s.group_size,
                        {A::int32(length_of_y(p)), A::int32(length), A::alpha(), A::beta(), A::buffer(0), A::offset(0),
                         A::int64(p[kLda]), A::buffer(1), A::offset(1), A::int64(p[kIncX]), A::buffer(2), A::offset(2),
                         A::int64(p[kIncY]), A::scratch(), A::int32(slices), A::int32(slice_length)}}}};
    if (slices == 1) return schedule;
    schedule.scratch_bytes = slices * length_of_y(p) * sum_bytes;
    schedule.launches.push_back({program,
                                 "gemv_finish",
                                 ceil_div(length_of_y(p), s.group_size >= 64 ? s.group_size / 8 : s.group_size),
                                 s.group_size,
                                 {A::int32(length_of_y(p)), A::alpha(), A::beta(), A::buffer(2), A::offset(2),
                                  A::int64(p[kIncY]), A::scratch(), A::int32(slices)}});
    return schedule;
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& /*problem*/) const override {
    std::vector<Parameter> parameters = panel_parameters(device);
    parameters.push_back({"FILL", {0, 1, 2, 4, 8, 16, 32}, false});
    return parameters;
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    Config config = panel_guess(device, name());
    const bool small = p[kM] * p[kN] <= int64_t{1} << 20U;
    if (small && !is_transposed(p)) config.parameters.set("LANES", std::min<int64_t>(config["LANES"], 8));
    config.parameters.set("FILL", small ? 0 : 8);
    return {config};
  }
};

}  // namespace

const Solver& solver() {
  static const Stream solver;
  return solver;
}

}  // namespace hone::kernels::gemv
