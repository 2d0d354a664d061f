// The matrix of an image's windows.
#include "library/routines.hpp"

namespace hone::blas {
namespace {

using kernels::Windows;

int64_t checked_product(std::string_view name, std::initializer_list<int64_t> factors) {
  int64_t product = 1;
  for (const int64_t factor : factors) product = checked_size(product * factor, name);
  return product;
}

BoundOperand bound_array(const Call& call, std::string_view name, const Vector& array, int64_t count, int64_t times,
                         Operand::Access access) {
  if (static_cast<double>(count) * static_cast<double>(times) > kernels::kMaxExtent) refuse("{} is too large", name);
  return {{name, type_of(call.precision()), access, array.offset, count * times}, array.buffer};
}

}  // namespace

Windows windows_from(const hone_windows* given) {
  if (given == nullptr) refuse("the description of the windows is NULL");
  Windows windows{checked_size(given->channels, "channels"), {}, given->flipped != 0};
  for (size_t i = 0; i < windows.along.size(); ++i) {
    Windows::Slide& slide = windows.along.at(i);
    slide = {checked_size(given->image[i], "an image's side"), checked_size(given->kernel[i], "a kernel's side"),
             checked_size(given->padding[i], "a padding"), checked_size(given->stride[i], "a stride"),
             checked_size(given->dilation[i], "a dilation")};
    if (std::min({slide.kernel, slide.stride, slide.dilation}) == 0)
      refuse("a kernel's side, a stride or a dilation is 0");
    checked_size(slide.image + 2 * slide.padding, "a padded side");
    checked_product("a dilated side", {slide.kernel, slide.dilation});
  }
  checked_product("the number of pixels", {windows.along[0].image, windows.along[1].image});
  checked_size(windows.count(), "the number of windows");
  checked_product("the size of a window",
                  {windows.along[0].kernel, windows.along[1].kernel, std::max<int64_t>(windows.channels, 1)});
  return windows;
}

void move_windows(Call& call, const Windows& windows, bool to_matrix, const Vector& image, const Vector& matrix) {
  using enum Operand::Access;
  call.require(
      std::array{bound_array(call, "the image", image, windows.pixels(), windows.channels, to_matrix ? read : write),
                 bound_array(call, "the matrix", matrix, windows.count(), windows.size(), to_matrix ? write : read)});
  if (windows.channels == 0 || (!to_matrix && windows.pixels() == 0)) return;
  call.begin_steps(to_matrix ? "im2col" : "col2im");
  call.add_step(to_matrix ? steps::im2col(windows) : steps::col2im(windows), {}, locations(image, matrix));
}

}  // namespace hone::blas
