// im2col, col2im and convgemm against a loop over every window.
#include "tests/blas/draws.hpp"

namespace hone::test {
namespace {

struct Convolutions : Draws {
  Convolutions() : Draws(Precision::f32, 21, 9) {}

  hone_windows draw_windows() {
    hone_windows w{};
    w.channels = 1 + random_() % 3;
    w.flipped = any<int>(0, 2);
    for (size_t i = 0; i < 2; ++i) {
      w.kernel[i] = 1 + random_() % 3;
      w.padding[i] = random_() % 3;
      w.stride[i] = 1 + random_() % 3;
      w.dilation[i] = 1 + random_() % 2;
      w.image[i] = (w.kernel[i] - 1) * w.dilation[i] + size();
    }
    return w;
  }

  static size_t windows_along(const hone_windows& w, size_t i) {
    return (w.image[i] + 2 * w.padding[i] - w.dilation[i] * (w.kernel[i] - 1) - 1) / w.stride[i] + 1;
  }

  // The pixel under each element of the windows' matrix, or none in the padding.
  static std::vector<std::optional<size_t>> covered_pixels(const hone_windows& w) {
    std::vector<std::optional<size_t>> pixels;
    const size_t taps = w.kernel[0] * w.kernel[1], across = windows_along(w, 1);
    for (size_t weight = 0; weight < w.channels * taps; ++weight) {
      const size_t tap = w.flipped != 0 ? taps - 1 - weight % taps : weight % taps;
      for (size_t window = 0; window < windows_along(w, 0) * across; ++window) {
        const size_t row = window / across * w.stride[0] + tap / w.kernel[1] * w.dilation[0] - w.padding[0];
        const size_t column = window % across * w.stride[1] + tap % w.kernel[1] * w.dilation[1] - w.padding[1];
        pixels.emplace_back();
        if (row < w.image[0] && column < w.image[1])
          pixels.back() = (weight / taps * w.image[0] + row) * w.image[1] + column;
      }
    }
    return pixels;
  }

  void check_convolution(const hone_windows& w) {
    const size_t filters = size(), batch = 1 + random_() % 3, image_size = w.channels * w.image[0] * w.image[1];
    const size_t depth = w.channels * w.kernel[0] * w.kernel[1], count = windows_along(w, 0) * windows_along(w, 1);
    StridedVector images = vector(batch * image_size, 1), weights = vector(filters * depth, 1);
    StridedVector result = vector(batch * filters * count, 1);
    REQUIRE(convgemm<float>(w, filters, batch, images.array(), weights.array(), result.array(), queue()).ok());
    const auto pixels = covered_pixels(w);
    for (size_t i = 0; i < batch * filters * count; ++i) {
      const Number* image = images.host() + i / count / filters * image_size;
      const Number* filter = weights.host() + i / count % filters * depth;
      result.host()[i] = 0;
      for (size_t k = 0; k < depth; ++k) {
        if (const auto pixel = pixels[k * count + i % count]) result.host()[i] += filter[k] * image[*pixel];
      }
    }
    CHECK(error(result) == 0);
  }
};

}  // namespace

TEST_SUITE("portable kernels") {
  TEST_CASE_FIXTURE(Convolutions, "im2col gathers the windows, and col2im adds them back") {
    for (size_t round = 0; round < 8 * test_rounds(); ++round) {
      const hone_windows w = draw_windows();
      const auto pixels = covered_pixels(w);
      const size_t image_size = w.channels * w.image[0] * w.image[1];
      StridedVector image = vector(image_size, 1), sums = vector(image_size, 1), matrix = vector(pixels.size(), 1);
      REQUIRE(im2col<float>(w, image.array(), matrix.array(), queue()).ok());
      REQUIRE(col2im<float>(w, matrix.array(), sums.array(), queue()).ok());
      for (size_t i = 0; i < pixels.size(); ++i) {
        matrix.host()[i] = 0;
        if (const auto pixel = pixels[i]) sums.host()[*pixel] += matrix.host()[i] = image.host()[*pixel];
      }
      CHECK(error(matrix) == 0);
      CHECK(error(sums) == 0);
    }
  }
}

TEST_CASE_FIXTURE(Convolutions, "convgemm convolves each image with each kernel") {
  for (size_t round = 0; round < 4 * test_rounds(); ++round) check_convolution(draw_windows());
  check_convolution({3, {5, 7}, {1, 1}, {0, 0}, {1, 1}, {1, 1}, 0});
}

TEST_CASE_FIXTURE(Convolutions, "windows that make no sense or do not fit their buffers are refused") {
  const StridedVector image = vector(16, 1), matrix = vector(16, 1);
  hone_windows w{1, {4, 4}, {2, 2}, {0, 0}, {1, 1}, {1, 1}, 0};
  CHECK(im2col<float>(w, image.array(), matrix.array(), queue()).code == HONE_BUFFER_TOO_SMALL);
  w.stride[1] = 0;
  CHECK(im2col<float>(w, image.array(), matrix.array(), queue()).code == HONE_INVALID_ARGUMENT);
  CHECK_MENTIONS(std::string(hone_last_error()), "a stride");
}

}  // namespace hone::test
