// Describes depthwise.cl.
#include <numeric>

#include "core/traits.hpp"
#include "kernels/common/divisor.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/typed_solver.hpp"
#include "kernels/conv/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::conv {
namespace {

constexpr int64_t kMostGroupChannels = 4;
// The compiler unrolls the patch for each result, and these keep that quick.
constexpr int64_t kMostTaps = 128, kMostUnrolled = 2048;
// No GPU keeps more weights than this in a work-item's registers, and spilling them is ten times slower.
constexpr int64_t kMostWeights = 255;

bool has_few_channels(const Layer& layer) {
  return within(layer.windows.channels, 1, kMostGroupChannels) && layer.taps() <= kMostTaps;
}

struct PatchShape {
  Layer layer;
  /// The results down and across.
  std::array<int64_t, 2> results;
  int64_t filters, element_bytes;

  PatchShape(const Problem& p, std::array<int64_t, 2> wanted_results, int64_t wanted_filters)
      : layer(p),
        results(wanted_results),
        filters(wanted_filters),
        element_bytes(static_cast<int64_t>(hone::element_bytes(p.precision))) {
    if (!power_of_two_up_to(filters, 16 / element_bytes)) return;
    const int64_t offsets =
        layer.channels_last ? p[kOffsetResult] | (has_own_channels() ? p[kOffsetImages] | p[kOffsetWeights] : 0) : 0;
    // Only channels that come last are neighbours in memory.
    const int64_t neighbours = has_own_channels() && layer.channels_last ? layer.groups : layer.group_filters;
    if ((neighbours | offsets) % filters != 0) filters = 1;
  }

  [[nodiscard]] bool valid() const {
    return has_few_channels(layer) && within(results[0], 1, 16) && within(results[1], 1, 16) &&
           power_of_two_up_to(filters, 16 / element_bytes) && std::max(patch(0), patch(1)) <= kMostUnrolled &&
           patch(0) * patch(1) * results[0] * results[1] <= kMostUnrolled;
  }
  [[nodiscard]] bool has_own_channels() const { return layer.windows.channels == 1 && layer.group_filters == 1; }
  [[nodiscard]] int64_t unit(size_t side) const {
    const Windows::Slide& slide = layer.windows.along.at(side);
    return results.at(side) == 1 ? slide.dilation : std::gcd(slide.stride, slide.dilation);
  }
  [[nodiscard]] int64_t patch(size_t side) const {
    const Windows::Slide& slide = layer.windows.along.at(side);
    return ((results.at(side) - 1) * slide.stride + (slide.kernel - 1) * slide.dilation) / unit(side) + 1;
  }
  [[nodiscard]] int64_t blocks(size_t side) const {
    return ceil_div(layer.windows.along.at(side).places(), results.at(side));
  }
  [[nodiscard]] int64_t items() const { return layer.batch * blocks(0) * blocks(1) * (layer.filters() / filters); }
  [[nodiscard]] int64_t sums() const { return results[0] * results[1] * filters; }
  [[nodiscard]] int64_t registers() const {
    return (sums() + layer.taps() * filters) * (element_bytes == 8 ? 2 : 1) + 32;
  }

  [[nodiscard]] double cycles(const Device& device, double bytes) const {
    const int64_t loads = patch(0) * patch(1) + layer.taps() * (has_own_channels() ? 1 : filters);
    const int64_t instructions = layer.windows.channels * (sums() * layer.taps() + 5 * loads) + 6 * sums() + 60;
    // A GPU's compute unit has about a hundred lanes, and needs ten times as many work-items.
    const double busy =
        static_cast<double>(std::max(items() / Traits(device).compute_units, device.is_cpu() ? int64_t{1} : 1000));
    // With several channels, it also waits for each one's loads in turn.
    const double lanes = device.is_cpu() ? 2 : layer.windows.channels > 1 ? 66 : 100;
    const double computing = busy * static_cast<double>(instructions) / lanes;
    const gemm::Machine machine = gemm::machine_of(device, Precision::f32);
    return machine.call(1, machine.setup_cycles + std::hypot(computing, machine.further_launch(bytes)));
  }
};

struct Depthwise {
  int64_t rows, columns, filters, group_size;

