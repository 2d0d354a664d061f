// Describes repack.cl.
#include "kernels/conv/repacking.hpp"

#include <bit>
#include <numeric>

#include "kernels/common/divisor.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::conv {
namespace {

int64_t vector_of(const Problem& p) { return 16 / static_cast<int64_t>(element_bytes(p.precision)); }

int64_t joined_pixels(const Layer& layer, Packing packing) {
  return packing == Packing::filter_row ? layer.windows.along[1].kernel : 1;
}

// All pixels that the windows have along one side lie a multiple of this from the first.
int64_t step_between_used(const Windows::Slide& slide) {
  return std::gcd(std::gcd(slide.stride, slide.padding), slide.kernel > 1 ? slide.dilation : 0);
}

// The images, or the weights as images of one group.
struct Original {
  int64_t operand, images, groups, height, width, copied_width;
  /// The column of a row's first tap, and the steps to the next window and the next tap.
  int64_t first, stride, step;

  [[nodiscard]] int64_t copied_pixels() const { return images * height * copied_width; }
};

std::array<Original, 2> originals(const Layer& layer, const Layer& copy) {
  const auto [down, across] = layer.windows.along;
  const Windows::Slide& copied = copy.windows.along[1];
  return {{{kImages, layer.batch, layer.groups, down.image, across.image, copied.image, layer.windows.first_tap(1),
            across.stride, layer.windows.tap_step(1)},
           {kWeights, layer.filters(), 1, down.kernel, across.kernel, copied.kernel, 0, 0, 1}}};
}

// With channels last, the weights are A.
size_t factor_of(const Layer& layer, const Original& original) {
  return static_cast<size_t>(layer.channels_last ? 1 - original.operand : original.operand);
}

Launch repack_launch(int64_t group_size, const Problem& p, Packing packing, std::array<int64_t, 2> targets) {
  using A = Argument;
  const Layer layer(p);
  const Layer copy = repacked(p, packing);
  const int64_t channels = layer.windows.channels;
  const int64_t group_vectors = copy.windows.channels / vector_of(p);
  const auto team =
      std::min({static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(group_vectors))), int64_t{8}, group_size});
  const bool joins = packing == Packing::filter_row;
  Launch launch{.program = {{sources::common_types, sources::common_divisor, sources::conv_repack},
                            build_options(p.precision, {{"GROUP_SIZE", group_size}, {"JOINS_PIXELS", joins}})},
                .kernel = "conv_repack",
                .group_size = group_size,
                .detail = joins ? "joins the pixels under each row of the filter" : ""};
  std::array<int64_t, 2> work_groups{};
  for (const Original& each : originals(layer, copy)) {
    const Pitches pitches = Pitches::of(layer.channels_last, each.height, each.width, each.groups * channels);
    work_groups.at(each.operand) =
        ceil_div(each.copied_pixels(), group_size / team) * ceil_div(each.groups * group_vectors, team);
    launch.add_struct({A::buffer(each.operand), A::offset(each.operand),
                       A::int32x4({pitches.image, pitches.row, pitches.column, pitches.channel}),
                       A::int32x4({each.width, each.first, each.stride, each.step}),
                       divisor_argument(each.copied_width), divisor_argument(each.height),
                       A::int32(each.copied_pixels()), A::int32(each.groups * group_vectors),
                       A::int64(targets.at(factor_of(layer, each)) / 16 * vector_of(p))});
  }
  launch.add_struct({A::int32(work_groups[0]), A::int32(channels * joined_pixels(layer, packing)), A::int32(team),
                     divisor_argument(channels), divisor_argument(group_vectors),
                     divisor_argument(step_between_used(copy.windows.along[0])),
                     divisor_argument(step_between_used(copy.windows.along[1])), A::scratch()});
  launch.groups = work_groups[0] + work_groups[1];
  return launch;
}

}  // namespace

Layer repacked(const Problem& p, Packing packing) {
  Layer layer(p);
  layer.channels_last = true;
  layer.windows.channels = round_up(layer.windows.channels * joined_pixels(layer, packing), vector_of(p));
  Windows::Slide& across = layer.windows.along[1];
  if (packing == Packing::filter_row)
    across = {.image = across.places(), .kernel = 1, .padding = 0, .stride = 1, .dilation = 1};
  return layer;
}

std::optional<gemm::Preparation> repacking(const Device& device, const Problem& p, Packing packing) {
  const Layer layer(p);
  const Layer copy = repacked(p, packing);
  if (layer.windows.pixels() == 0) return std::nullopt;
  // Each work-item has 36 bytes of local memory.
  const auto group_size =
      std::min(gemm::helper_group_size(device),
               static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(device.local_bytes / 36))));
  gemm::Preparation preparation{
      .launch = [=](std::array<int64_t, 2> targets) { return repack_launch(group_size, p, packing, targets); }};
  for (const Original& each : originals(layer, copy)) {
    // In floating point, as a large padding can make it overflow.
    const double elements = static_cast<double>(each.images * each.groups) * static_cast<double>(each.height) *
                            static_cast<double>(each.copied_width) * static_cast<double>(copy.windows.channels);
    if (elements == 0 || elements > Routine::kMaxSize) return std::nullopt;
    const int64_t bytes = static_cast<int64_t>(elements) / vector_of(p) * 16;
    preparation.factor_bytes.at(factor_of(layer, each)) = bytes;
    preparation.moved_bytes += 2 * static_cast<double>(bytes);
  }
  return preparation;
}

}  // namespace hone::kernels::conv
