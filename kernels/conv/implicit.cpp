// A convolution on any of GEMM's kernels, which read its windows through the view of windows.cl.
#include "kernels/common/divisor.hpp"
#include "kernels/conv/repacking.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::conv {
namespace {

using gemm::Factor;
using gemm::Product;

// How the images and weights reach the kernel.
struct Route {
  /// If not, each window is one pixel, so the images are matrices already.
  bool is_viewed = true;
  /// Empty if they are read where they lie.
  std::optional<Packing> packing = {};
};

bool is_pointwise(const Layer& layer) {
  return layer.windows.pixels() > 0 && (layer.channels_last || layer.groups == 1) &&
         std::ranges::all_of(layer.windows.along, [](const Windows::Slide& slide) {
           return slide.kernel == 1 && slide.stride == 1 && slide.padding == 0;
         });
}

// The layer whose images and weights the kernel reads.
Layer as_read(const Problem& p, Route route) {
  Layer layer = route.packing ? repacked(p, *route.packing) : Layer(p);
  if (layer.windows.pixels() == 0) layer.windows.channels = 0;
  return layer;
}

gemm::View windows_view(const Layer& layer, Precision precision) {
  const Windows::Slide& down = layer.windows.along[0];
  const Windows::Slide& across = layer.windows.along[1];
  const Pitches pitches = layer.image_pitches();
  return {{sources::conv_windows},
          {Argument::int32x4({down.image, across.image, layer.windows.first_tap(0), layer.windows.first_tap(1)}),
           Argument::int32x4({down.stride, across.stride, layer.windows.tap_step(0), layer.windows.tap_step(1)}),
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
  const bool by_image = !route.is_viewed && !by_filter;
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
                      .ld = route.is_viewed ? layer.windows.channels : plain_ld,
                      .stride = batch > 1 ? image_stride : 0,
                      .offset = route.packing ? 0 : p[kOffsetImages],
                      .viewed = route.is_viewed};
  const Factor weights{.operand = kWeights,
                       .type = p.precision,
                       .along_k = true,
                       .line_length = k,
                       .lines = layer.group_filters,
                       .ld = k,
                       .stride = batch > 1 && !by_image ? layer.group_filters * k : 0,
                       .offset = route.packing ? 0 : p[kOffsetWeights]};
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

// The first wins a tie.
std::optional<Schedule> quicker_of(std::optional<Schedule> first, std::optional<Schedule> second) {
  return std::move(second && (!first || second->estimated_cycles < first->estimated_cycles) ? second : first);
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
    auto plain = is_pointwise(layer) ? routed(device, p, config, {.is_viewed = false}) : std::nullopt;
    if (plain && (layer.channels_last || layer.batch == 1)) return plain;
    auto viewed = routed(device, p, config, {});
    if (!viewed) viewed = on_copies(device, p, config);
    // Tiles that run on from one image to the next waste less on small images.
    return quicker_of(std::move(viewed), std::move(plain));
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    return is_contender(p) ? ProductSolver::suggestions(device, p) : std::vector<Config>{};
  }

 private:
  [[nodiscard]] Product typical(const Problem& p) const override { return product_of(p, {}); }

  // With one filter in a group, a tile is nearly all waste.
  [[nodiscard]] bool is_contender(const Problem& p) const {
    return (kernel_.takes_views() || is_pointwise(Layer(p))) &&
           (p[kGroups] == 1 || p[kFilters] > p[kGroups] || p[kChannels] > p[kGroups]);
  }

  [[nodiscard]] std::optional<Schedule> on_copies(const Device& device, const Problem& p, const Config& config) const {
    auto padded = routed(device, p, config, {.packing = Packing::channels});
    // A few channels leave most of a vector empty, and then a row of the filter makes a shorter k.
    if (repacked(p, Packing::filter_row).windows.size() >= repacked(p, Packing::channels).windows.size()) return padded;
    return quicker_of(std::move(padded), routed(device, p, config, {.packing = Packing::filter_row}));
  }

  [[nodiscard]] std::optional<Schedule> routed(const Device& device, const Problem& p, const Config& config,
                                               Route route) const {
    auto preparation = route.packing ? repacking(device, p, *route.packing) : std::nullopt;
    if (route.packing && !preparation) return std::nullopt;
    Product product = product_of(p, route);
    product.preparation = std::move(preparation);
    if (product.k > Routine::kMaxSize) return std::nullopt;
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
