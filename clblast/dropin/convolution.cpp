// CLBlast's routines for convolution.
#include "clblast/dropin/forwarding.hpp"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
namespace clblast {

using namespace hone::dropin;

#define OWN_WINDOWS                                                                                                  \
  hone_windows {                                                                                                     \
    channels, {height, width}, {kernel_h, kernel_w}, {pad_h, pad_w}, {stride_h, stride_w}, {dilation_h, dilation_w}, \
        mode == KernelMode::kConvolution                                                                             \
  }

namespace {

size_t places_along(size_t image, size_t kernel, size_t padding, size_t stride, size_t dilation) {
  const size_t reach = dilation * (kernel - 1) + 1;
  return image + 2 * padding < reach || stride == 0 ? 1 : (image + 2 * padding - reach) / stride + 1;
}

}  // namespace

// CLBlast checks none of these buffers, and Hone refuses one that is too small as an invalid value.
template <typename T>
StatusCode Im2col(KernelMode mode, WINDOWS, ARRAY(image), ARRAY(columns), QUEUE) {
  return Checks(sizeof(T), {channels, height, width}).SERVE(im2col, T, OWN_WINDOWS, A(image), A(columns));
}

template <typename T>
StatusCode Col2im(KernelMode mode, WINDOWS, ARRAY(columns), ARRAY(image), QUEUE) {
  return Checks(sizeof(T), {channels, height, width}).SERVE(col2im, T, OWN_WINDOWS, A(columns), A(image));
}

template <typename T>
StatusCode Convgemm(KernelMode mode, WINDOWS, size_t filters, size_t batch, ARRAY(image), ARRAY(weights), RESULT,
                    QUEUE) {
  if (batch == 0) return StatusCode::kInvalidBatchCount;
  const size_t window = channels * kernel_h * kernel_w;
  const size_t places = places_along(height, kernel_h, pad_h, stride_h, dilation_h) *
                        places_along(width, kernel_w, pad_w, stride_w, dilation_w);
  return Checks(sizeof(T), {channels, height, width, filters})
      .matrix(kB, {window, filters}, {weights, window, weights_offset})
      .matrix(kC, {places, filters}, {result, places, result_offset, places * filters}, batch)
      .SERVE(convgemm, T, OWN_WINDOWS, filters, batch, A(image), A(weights), A(result));
}

// clang-format off
FOR_ALL(Im2col) FOR_ALL(Col2im) FOR_REAL(Convgemm)
// clang-format on

}  // namespace clblast
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
