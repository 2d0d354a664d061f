#pragma once

#include <array>

#include "core/footprint.hpp"

namespace hone::kernels {

/// A value for each of four axes. The first is along a row.
using PerAxis = std::array<int64_t, 4>;

/// Where the elements of an array lie. A stride of 0 repeats them, and a negative one runs backwards.
struct Tensor {
  PerAxis sizes, strides;

  /// Without gaps. Strides stop growing past any size that memory can have.
  static Tensor packed(const PerAxis& sizes);

  [[nodiscard]] double count() const;
  /// From its lowest element to its highest. It cannot overflow.
  [[nodiscard]] double span() const;
  /// How far an element lies from the lowest one.
  [[nodiscard]] int64_t place(const PerAxis& index) const;
  /// The index of the first element of a row, where the rows of all matrices are counted through.
  [[nodiscard]] PerAxis row(int64_t number) const;
  [[nodiscard]] int64_t rows() const { return sizes[1] * sizes[2] * sizes[3]; }
  /// Whether each axis steps over all of the finer ones, so that no two elements share a place.
  [[nodiscard]] bool is_nested() const;
  /// Whether each row is contiguous, and begins a multiple of this many elements after the lowest.
  [[nodiscard]] bool has_rows_aligned(int64_t multiple) const;
  /// Whether the same indices are in the same places.
  [[nodiscard]] bool lies_like(const Tensor& other) const;
  /// Exact for up to three axes that cannot be joined. Beyond that it takes in the finest gaps too.
  [[nodiscard]] Footprint footprint() const;
};

}  // namespace hone::kernels
