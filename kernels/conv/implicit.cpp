// A convolution on any of GEMM's kernels, which gather the windows as gemm/gather.cl describes.
#include <deque>

#include "kernels/common/divisor.hpp"
#include "kernels/common/options.hpp"
#include "kernels/conv/family.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::conv {
namespace {

// How the images and weights reach the kernel.
enum class Route : uint8_t {
  plain,     ///< each window is one pixel, so the images are matrices already
  gathered,  ///< where they lie
  repacked,  ///< gathered from the copies that repack.cl makes, for kernels that read whole runs of channels
};

int64_t run_of(const Problem& p) { return 16 / static_cast<int64_t>(element_bytes(p.precision)); }

bool is_pointwise(const Layer& layer) {
  return layer.windows.pixels() > 0 && (layer.channels_last || layer.groups == 1) &&
         std::ranges::all_of(layer.windows.along, [](const Windows::Slide& slide) {
           return slide.kernel == 1 && slide.stride == 1 && slide.padding == 0;
         });
}

// The layer whose images and weights the kernel reads.
Layer as_read(const Problem& p, Route route) {
  Layer layer(p);
  if (layer.windows.pixels() == 0) layer.windows.channels = 0;
  if (route == Route::repacked) {
    layer.channels_last = true;
    layer.windows.channels = round_up(layer.windows.channels, run_of(p));
  }
  return layer;
}

// C's rows are what is contiguous in the result: with channels last the filters, and otherwise the windows.
Problem product_of(const Problem& p, Route route) {
  using namespace gemm;
  const Layer layer = as_read(p, route);
  const bool by_filter = p[kLayout] == kChannelsLast;
  const size_t images = by_filter ? 1 : 0;
  const size_t weights = 1 - images;
  const int64_t count = layer.windows.count();
  const Pitches pitches = layer.image_pitches();

  Problem product{p.precision};
  product[kTransA] = by_filter || layer.channels_last ? kTransposed : kAsIs;
  product[kM + images] = layer.batch * count;
  product[kM + weights] = layer.group_filters;
  product[kK] = product[kLda + weights] = layer.windows.size();
  product[gemm::kBatch] = layer.groups;
  product[kLda + images] = layer.windows.channels;
  product[kLdc] = by_filter ? layer.filters() : count;
  product[kStrideA + images] = layer.windows.channels * pitches.channel;
  product[kStrideA + weights] = layer.group_filters * layer.windows.size();
  product[kStrideC] = layer.group_filters * (by_filter ? 1 : count);
  product[kOffsetA + images] = route == Route::repacked ? 0 : p[kOffsetImages];
  product[kOffsetA + weights] = route == Route::repacked ? 0 : p[kOffsetWeights];
  product[kOffsetC] = p[kOffsetResult];
  product[gemm::kBias] = p[conv::kBias] == 0 ? kNoBias : by_filter ? kPerRow : kPerColumn;
  product[gemm::kActivation] = p[conv::kActivation];
  product[kStrideBias] = layer.group_filters;
  product[kShortcut] = p[conv::kEveryStage] != 0 ? gemm::kEveryStage : kNoShortcut;
  if (route != Route::plain) {
    product[kGathered] = by_filter ? kGatheredB : kGatheredA;
    product[kImageStride] = by_filter ? 0 : count * layer.filters();
  } else if (by_filter) {
    product[kLdb] = pitches.column;
  } else {
    // One product for each image.
    product[kM] = product[kLda] = count;
    product[gemm::kBatch] = layer.batch;
    product[kStrideA] = pitches.image;
    product[kStrideB] = product[kStrideBias] = 0;
  }
  return product;
}

// The WINDOW_ARGUMENTS of gather.cl.
std::vector<Argument> window_arguments(const Layer& layer) {
  const Windows::Slide& down = layer.windows.along[0];
  const Windows::Slide& across = layer.windows.along[1];
  // A flipped filter begins at the window's far end, and steps back.
  const int64_t sign = layer.windows.flipped ? -1 : 1;
  const auto start = [&](const Windows::Slide& slide) {
    return (layer.windows.flipped ? (slide.kernel - 1) * slide.dilation : 0) - slide.padding;
  };
  const Pitches pitches = layer.image_pitches();
  return {Argument::int32x4({down.image, across.image, start(down), start(across)}),
          Argument::int32x4({down.stride, across.stride, sign * down.dilation, sign * across.dilation}),
          Argument::int32x4({pitches.image, pitches.row, pitches.column, pitches.channel}),
          divisor_argument(across.places()),
          divisor_argument(down.places()),
          divisor_argument(layer.channels_last ? std::max<int64_t>(layer.windows.channels, 1) : across.kernel),
          divisor_argument(layer.channels_last ? across.kernel : down.kernel)};
}

// False if the copies are too large.
bool add_repacking(Schedule& schedule, const Device& device, const Problem& p) {
  using A = Argument;
  const Layer layer(p);
  const int64_t run = run_of(p);
  const int64_t group_runs = ceil_div(layer.windows.channels, run);
  const int64_t team = group_runs % 2 == 0 ? 2 : 1;
  std::vector<A> arguments;
  int64_t all_runs = 0;
  for (const int64_t operand : {0, 1}) {
    const int64_t pixels = operand == 0 ? layer.windows.pixels() : layer.taps();
    const int64_t groups = operand == 0 ? layer.groups : 1;
    const int64_t runs = (operand == 0 ? layer.batch : layer.filters()) * pixels * groups * group_runs;
    if (runs == 0 || runs > Routine::kMaxSize / run) return false;
    const Pitches pitches = Pitches::of(layer.channels_last, 1, pixels, groups * layer.windows.channels);
    const int64_t target = schedule.reserve_scratch(16 * runs) / 16 * run;
    schedule.move_to_scratch(operand, target);
    arguments.insert(
        arguments.end(),
        {A::buffer(operand), A::offset(operand), A::int32x4({pitches.image, pitches.column, pitches.channel, 0}),
         divisor_argument(pixels), divisor_argument(groups * group_runs / team), A::int32(runs), A::int64(target)});
    all_runs += runs;
  }
  arguments.insert(arguments.end(), {A::int32(layer.windows.channels), divisor_argument(team),
                                     divisor_argument(group_runs), A::scratch()});
  const int64_t group_size = gemm::helper_group_size(device);
  return gemm::add_first_stage(
      schedule, device,
      {{{sources::common_types, sources::common_divisor, sources::conv_repack}, build_options(p.precision)},
       "conv_repack",
       ceil_div(all_runs, group_size),
       group_size,
       std::move(arguments)},
      2 * 16 * static_cast<double>(all_runs));
}

class Implicit final : public Solver {
 public:
  explicit Implicit(const Solver& kernel) : kernel_(kernel) {}

