#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace hone::kernels {

/// The windows that a convolution's kernel covers as it slides over an image.
struct Windows {
  struct Slide {
    int64_t image, kernel, padding, stride, dilation;

    /// As in CLBlast, a kernel that is larger than the padded image still has one place.
    [[nodiscard]] int64_t places() const {
      return std::max<int64_t>(image + 2 * padding - dilation * (kernel - 1) - 1, 0) / stride + 1;
    }
  };

  int64_t channels;
  /// Down, then across.
  std::array<Slide, 2> along;
  bool flipped;

  /// Along one side: where the first window's first tap lies, and the step to its next. A flipped filter begins at the
  /// window's far end, and steps back.
  [[nodiscard]] int64_t first_tap(size_t side) const {
    const Slide& slide = along.at(side);
    return (flipped ? (slide.kernel - 1) * slide.dilation : 0) - slide.padding;
  }
  [[nodiscard]] int64_t tap_step(size_t side) const { return (flipped ? -1 : 1) * along.at(side).dilation; }

  [[nodiscard]] int64_t pixels() const { return along[0].image * along[1].image; }
  [[nodiscard]] int64_t count() const { return along[0].places() * along[1].places(); }
  [[nodiscard]] int64_t size() const { return channels * along[0].kernel * along[1].kernel; }
};

}  // namespace hone::kernels
