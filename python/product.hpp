#pragma once

#include "python/call.hpp"

namespace hone::python {

/// The sizes of a @ b, where either may be a batch of matrices.
struct ProductShape {
  size_t batch = 1, m, n, k;
  bool is_batched;

  ProductShape(const Array& a, const Array& b, bool adjoint_a = false, bool adjoint_b = false)
      : is_batched(a.rank == 3 || b.rank == 3) {
    for (const Array* factor : {&a, &b}) {
      factor->require_rank(2, 3);
      if (factor->rank == 2 || factor->sizes[0] == 1) continue;
      if (batch != 1 && batch != factor->sizes[0]) refuse_value("a holds ", batch, " matrices, but b ", b.sizes[0]);
      batch = factor->sizes[0];
    }
    m = adjoint_a ? a.columns() : a.rows();
    k = adjoint_a ? a.rows() : a.columns();
    n = adjoint_b ? b.rows() : b.columns();
    if (const size_t depth = adjoint_b ? b.columns() : b.rows(); depth != k)
      refuse_value("a is ", m, " x ", k, " and b is ", depth, " x ", n, ", so they cannot be multiplied");
  }

  Array result(Call& call, Object out, Object dtype = {}) const {
    const std::array sizes = {batch, m, n};
    return call.result(out, Shape(sizes).last(is_batched ? 3 : 2), Layout::row_major, dtype);
  }
};

}  // namespace hone::python
