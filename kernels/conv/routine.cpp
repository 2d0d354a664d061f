#include "core/error.hpp"
#include "kernels/common/reference.hpp"
#include "kernels/conv/family.hpp"
#include "kernels/gemm/epilogue.hpp"

namespace hone::kernels::conv {
namespace {

constexpr Field count_field(std::string_view name, std::string_view help, std::string_view aliases = {}) {
  return {.name = name, .kind = Field::Kind::size, .help = help, .aliases = aliases};
}

constexpr std::array<Field, 21> kLayerFields = {{
    {.name = "layout",
     .kind = Field::Kind::label,
     .help = "How images lie in memory",
     .labels = "NCHW NHWC",
     .synonyms = "channels_first=NCHW channels_last=NHWC",
     .is_default_for_lists = true},
    {.name = "batch",
     .kind = Field::Kind::size,
     .help = "The number of images. Default: 1",
     .aliases = "n batch_size",
     .role = Field::Role::batch},
    count_field("channels", "Of an image, in all groups", "c in_channels"),
    count_field("height", "Of an image", "h in_h"),
    count_field("width", "Of an image", "w in_w"),
    count_field("filters", "The channels of the result, in all groups", "k out_channels"),
    count_field("kernel_h", "The height of a filter", "r"),
    count_field("kernel_w", "The width of a filter", "s"),
    count_field("pad_h", "The rows of zeros above and below. Default: 0"),
    count_field("pad_w", "The columns of zeros on each side. Default: 0"),
    count_field("stride_h", "The rows from one window to the next. Default: 1"),
    count_field("stride_w", "The columns from one window to the next. Default: 1"),
    count_field("dilation_h", "The rows from one tap of a filter to the next. Default: 1"),
    count_field("dilation_w", "The columns from one tap of a filter to the next. Default: 1"),
    count_field("groups", "A filter sees only its own group's channels. Default: 1", "g"),
    {.name = "flipped", .kind = Field::Kind::option, .help = "Reverses the filters", .labels = "no yes"},
    {.name = "bias",
     .kind = Field::Kind::option,
     .labels = "none filter",
     .synonyms = "0=none false=none no=none 1=filter true=filter yes=filter"},
    gemm::kActivationField,
    offset_field("offset_images"),
    offset_field("offset_weights"),
    offset_field("offset_result"),
}};

// The sizes from kBatch to kGroups.
using LayerSizes = std::array<int64_t, kGroups + 1 - kBatch>;

class Convolution final : public Routine {
 public:
  [[nodiscard]] std::string_view name() const override { return "conv"; }
  [[nodiscard]] std::span<const Field> fields() const override { return kLayerFields; }
  [[nodiscard]] std::optional<Precision> precision_for(Precision wanted) const override {
    return is_complex(wanted) ? std::nullopt : std::optional(wanted);
  }

  [[nodiscard]] int64_t default_value(const Problem& /*problem*/, size_t field) const override {
    if (field >= kChannels && field < kPadding) return Problem::kUnset;
    return field == kBatch || (field >= kStride && field <= kGroups) ? 1 : 0;
  }

  void normalize(Problem& p) const override {
    if (is_complex(p.precision)) throw Error("a convolution is real, and {} is not", hone::name(p.precision));
    for (size_t field = kKernel; field <= kGroups; ++field) {
      if (p[field] == 0 && field != kPadding && field != kPadding + 1)
        throw Error("{} is 0", kLayerFields.at(field).name);
    }
    for (const Index field : {kChannels, kFilters}) {
      if (p[field] % p[kGroups] != 0)
        throw Error("{} is {}, which {} groups cannot share", kLayerFields.at(field).name, p[field], p[kGroups]);
    }
    const auto limit = [](std::string_view what, std::initializer_list<int64_t> factors) {
      double product = 1;
      for (const int64_t factor : factors) product *= static_cast<double>(std::max<int64_t>(factor, 1));
      if (product > kMaxSize) throw Error("{} is above the limit of {}", what, kMaxSize);
    };
    const Layer layer(p);
    for (const Windows::Slide& slide : layer.windows.along) {
      limit("a padded side", {slide.image + 2 * slide.padding});
      limit("a dilated side", {slide.kernel, slide.dilation});
    }
    limit("the number of elements in the images", {p[kBatch], p[kChannels], p[kHeight], p[kWidth]});
    limit("the number of windows", {p[kBatch], layer.windows.count()});
    limit("the size of a filter", {layer.windows.channels, layer.taps()});
    check_layout(*this, p);
  }

