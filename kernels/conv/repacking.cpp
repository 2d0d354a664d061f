// Describes repack.cl and join.cl.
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

// All pixels that the windows have along one side lie a multiple of this from the first.
int64_t step_between_used(const Windows::Slide& slide) {
  return std::gcd(std::gcd(slide.stride, slide.padding), slide.kernel > 1 ? slide.dilation : 0);
}

// The images, or the weights as images of one group.
struct Copy {
  int64_t operand, images, groups, height, width, copied_width;
  /// For joining: the column of a row's first tap, and the steps to the next window and the next tap.
  std::array<int64_t, 3> across;
  /// In the scratch memory, in elements.
  int64_t target = 0;
};
using Copies = std::array<Copy, 2>;

Copies copies_of(const Layer& layer, const Layer& copied) {
  const auto [down, across] = layer.windows.along;
  return {{{.operand = kImages,
            .images = layer.batch,
            .groups = layer.groups,
            .height = down.image,
            .width = across.image,
            .copied_width = copied.windows.along[1].image,
            .across = {layer.windows.first_tap(1), across.stride, layer.windows.tap_step(1)}},
           {.operand = kWeights,
            .images = layer.filters(),
            .groups = 1,
            .height = down.kernel,
            .width = across.kernel,
            .copied_width = copied.windows.along[1].kernel,
            .across = {0, 0, 1}}}};
}

// With channels last, the weights are A.
size_t factor_of(const Layer& layer, const Copy& copy) {
  return static_cast<size_t>(layer.channels_last ? 1 - copy.operand : copy.operand);
}

Launch channels_launch(const Problem& p, const Copies& copies, int64_t group_size) {
  using A = Argument;
  const Layer layer(p);
  const int64_t group_vectors = repacked(p, Packing::channels).windows.channels / vector_of(p);
  const auto team =
      std::min({static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(group_vectors))), int64_t{8}, group_size});
  Launch launch{.program = {{sources::common_types, sources::common_divisor, sources::conv_repack},
                            build_options(p.precision, {{"GROUP_SIZE", group_size}})},
                .kernel = "conv_repack",
                .group_size = group_size};
  std::array<int64_t, 2> work_groups{};
  for (const Copy& copy : copies) {
    const int64_t pixels = copy.height * copy.width;
    const Pitches pitches = Pitches::of(layer.channels_last, 1, pixels, copy.groups * layer.windows.channels);
    work_groups.at(copy.operand) =
        ceil_div(copy.images * pixels, group_size / team) * ceil_div(copy.groups * group_vectors, team);
    launch.add_struct({A::buffer(copy.operand), A::offset(copy.operand),
                       A::int32x4({pitches.image, pitches.column, pitches.channel, 0}), divisor_argument(pixels),
                       A::int32(copy.images * pixels), A::int32(copy.groups * group_vectors), A::int64(copy.target)});
  }
  const auto [down, across] = layer.windows.along;
  launch.add_struct({A::int32(work_groups[0]), A::int32(layer.windows.channels), A::int32(team),
                     divisor_argument(group_vectors), divisor_argument(across.image),
                     divisor_argument(step_between_used(down)), divisor_argument(step_between_used(across)),
                     A::scratch()});
  launch.groups = work_groups[0] + work_groups[1];
  return launch;
}

Launch filter_row_launch(const Problem& p, const Copies& copies, int64_t group_size) {
  using A = Argument;
  constexpr int64_t kRows = 4;
  const Layer layer(p);
  const int64_t taps = layer.windows.along[1].kernel;
  const int64_t group_vectors = repacked(p, Packing::filter_row).windows.channels / vector_of(p);
  Launch launch{.program = {{sources::common_types, sources::common_divisor, sources::conv_join},
                            build_options(p.precision, {{"GROUP_SIZE", group_size}, {"ROWS", kRows}})},
                .kernel = "conv_join",
                .group_size = group_size};
  std::array<int64_t, 2> work_groups{};
  for (const Copy& copy : copies) {
    const Pitches pitches =
        Pitches::of(layer.channels_last, copy.height, copy.width, copy.groups * layer.windows.channels);
    const int64_t bands = ceil_div(copy.height, kRows);
    work_groups.at(copy.operand) =
        ceil_div(copy.images * bands * copy.copied_width * copy.groups * group_vectors, group_size);
    launch.add_struct({A::buffer(copy.operand), A::offset(copy.operand),
                       A::int32x4({pitches.image, pitches.row, pitches.column, pitches.channel}),
                       A::int32x4({copy.width, copy.across[0], copy.across[1], copy.across[2]}),
                       divisor_argument(copy.groups), divisor_argument(copy.copied_width), divisor_argument(bands),
                       A::int32(copy.images), A::int32(copy.height), A::int64(copy.target)});
  }
  launch.add_struct({A::int32(work_groups[0]), A::int32(taps), divisor_argument(layer.windows.channels),
                     divisor_argument(group_vectors), A::scratch()});
  launch.groups = work_groups[0] + work_groups[1];
  return launch;
}

}  // namespace

Layer repacked(const Problem& p, Packing packing) {
  Layer layer(p);
  layer.channels_last = true;
  if (Windows::Slide& across = layer.windows.along[1]; packing == Packing::filter_row) {
    layer.windows.channels *= across.kernel;
    across = {.image = across.places(), .kernel = 1, .padding = 0, .stride = 1, .dilation = 1};
  }
  // A vector is half a sector of the cache. Pixels that begin within one take twice as long to read.
  const int64_t channels = layer.windows.channels;
  layer.windows.channels = round_up(channels, (channels > vector_of(p) ? 2 : 1) * vector_of(p));
  return layer;
}

std::optional<gemm::Preparation> repacking(const Device& device, const Problem& p, Packing packing) {
  const Layer layer(p);
  if (layer.windows.pixels() == 0) return std::nullopt;
  const Layer copied = repacked(p, packing);
  const Copies copies = copies_of(layer, copied);
  const auto bytes = static_cast<int64_t>(element_bytes(p.precision));
  gemm::Preparation preparation{};
  for (const Copy& copy : copies) {
    // In floating point, as a large padding can make it overflow.
    const double elements = static_cast<double>(copy.images * copy.groups) * static_cast<double>(copy.height) *
                            static_cast<double>(copy.copied_width) * static_cast<double>(copied.windows.channels);
    if (elements == 0 || elements > Routine::kMaxSize) return std::nullopt;
    preparation.factor_bytes.at(factor_of(layer, copy)) = static_cast<int64_t>(elements) * bytes;
    preparation.moved_bytes += 2 * elements * static_cast<double>(bytes);
  }
  // Each work-item of repack.cl has 36 bytes of local memory.
  const auto group_size =
      std::min(gemm::helper_group_size(device),
               static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(device.local_bytes / 36))));
  preparation.launch = [=](std::array<int64_t, 2> targets) {
    Copies placed = copies;
    for (Copy& copy : placed) copy.target = targets.at(factor_of(layer, copy)) / bytes;
    return (packing == Packing::channels ? channels_launch : filter_row_launch)(p, placed, group_size);
  };
  return preparation;
}

}  // namespace hone::kernels::conv
