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

struct Stream : PanelShape {
  /// The groups that each compute unit should get. x is cut as far as that takes.
  int64_t fill;

  static constexpr auto names() {
    return names_after<Stream, 1>(PanelShape::names(), {{{"FILL", &Stream::fill, Use::free}}});
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    using A = Argument;
    const Streaming s(device, p.precision, *this, true, p[kOffsetA] | p[kLda]);
    if (panels(s, p[kM], p[kN]) == 0 || !within(fill, 0, kMaxFill)) return std::nullopt;
    const bool transposed = is_transposed(p);
    const int64_t outputs = transposed ? across() : lanes * s.vector;
    const int64_t shares = transposed ? lanes : across();
    const auto sum_bytes = static_cast<int64_t>(element_bytes(sum_precision(p.precision)));
    if (shares * (outputs + 1) * sum_bytes > device.local_bytes) return std::nullopt;

    const int64_t length = length_of_x(p);
    const int64_t tiles = ceil_div(length_of_y(p), outputs);
    const int64_t most = length < kMinSplitLength ? 1 : length / kMinSliceLength;
    const int64_t wanted = std::clamp<int64_t>(fill * device.compute_units / tiles, 1, most);
    const int64_t slice_length = round_up(ceil_div(length, wanted), shares * s.steps * (transposed ? s.vector : 1));
    const int64_t slices = ceil_div(length, slice_length);
    const bool x_in_vectors = transposed && p[kIncX] == 1 && (!s.whole_vectors || p[kOffsetX] % s.vector == 0);
    const ProgramSource program = s.program(sources::gemv_gemv, {{"LANES", lanes},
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

  static std::vector<Choices<Stream>> choices(const Device& device, const Problem& p) {
    std::vector<Choices<Stream>> all;
    std::ranges::move(PanelShape::choices(device, p), std::back_inserter(all));
    all.push_back({&Stream::fill, {0, 1, 2, 4, 8, 16, 32}});
    return all;
  }

  static std::vector<Stream> guesses(const Device& device, const Problem& p) {
    const bool small = p[kM] * p[kN] <= int64_t{1} << 20U;
    Stream guess{usual(device), small ? 0 : 8};
    if (small && !is_transposed(p)) guess.lanes = std::min<int64_t>(guess.lanes, 8);
    return {guess};
  }
};

}  // namespace

const Solver& solver() {
  static const SolverOf<Stream> solver("stream");
  return solver;
}

}  // namespace hone::kernels::gemv