  [[nodiscard]] std::vector<std::string_view> option_samples(Precision /*precision*/) const override {
    return {
        "batch=8 channels=64 height=28 width=28 filters=64 kernel_h=3 kernel_w=3 flipped=yes bias=filter "
        "activation=relu"};
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    const Layer layer(p);
    std::vector all = {
        Operand::input("the images", p.precision, p[kOffsetImages], p[kBatch] * layer.image_pitches().image),
        Operand::input("the weights", p.precision, p[kOffsetWeights], p[kFilters] * layer.windows.size()),
        Operand::output("the result", p.precision, p[kOffsetResult], p[kBatch] * layer.windows.count() * p[kFilters])};
    if (p[kBias] != 0) all.push_back(Operand::input("the bias", p.precision, 0, p[kFilters]));
    return all;
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    double product = 2;
    for (const int64_t size : sizes(p)) product *= static_cast<double>(size);
    return product;
  }

  [[nodiscard]] double bytes(const Problem& p) const override {
    double elements = 0;
    for (const Operand& operand : operands(p)) elements += static_cast<double>(operand.extent);
    return elements * static_cast<double>(element_bytes(p.precision));
  }

  // Those of each group's product.
  [[nodiscard]] std::vector<Axis> axes() const override { return {{"windows"}, {"filters"}, {"depth"}, {"groups"}}; }
  [[nodiscard]] Sizes sizes(const Problem& p) const override {
    const Layer layer(p);
    return {layer.batch * layer.windows.count(), layer.group_filters, layer.windows.size(), layer.groups};
  }

  [[nodiscard]] std::string_view size_class(const Problem& p) const override {
    if (p[kGroups] > 1) return p[kGroups] == p[kChannels] ? "depthwise" : "grouped";
    return Layer(p).taps() == 1 ? "pointwise" : "dense";
  }

  [[nodiscard]] std::string brief(const Problem& p) const override {
    std::string text = formatted("{} {}x{}x{}x{} by {}x{}x{}", labels(p), p[kBatch], p[kChannels], p[kHeight],
                                 p[kWidth], p[kFilters], p[kKernel], p[kKernel + 1]);
    for (const auto& [field, word] : {std::pair{kPadding, " pad "}, {kStride, " stride "}, {kDilation, " dilation "}}) {
      if (p[field] != p[field + 1]) {
        text += formatted("{}{}x{}", word, p[field], p[field + 1]);
      } else if (p[field] != default_value(p, field)) {
        text += formatted("{}{}", word, p[field]);
      }
    }
    return p[kGroups] > 1 ? formatted("{} groups {}", text, p[kGroups]) : text;
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    const Layer layer(p);
    const int64_t count = layer.windows.count();
    Expecting expecting(flops(p), effort);
    const auto some =
        static_cast<int64_t>(std::clamp(effort / 256 / static_cast<double>(layer.windows.size() + 1), 6.0, 96.0));
    for (const int64_t window : expecting.indices(layer.batch * count, some)) {
      for (const int64_t filter : expecting.indices(layer.filters(), 6)) {
        const int64_t index = layer.channels_last
                                  ? window * layer.filters() + filter
                                  : (window / count * layer.filters() + filter) * count + window % count;
        expecting.start(index);
        add_terms(expecting, layer, window, filter, scalars.alpha, input);
        if (scalars.beta != 0.0) expecting.add(scalars.beta * input(2, index));
        if (p[kBias] != 0) expecting.add(input(3, filter));
      }
    }
    Expectation expectation = std::move(expecting).finished();
    for (ExpectedValue& value : expectation.values)
      value = gemm::activated(value, gemm::Activation{p[kActivation]}, p.precision);
    return expectation;
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    // Aligned and unaligned, with and without groups; deep enough to split k; and plain products.
    std::vector<Problem> problems = {sized(like, {3, 16, 10, 12, 24, 3, 3, 1, 1, 1, 1, 1, 1, 1}, 64),
                                     sized(like, {2, 10, 11, 9, 14, 2, 3, 0, 2, 2, 1, 1, 2, 2}, 65),
                                     sized(like, {1, 48, 5, 4, 16, 3, 3, 2, 1, 1, 2, 2, 1, 2}, 64),
                                     sized(like, {1, 24, 4, 10, 16, 1, 1, 0, 0, 1, 1, 1, 1, 1}, 64),
                                     sized(like, {1, 7, 3, 5, 9, 1, 1, 0, 0, 1, 1, 1, 1, 1}, 65)};
    problems[2][kShortcut] = gemm::kEveryStage;
    // A first layer, whose pixels are joined.
    problems.push_back(sized(like, {2, 3, 9, 23, 16, 5, 7, 2, 3, 2, 2, 1, 1, 1}, 65));
    if (element_bytes(like.precision) == 2) {
      problems.push_back(sized(like, {4, 8, 14, 14, 24, 3, 3, 1, 1, 1, 1, 1, 1, 1}, 64));
      problems.back()[kShortcut] = gemm::kTwoGroups;
    }
    // Few channels in a group. The depthwise kernel has programs for each kind of filter, so these have that of `like`.
    const bool is_small = std::ranges::max(std::span(like.values).subspan(kKernel, kGroups - kKernel)) <= 32;
    for (const auto& [channels, filters, groups] : {std::array{16, 16, 16}, {4, 16, 2}, {3, 3, 3}, {4, 6, 2}}) {
      Problem p = sized(like, {2, channels, 13, 10, filters, 3, 3, 1, 1, 1, 1, 1, 1, groups}, groups == 3 ? 65 : 64);
      if (is_small) std::copy(&like.values[kKernel], &like.values[kGroups], &p[kKernel]);
      problems.push_back(p);
    }
    return problems;
  }

