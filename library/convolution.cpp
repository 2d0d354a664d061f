#include "library/convolution.hpp"

#include "kernels/catalogue.hpp"
#include "library/routines.hpp"

namespace hone::blas {

const Family& convolution_family() {
  static const Family& family = kernels::catalogue().named("conv");
  return family;
}

Problem Convolution::part_from(Precision precision, int64_t first) const {
  using namespace kernels::conv;
  // Kernels count a launch's windows, and the elements of its images, in 31 bits.
  const int64_t most =
      std::max<int64_t>(Routine::kMaxSize / std::max(windows.pixels() * windows.channels, windows.count()), 1);
  Problem problem{precision,
                  {channels_last ? kChannelsLast : kChannelsFirst, std::min(batch - first, most), windows.channels}};
  for (const size_t i : {0, 1}) {
    const kernels::Windows::Slide& slide = windows.along.at(i);
    problem[kHeight + i] = slide.image;
    problem[kKernel + i] = slide.kernel;
    problem[kPadding + i] = slide.padding;
    problem[kStride + i] = slide.stride;
    problem[kDilation + i] = slide.dilation;
  }
  problem[kFilters] = filters;
  problem[kGroups] = groups;
  problem[kFlipped] = windows.flipped ? 1 : 0;
  problem[kBias] = bias ? 1 : 0;
  problem[kActivation] = activation;
  problem[kOffsetImages] = phase(placed(first)[0]);
  problem[kOffsetWeights] = phase(weights);
  problem[kOffsetResult] = phase(placed(first)[2]);
  return problem;
}

std::array<Location, 4> Convolution::placed(int64_t first) const {
  std::array all = locations(images, weights, result, bias.value_or(Vector{}));
  all[0].offset += first * windows.pixels() * windows.channels;
  all[2].offset += first * windows.count() * filters;
  return all;
}

void convolve(Call& call, const Convolution& layer, const Scalars& scalars) {
  layer.for_each_part(call.precision(), [&](const Problem& part, int64_t first) {
    call.add(convolution_family(), part, scalars, layer.placed(first));
  });
}

void convgemm(Call& call, const kernels::Windows& windows, int64_t filters, int64_t batch, const Vector& images,
              const Vector& weights, const Vector& result) {
  convolve(call, {windows, filters, batch, images, weights, result}, {});
}

}  // namespace hone::blas