  [[nodiscard]] std::string_view name() const override { return kernel_.name(); }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const Layer layer(p);
    auto plain = is_pointwise(layer) ? routed(device, p, config, Route::plain) : std::nullopt;
    if (plain && (layer.channels_last || layer.batch == 1)) return plain;
    // Tiles that run on from one image to the next waste less on small images.
    auto gathered = routed(device, p, config, Route::gathered);
    if (!gathered) gathered = routed(device, p, config, Route::repacked);
    return plain && (!gathered || plain->estimated_cycles < gathered->estimated_cycles) ? plain : gathered;
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    return is_contender(p) ? kernel_.parameters(device, typical(p)) : std::vector<Parameter>{};
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p, const Config& config) const override {
    return kernel_.promising(device, typical(p), config);
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    return kernel_.guesses(device, typical(p));
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    return is_contender(p) ? kernel_.suggestions(device, typical(p)) : std::vector<Config>{};
  }

 private:
  static Problem typical(const Problem& p) { return product_of(p, Route::gathered); }

  // With one filter in a group, a tile is nearly all waste.
  [[nodiscard]] bool is_contender(const Problem& p) const {
    const bool gathers = &kernel_ != &gemm::thin_solver() && &kernel_ != &gemm::unpacked_solver();
    return (gathers || is_pointwise(Layer(p))) &&
           (p[kGroups] == 1 || p[kFilters] > p[kGroups] || p[kChannels] > p[kGroups]);
  }

  [[nodiscard]] std::optional<Schedule> routed(const Device& device, const Problem& p, const Config& config,
                                               Route route) const {
    const Problem product = product_of(p, route);
    if (product[gemm::kK] > Routine::kMaxSize) return std::nullopt;
    auto schedule = kernel_.schedule(device, product, config);
    if (!schedule) return std::nullopt;
    if (route != Route::plain) {
      std::vector<Argument>& arguments = gemm::main_launch(*schedule).arguments;
      const std::vector<Argument> windows = window_arguments(as_read(p, route));
      arguments.insert(arguments.begin(), windows.begin(), windows.end());
    }
    if (p[kLayout] == kChannelsLast) schedule->swap_operands(0, 1);
    if (route == Route::repacked && !add_repacking(*schedule, device, p)) return std::nullopt;
    return schedule;
  }

  const Solver& kernel_;
};

}  // namespace

std::vector<const Solver*> implicit_solvers() {
  static const std::deque<Implicit> all = [] {
    std::deque<Implicit> solvers;
    for (const Solver* kernel : gemm::family().solvers) {
      if (kernel != &gemm::parts_solver()) solvers.emplace_back(*kernel);
    }
    return solvers;
  }();
  std::vector<const Solver*> pointers;
  pointers.reserve(all.size());
  for (const Implicit& solver : all) pointers.push_back(&solver);
  return pointers;
}

}  // namespace hone::kernels::conv