  [[nodiscard]] std::vector<Problem> of_all_sizes(const Problem& like) const override {
    std::vector<Problem> problems;
    for (const int64_t batch : {1, 32}) {
      for (const int64_t channels : {32, 128, 512}) {
        for (const int64_t groups : {int64_t{1}, channels}) {
          const int64_t side = 3584 / channels;
          problems.push_back(sized(like, {batch, channels, side, side, channels, 3, 3, 1, 1, 1, 1, 1, 1, groups}, 0));
        }
      }
    }
    return problems;
  }

 private:
  static Problem sized(Problem p, const LayerSizes& values, int64_t offset) {
    std::ranges::copy(values, &p[kBatch]);
    p[kOffsetImages] = p[kOffsetWeights] = p[kOffsetResult] = offset;
    return p;
  }

  static void add_terms(Expecting& expecting, const Layer& layer, int64_t window, int64_t filter, Number alpha,
                        const InputReader& input) {
    const Windows& windows = layer.windows;
    const Windows::Slide& down = windows.along[0];
    const Windows::Slide& across = windows.along[1];
    const Pitches images = layer.image_pitches();
    const Pitches weights = Pitches::of(layer.channels_last, down.kernel, across.kernel, windows.channels);
    const auto reached = [&](const Windows::Slide& slide, int64_t place, int64_t tap) {
      return place * slide.stride - slide.padding + (windows.flipped ? slide.kernel - 1 - tap : tap) * slide.dilation;
    };
    const int64_t first =
        window / windows.count() * images.image + filter / layer.group_filters * windows.channels * images.channel;
    for (int64_t r = 0; r < down.kernel; ++r) {
      for (int64_t s = 0; s < across.kernel; ++s) {
        const int64_t y = reached(down, window % windows.count() / across.places(), r);
        const int64_t x = reached(across, window % across.places(), s);
        const bool is_padding = y < 0 || y >= down.image || x < 0 || x >= across.image;
        for (int64_t c = 0; c < windows.channels; ++c) {
          const Number pixel =
              is_padding ? 0 : input(0, first + y * images.row + x * images.column + c * images.channel);
          // Kernels multiply the padding too, and a check fills only what is read here with numbers.
          expecting.add(alpha * pixel *
                        input(1, filter * weights.image + r * weights.row + s * weights.column + c * weights.channel));
        }
      }
    }
  }
};

}  // namespace

Layer::Layer(const Problem& p)
    : windows{p[kChannels] / p[kGroups], {}, p[kFlipped] != 0},
      channels_last(p[kLayout] == kChannelsLast),
      batch(p[kBatch]),
      groups(p[kGroups]),
      group_filters(p[kFilters] / p[kGroups]) {
  for (const size_t i : {0, 1})
    windows.along.at(i) = {p[kHeight + i], p[kKernel + i], p[kPadding + i], p[kStride + i], p[kDilation + i]};
}

const Routine& routine() {
  static const Convolution convolution;
  return convolution;
}

}  // namespace hone::kernels::conv
