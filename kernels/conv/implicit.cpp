// A convolution on any of GEMM's kernels, which read its windows through the view of windows.cl.
#include <bit>
#include <numeric>

#include "kernels/common/divisor.hpp"
#include "kernels/common/options.hpp"
#include "kernels/conv/family.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::conv {
namespace {

using gemm::Factor;
using gemm::Product;

constexpr int64_t kImages = 0, kWeights = 1;

// How the images and weights reach the kernel.
enum class Route : uint8_t {
  plain,     ///< each window is one pixel, so the images are matrices already
  viewed,    ///< where they lie
  repacked,  ///< viewed in the copies that repack.cl makes, for kernels that read whole vectors of channels
};

int64_t vector_of(const Problem& p) { return 16 / static_cast<int64_t>(element_bytes(p.precision)); }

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
    layer.windows.channels = round_up(layer.windows.channels, vector_of(p));
  }
  return layer;
}

gemm::View windows_view(const Layer& layer, Precision precision) {
  const Windows::Slide& down = layer.windows.along[0];
  const Windows::Slide& across = layer.windows.along[1];
  // A flipped filter begins at the window's far end, and steps back.
  const int64_t sign = layer.windows.flipped ? -1 : 1;
  const auto start = [&](const Windows::Slide& slide) {
    return (layer.windows.flipped ? (slide.kernel - 1) * slide.dilation : 0) - slide.padding;
  };
  const Pitches pitches = layer.image_pitches();
  return {{sources::conv_windows},
          {Argument::int32x4({down.image, across.image, start(down), start(across)}),
           Argument::int32x4({down.stride, across.stride, sign * down.dilation, sign * across.dilation}),
           Argument::int32x4({pitches.image, pitches.row, pitches.column, pitches.channel}),
           divisor_argument(across.places()), divisor_argument(down.places()),
           divisor_argument(layer.channels_last ? std::max<int64_t>(layer.windows.channels, 1) : across.kernel),
           divisor_argument(layer.channels_last ? across.kernel : down.kernel)},
          // Windows overlap, so each adds about one pixel's channels.
          static_cast<double>(layer.windows.channels) * static_cast<double>(element_bytes(precision))};
}

// C's rows are what is contiguous in the result: with channels last the filters, and otherwise the windows.
Product product_of(const Problem& p, Route route) {
  const Layer layer = as_read(p, route);
  const bool by_filter = p[kLayout] == kChannelsLast;
  // Each image of a plain layer with channels first is a product of its own.
  const bool by_image = route == Route::plain && !by_filter;
  const int64_t count = layer.windows.count();
  const int64_t windows = by_image ? count : layer.batch * count;
  const int64_t k = layer.windows.size();
  const int64_t batch = by_image ? layer.batch : layer.groups;
  const Pitches pitches = layer.image_pitches();

  const int64_t plain_ld = by_filter ? pitches.column : count;
  const int64_t image_stride = by_image ? pitches.image : layer.windows.channels * pitches.channel;
  const Factor images{.operand = kImages,
                      .type = p.precision,
                      .along_k = layer.channels_last,
                      .line_length = layer.channels_last ? k : windows,
                      .lines = layer.channels_last ? windows : k,
                      .ld = route == Route::plain ? plain_ld : layer.windows.channels,
                      .stride = batch > 1 ? image_stride : 0,
                      .offset = route == Route::repacked ? 0 : p[kOffsetImages],
                      .viewed = route != Route::plain};
  const Factor weights{.operand = kWeights,
                       .type = p.precision,
                       .along_k = true,
                       .line_length = k,
                       .lines = layer.group_filters,
                       .ld = k,
                       .stride = batch > 1 && !by_image ? layer.group_filters * k : 0,
                       .offset = route == Route::repacked ? 0 : p[kOffsetWeights]};
  gemm::Result result = result_of(p);
  result.stride = layer.group_filters * (by_filter ? 1 : count);
  result.bias_stride = by_image ? 0 : layer.group_filters;
  if (images.viewed && !by_filter) result.image_stride = count * layer.filters();
  return {.precision = p.precision,
          .m = by_filter ? layer.group_filters : windows,
          .n = by_filter ? windows : layer.group_filters,
          .k = k,
          .batch = batch,
          .a = by_filter ? weights : images,
          .b = by_filter ? images : weights,
          .c = result,
          .shortcut = gemm::Shortcut{p[kShortcut]},
          .view = images.viewed ? std::optional(windows_view(layer, p.precision)) : std::nullopt};
}

// All pixels that the windows have along one side lie a multiple of this from the first.
int64_t step_between_used(const Windows::Slide& slide) {
  return std::gcd(std::gcd(slide.stride, slide.padding), slide.kernel > 1 ? slide.dilation : 0);
}