  static constexpr std::array<Named<Depthwise>, 4> names() {
    return {{{"ROWS", &Depthwise::rows},
             {"COLUMNS", &Depthwise::columns},
             {"FILTERS", &Depthwise::filters},
             {"GROUP_SIZE", &Depthwise::group_size, Use::free}}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    using A = Argument;
    const PatchShape s(p, {rows, columns}, filters);
    if (!s.valid() || (!device.is_cpu() && s.layer.taps() * s.filters > kMostWeights) ||
        !power_of_two_up_to(group_size, device.max_group_size) || !within(s.items(), 1, Routine::kMaxSize))
      return std::nullopt;
    const Layer& layer = s.layer;
    Settings macros = {{"ROWS", s.results[0]},
                       {"COLUMNS", s.results[1]},
                       {"FILTERS", s.filters},
                       {"VECTOR_BYTES", s.filters * s.element_bytes},
                       {"CHANNELS_LAST", layer.channels_last},
                       {"OWN_CHANNELS", s.has_own_channels()},
                       {"FLIPPED", layer.windows.flipped}};
    for (const size_t i : {0, 1}) {
      const char side = i == 0 ? 'H' : 'W';
      macros.set(formatted("KERNEL_{}", side), p[kKernel + i]);
      macros.set(formatted("STRIDE_{}", side), p[kStride + i]);
      macros.set(formatted("DILATION_{}", side), p[kDilation + i]);
      macros.set(formatted("UNIT_{}", side), s.unit(i));
    }

    const gemm::Result result = result_of(p);
    const Pitches pitches = layer.image_pitches();
    std::vector<A> arguments = {A::int32x4({p[kHeight], p[kWidth], p[kPadding], p[kPadding + 1]}),
                                A::int32x4({pitches.image, pitches.row, pitches.column, pitches.channel}),
                                A::int32(layer.windows.along[0].places()),
                                A::int32(layer.windows.along[1].places()),
                                A::int32(layer.windows.channels),
                                divisor_argument(layer.group_filters),
                                divisor_argument(layer.filters() / s.filters),
                                divisor_argument(s.blocks(1)),
                                divisor_argument(s.blocks(0)),
                                A::int32(layer.batch),
                                A::alpha(),
                                A::beta(),
                                A::buffer(0),
                                A::offset(0),
                                A::buffer(1),
                                A::offset(1)};
    std::ranges::copy(result.arguments(), std::back_inserter(arguments));
    using namespace sources;
    ProgramSource program{
        {common_types, common_divisor, gemm_operands, gemm_tiles, common_activation, gemm_epilogue, conv_depthwise},
        build_options(p.precision, macros) + result.options(p.precision)};
    Launch launch{std::move(program), "conv_depthwise", ceil_div(s.items(), group_size), group_size};
    launch.add_struct(arguments);
    return Schedule{.launches = {std::move(launch)}, .estimated_cycles = s.cycles(device, routine().bytes(p))};
  }

  static bool applies(const Device& /*device*/, const Problem& p) { return has_few_channels(Layer(p)); }

  static std::vector<Choices<Depthwise>> choices(const Device& device, const Problem& p) {
    return {{&Depthwise::rows, {1, 2, 4, 7, 8}},
            {&Depthwise::columns, {1, 2, 4, 8}},
            {&Depthwise::filters, up_to(static_cast<int64_t>(16 / element_bytes(p.precision)), {1, 2, 4, 8})},
            {&Depthwise::group_size, up_to(device.max_group_size, {32, 64, 128, 256})}};
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p) const {
    const PatchShape s(p, {rows, columns}, filters);
    return s.valid() && s.filters == filters && (device.is_cpu() || s.registers() <= Traits(device).registers);
  }

  static std::vector<Depthwise> guesses(const Device& device, const Problem& p) {
    const int64_t items = std::min<int64_t>(128, gemm::helper_group_size(device));
    return promising_among<Depthwise>(
        {{4, 2, 4, items}, {2, 2, 4, items}, {2, 2, 2, items}, {4, 2, 1, items}, {1, 1, 1, items}}, device, p);
  }
};

}  // namespace

const Solver& depthwise_solver() {
  static const SolverOf<Depthwise> solver("depthwise");
  return solver;
}

}  // namespace hone::kernels::conv
