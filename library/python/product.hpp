#pragma once

#include <functional>

#include "library/python/call.hpp"

namespace hone::python {

/// What one call of the library multiplies: each array is a matrix, or `count` of them at equal distances.
struct Batch {
  Array a, b, c;
  size_t count = 1;
  hone_outer_batch outer = {.count = 1};
};

/// The sizes of a @ b, where the axes before a matrix's two broadcast as in NumPy.
struct ProductShape {
  std::vector<size_t> leading;
  size_t m, n, k;

  ProductShape(const Array& a, const Array& b, bool adjoint_a = false, bool adjoint_b = false);

  Array result(Call& call, Object out, Object dtype = {}) const;
  /// As few batches of one or two dimensions as the strides allow.
  void for_each_batch(const Batch& whole, size_t dimensions, const std::function<void(const Batch&)>& multiply) const;
};

}  // namespace hone::python
