// The functions that the shapes in routines.toml are written with. They take any enumeration that has CBLAS's values.
#pragma once

#include "hone/hone.h"

namespace hone::shapes {

template <typename Enum>
bool is(Enum given, int wanted) {
  return static_cast<int>(given) == wanted;
}

/// A matrix as it is stored.
struct Shape {
  size_t rows, columns;
  /// A band has a line for each row or column, whatever the layout.
  bool is_band = false;

  /// With `rows` as the length of a line in memory.
  template <typename Layout>
  [[nodiscard]] Shape in_layout(Layout layout) const {
    return is(layout, HONE_ROW_MAJOR) && !is_band ? Shape{columns, rows} : *this;
  }
};

/// The matrix that is m x n once `op` is applied.
template <typename Transpose = hone_transpose>
Shape matrix(size_t m, size_t n, Transpose op = HONE_NO_TRANSPOSE) {
  return is(op, HONE_NO_TRANSPOSE) ? Shape{m, n} : Shape{n, m};
}
size_t rows(size_t m, size_t n, auto op) { return matrix(m, n, op).rows; }
size_t columns(size_t m, size_t n, auto op) { return matrix(m, n, op).columns; }
size_t lines(auto layout, size_t m, size_t n) { return matrix(m, n).in_layout(layout).columns; }
inline Shape band(size_t diagonals, size_t count) { return {diagonals, count, true}; }

/// The matrix that multiplies one of m x n from this side.
Shape square(auto side, size_t m, size_t n) { return is(side, HONE_LEFT) ? matrix(m, m) : matrix(n, n); }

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

inline double image_elements(const hone_windows& windows) {
  return real(windows.channels) * real(windows.image[0]) * real(windows.image[1]);
}

inline double window_elements(const hone_windows& windows) {
  return filter_elements(windows, 1) * output_elements(windows, 1, 1);
}

}  // namespace hone::shapes
