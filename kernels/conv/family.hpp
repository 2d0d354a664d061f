#pragma once

#include "core/family.hpp"
#include "kernels/conv/windows.hpp"
#include "kernels/gemm/kernel.hpp"

namespace hone::kernels::conv {

/// The fields of a problem: a forward convolution of `batch` images. Each pair is down, then across. The operands are
/// the images, the weights, the result and any bias.
enum Index : size_t {
  kLayout,
  kBatch,
  kChannels,
  kHeight,
  kWidth,
  kFilters,
  kKernel,
  kPadding = kKernel + 2,
  kStride = kPadding + 2,
  kDilation = kStride + 2,
  kGroups = kDilation + 2,
  kFlipped,
  kBias,
  kActivation,
  kOffsetImages,
  kOffsetWeights,
  kOffsetResult,
  /// Not a field. For verification, a gemm::Shortcut below kNoShortcut.
  kShortcut,
};

constexpr int64_t kImages = 0, kWeights = 1;

/// NCHW and NHWC. The weights and the result lie likewise.
enum Layout : int64_t { kChannelsFirst, kChannelsLast };

/// How far apart neighbours are in the images, the weights or the result.
struct Pitches {
  int64_t image, row, column, channel;

  static Pitches of(bool channels_last, int64_t height, int64_t width, int64_t channels) {
    return {height * width * channels, width * (channels_last ? channels : 1), channels_last ? channels : 1,
            channels_last ? 1 : height * width};
  }
};

/// A problem as the kernels see it.
struct Layer {
  explicit Layer(const Problem& problem);

  /// With the channels of one group.
  Windows windows;
  bool channels_last;
  int64_t batch, groups, group_filters;

  [[nodiscard]] Pitches image_pitches() const {
    return Pitches::of(channels_last, windows.along[0].image, windows.along[1].image, groups * windows.channels);
  }
  [[nodiscard]] int64_t filters() const { return groups * group_filters; }
  [[nodiscard]] int64_t taps() const { return windows.along[0].kernel * windows.along[1].kernel; }
};

/// To the epilogue, each image's result is a matrix.
gemm::Result result_of(const Problem& problem);

const Routine& routine();
const Solver& depthwise_solver();
const gemm::Kernel& broadcast_kernel();
/// Those two, and a solver for each of GEMM's kernels.
Family family();

}  // namespace hone::kernels::conv
