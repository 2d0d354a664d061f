#include "kernels/gemm/layout.hpp"

#include "core/error.hpp"
#include "kernels/common/reference.hpp"
#include "kernels/gemm/product.hpp"

namespace hone::kernels::gemm {

Tensor matrices_of(const Problem& p, size_t operand) {
  const int64_t inner = p[kInnerBatch] > 0 ? p[kInnerBatch] : p[kBatch];
  return {{operand < 2 ? factor_of(p, operand).line_length : p[kM], operand < 2 ? factor_of(p, operand).lines : p[kN],
           inner, p[kInnerBatch] > 0 ? p[kBatch] / inner : 1},
          {1, p[kLda + operand], p[kStrideA + operand], p[kOuterStrideA + operand]}};
}

Operand operand_of(const Problem& p, size_t operand) {
  Tensor placed = matrices_of(p, operand);
  const quantized::Format* format = operand < 2 ? factor_of(p, operand).format : nullptr;
  if (format != nullptr) {
    placed.sizes[0] = format->words(placed.sizes[0]);
    for (int64_t& stride : std::span(placed.strides).subspan(1)) stride = format->words(stride);
  }
  const Footprint footprint =
      p[kInnerBatch] > 0 ? placed.footprint()
                         : Footprint{placed.sizes[0], placed.sizes[1], placed.strides[1], p[kBatch], placed.strides[2]};
  const Precision type =
      format != nullptr ? Precision::f16 : operand_precision(p, static_cast<Index>(kTypeA + operand));
  if (operand == 2) return Operand::output("C", type, p[kOffsetC], footprint);
  return Operand::input(operand == 0 ? "A" : "B", type, p[kOffsetA + operand], footprint);
}

void normalize_nesting(Problem& p) {
  const int64_t inner = p[kInnerBatch];
  if (inner < 0 || (inner > 0 && p[kBatch] % inner != 0))
    throw Error("inner_batch is {}, which does not divide the batch of {}", inner, p[kBatch]);
  bool is_even = true;
  for (size_t i = 0; inner > 0 && inner < p[kBatch] && i < 3; ++i) {
    if (inner == 1) p[kStrideA + i] = p[kOuterStrideA + i];
    const auto largest = static_cast<double>(std::max(p[kStrideA + i], p[kOuterStrideA + i]));
    if (std::min(p[kStrideA + i], p[kOuterStrideA + i]) < 0 || largest * static_cast<double>(p[kBatch]) > kMaxExtent)
      throw Error("a matrix spans more than 2^56 elements");
    is_even = is_even && p[kOuterStrideA + i] == inner * p[kStrideA + i];
  }
  if (is_even) std::fill_n(&p[kInnerBatch], 4, 0);
}

void check_formats(const Problem& p) {
  if (p[kFormatA] + p[kFormatB] == 0) return;
  if ((p[kFormatA] != 0 && p[kFormatB] != 0) || p[kTypeA] + p[kTypeB] != 0 ||
      sum_precision(p.precision) != Precision::f32)
    throw Error("quantized weights multiply a factor of the product's own precision, which is f16, bf16 or f32");
  const size_t operand = p[kFormatA] != 0 ? 0 : 1;
  const Factor factor = factor_of(p, operand);
  const quantized::Format& format = *factor.format;
  if (!factor.along_k) throw Error("the blocks of {} lie along k, which its transpose has to say", format.name);
  if ((p[kK] | factor.ld | factor.stride | p[kOuterStrideA + operand]) % format.weights != 0 && p[kK] > 0)
    throw Error("k and the strides of {} have to be multiples of its {} weights to a block", format.name,
                format.weights);
  if (2 * (p[kOffsetA + operand] % 8) % format.alignment != 0)
    throw Error("the offset of {} has to be a multiple of {} bytes", format.name, format.alignment);
  if (static_cast<double>(factor.ld) * static_cast<double>(factor.lines) >
      static_cast<double>(Routine::kMaxSize * format.weights))
    throw Error("a matrix spans more than {} blocks", Routine::kMaxSize);
}

}  // namespace hone::kernels::gemm
