#pragma once

#include "kernels/gemm/routine.hpp"

namespace hone::kernels::gemm {

/// Routine::expect for a product.
Expectation expected_product(const Problem& p, const Scalars& scalars, const InputReader& input, double effort);

}  // namespace hone::kernels::gemm
