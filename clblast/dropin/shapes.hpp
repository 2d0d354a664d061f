// The functions that the shapes in library/routines.toml are written with.
#pragma once

#include <clblast.h>

#include "hone/hone.h"

namespace hone::dropin {

/// A matrix as it is stored.
struct Shape {
  size_t rows, columns;
  /// A band has a line for each row or column, whatever the layout.
  bool is_band = false;

  /// With `rows` as the length of a line in memory.
  [[nodiscard]] Shape in_layout(clblast::Layout layout) const {
    return layout == clblast::Layout::kRowMajor && !is_band ? Shape{columns, rows} : *this;
  }
};

/// The matrix that is m x n once `op` is applied.
inline Shape matrix(size_t m, size_t n, clblast::Transpose op = clblast::Transpose::kNo) {
  return op == clblast::Transpose::kNo ? Shape{m, n} : Shape{n, m};
}
inline size_t rows(size_t m, size_t n, clblast::Transpose op) { return matrix(m, n, op).rows; }
inline size_t columns(size_t m, size_t n, clblast::Transpose op) { return matrix(m, n, op).columns; }
inline size_t lines(clblast::Layout layout, size_t m, size_t n) { return matrix(m, n).in_layout(layout).columns; }
inline Shape band(size_t diagonals, size_t count) { return {diagonals, count, true}; }

/// The matrix that multiplies one of m x n from this side.
inline Shape square(clblast::Side side, size_t m, size_t n) {
  return side == clblast::Side::kLeft ? matrix(m, m) : matrix(n, n);
}

/// Elements are counted in doubles, which no argument can overflow.
inline double real(size_t count) { return static_cast<double>(count); }

inline double packed(size_t n) { return real(n) * (real(n) + 1) / 2; }

inline double filter_elements(const hone_windows& windows, size_t filters) {
  return real(windows.channels) * real(windows.kernel[0]) * real(windows.kernel[1]) * real(filters);
}

/// To CLBlast, a filter that is larger than the image still has one place.
inline double output_elements(const hone_windows& windows, size_t filters, size_t batch) {
  double elements = real(filters) * real(batch);
  for (const size_t axis : {0U, 1U}) {
    const size_t room = windows.image[axis] + 2 * windows.padding[axis];
    const size_t reach = windows.dilation[axis] * (windows.kernel[axis] - 1) + 1;
    if (room >= reach && windows.stride[axis] > 0) elements *= real((room - reach) / windows.stride[axis] + 1);
  }
  return elements;
}

}  // namespace hone::dropin
