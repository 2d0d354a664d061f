// Where a problem's matrices lie, in nested batches and quantized blocks too.
#pragma once

#include "kernels/common/tensor.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::kernels::gemm {

/// A, B or C. The elements of a quantized factor are its weights.
Tensor matrices_of(const Problem& p, size_t operand);
/// Here they are its words.
Operand operand_of(const Problem& p, size_t operand);

/// Keeps two dimensions of a batch only where one cannot stand for them.
void normalize_nesting(Problem& p);
/// Throws unless any quantized factor lies in whole, aligned blocks.
void check_formats(const Problem& p);

}  // namespace hone::kernels::gemm
