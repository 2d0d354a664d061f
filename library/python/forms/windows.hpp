// Python's routines on the windows of an image.
#pragma once

#include "library/python/call.hpp"

namespace hone::python::forms {

struct ImageWindows {
  ImageWindows(const Array& image, const Pair& kernel, const Pair& stride, const Pair& padding, const Pair& dilation) {
    constexpr size_t kLargest = INT32_MAX;
    image.require_rank(3, 3);
    size = windows.channels = image.sizes[0];
    for (const size_t side : {0U, 1U}) {
      const std::array given = {along(kernel, side), along(stride, side), along(dilation, side)};
      if (std::ranges::min(given) == 0 || std::max(std::ranges::max(given), along(padding, side)) > kLargest)
        refuse_value("a kernel's side, a stride or a dilation is 0, or one of them or a padding is too large");
      windows.image[side] = image.sizes.at(1 + side);
      windows.kernel[side] = along(kernel, side);
      windows.stride[side] = along(stride, side);
      windows.padding[side] = along(padding, side);
      windows.dilation[side] = along(dilation, side);
      const size_t room = windows.image[side] + 2 * windows.padding[side];
      const size_t reach = windows.dilation[side] * (windows.kernel[side] - 1) + 1;
      if (reach > room) refuse_value("the kernel reaches over {} pixels, but the padded image has {}", reach, room);
      size *= windows.kernel[side];
      count *= (room - reach) / windows.stride[side] + 1;
    }
  }

  hone_windows windows{};
  /// The elements of a window, and the number of windows.
  size_t size, count = 1;
};

template <typename Routine>
nb::object im2col(Object image_given, const Pair& kernel, const Pair& stride, const Pair& padding, const Pair& dilation,
                  Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_packed_by_rows);
  const Array image = call.read(image_given, "image");
  const ImageWindows all(image, kernel, stride, padding, dilation);
  const Array columns = call.result(out, {all.size, all.count});
  call.run<Routine>(all.windows, ArrayView(image.buffer, image.offset), ArrayView(columns.buffer, columns.offset));
  return call.finish(columns);
}

template <typename Routine>
nb::object col2im(Object columns_given, Object image_given, const Pair& kernel, const Pair& stride, const Pair& padding,
                  const Pair& dilation, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_packed_by_rows);
  const Array columns = call.read(columns_given, "columns"), image = call.written(image_given, "image");
  const ImageWindows all(image, kernel, stride, padding, dilation);
  columns.require_shape({all.size, all.count});
  call.run<Routine>(all.windows, ArrayView(columns.buffer, columns.offset), ArrayView(image.buffer, image.offset));
  return call.finish(image);
}

}  // namespace hone::python::forms