// Empty if the copies are too large.
std::optional<gemm::Preparation> repacking(const Device& device, const Problem& p) {
  using A = Argument;
  const Layer layer(p);
  const int64_t group_vectors = ceil_div(layer.windows.channels, vector_of(p));
  const std::array vectors = {layer.batch * layer.windows.pixels() * layer.groups * group_vectors,
                              layer.filters() * layer.taps() * group_vectors};
  if (std::ranges::min(vectors) == 0 || std::ranges::max(vectors) > Routine::kMaxSize / vector_of(p))
    return std::nullopt;
  // With channels last, the weights are A.
  const auto factor_of = [swapped = layer.channels_last](int64_t operand) { return swapped ? 1 - operand : operand; };
  // Each work-item has 36 bytes of local memory.
  const auto group_size =
      std::min(gemm::helper_group_size(device),
               static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(device.local_bytes / 36))));
  const auto launch = [=](std::array<int64_t, 2> targets) {
    const auto team =
        std::min({static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(group_vectors))), int64_t{8}, group_size});
    Launch repack{.program = {{sources::common_types, sources::common_divisor, sources::conv_repack},
                              build_options(p.precision, {{"GROUP_SIZE", group_size}})},
                  .kernel = "conv_repack",
                  .group_size = group_size};
    std::array<int64_t, 2> work_groups{};
    for (const int64_t operand : {kImages, kWeights}) {
      const int64_t pixels = operand == kImages ? layer.windows.pixels() : layer.taps();
      const int64_t groups = operand == kImages ? layer.groups : 1;
      const int64_t all_pixels = pixels * (operand == kImages ? layer.batch : layer.filters());
      const Pitches pitches = Pitches::of(layer.channels_last, 1, pixels, groups * layer.windows.channels);
      work_groups.at(operand) = ceil_div(all_pixels, group_size / team) * ceil_div(groups * group_vectors, team);
      repack.add_struct({A::buffer(operand), A::offset(operand),
                         A::int32x4({pitches.image, pitches.column, pitches.channel, 0}), divisor_argument(pixels),
                         A::int32(all_pixels), A::int32(groups * group_vectors),
                         A::int64(targets.at(factor_of(operand)) / 16 * vector_of(p))});
    }
    const auto [down, across] = layer.windows.along;
    repack.add_struct({A::int32(work_groups[0]), A::int32(layer.windows.channels), A::int32(team),
                       divisor_argument(group_vectors), divisor_argument(across.image),
                       divisor_argument(step_between_used(down)), divisor_argument(step_between_used(across)),
                       A::scratch()});
    repack.groups = work_groups[0] + work_groups[1];
    return repack;
  };
  return gemm::Preparation{{16 * vectors.at(factor_of(0)), 16 * vectors.at(factor_of(1))},
                           2 * 16 * static_cast<double>(vectors[0] + vectors[1]),
                           launch};
}

class Implicit final : public gemm::ProductSolver {
 public:
  using ProductSolver::ProductSolver;

  [[nodiscard]] bool applies(const Device& device, const Problem& p) const override {
    return is_contender(p) && ProductSolver::applies(device, p);
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const Layer layer(p);
    auto plain = is_pointwise(layer) ? routed(device, p, config, Route::plain) : std::nullopt;
    if (plain && (layer.channels_last || layer.batch == 1)) return plain;
    // Tiles that run on from one image to the next waste less on small images.
    auto viewed = routed(device, p, config, Route::viewed);
    if (!viewed) viewed = routed(device, p, config, Route::repacked);
    return plain && (!viewed || plain->estimated_cycles < viewed->estimated_cycles) ? plain : viewed;
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    return is_contender(p) ? ProductSolver::suggestions(device, p) : std::vector<Config>{};
  }

 private:
  [[nodiscard]] Product typical(const Problem& p) const override { return product_of(p, Route::viewed); }

  // With one filter in a group, a tile is nearly all waste.
  [[nodiscard]] bool is_contender(const Problem& p) const {
    return (kernel_.takes_views() || is_pointwise(Layer(p))) &&
           (p[kGroups] == 1 || p[kFilters] > p[kGroups] || p[kChannels] > p[kGroups]);
  }

  [[nodiscard]] std::optional<Schedule> routed(const Device& device, const Problem& p, const Config& config,
                                               Route route) const {
    Product product = product_of(p, route);
    if (route == Route::repacked) product.preparation = repacking(device, p);
    if (product.k > Routine::kMaxSize || (route == Route::repacked && !product.preparation)) return std::nullopt;
    return kernel_.schedule(device, product, config);
  }
};

}  // namespace

gemm::Result result_of(const Problem& p) {
  const Layer layer(p);
  const gemm::Bias per_filter = layer.channels_last ? gemm::kPerRow : gemm::kPerColumn;
  return {.type = p.precision,
          .ld = layer.channels_last ? layer.filters() : layer.windows.count(),
          .stride = layer.filters() * layer.windows.count(),
          .bias = p[kBias] == 0 ? gemm::kNoBias : per_filter,
          .activation = gemm::Activation{p[kActivation]}};
}

Family family() {
  // Imported results are of version 1, so those of a user's kernel of this name keep their own files.
  Family family = gemm::family_on_kernels<Implicit>("conv", 2, routine());
  static const Implicit broadcast(broadcast_kernel());
  family.solvers.insert(family.solvers.begin(), {&depthwise_solver(), &broadcast});
  return family;
}

}  // namespace hone::kernels::conv
