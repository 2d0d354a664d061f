#include "kernels/gemm/product.hpp"

namespace hone::kernels::gemm {
// B's fields follow A's.
Factor factor_of(const Problem& p, size_t operand) {
  const int64_t operation = p[kTransA + operand];
  const bool along_k = (operation == kAsIs) == (operand == 1);
  return {.operand = static_cast<int64_t>(operand),
          .type = operand_precision(p, operand == 0 ? kTypeA : kTypeB),
          .along_k = along_k,
          .line_length = p[along_k ? kK : kM + operand],
          .lines = p[along_k ? kM + operand : kK],
          .ld = p[kLda + operand],
          .stride = p[kBatch] > 1 ? p[kStrideA + operand] : 0,
          .offset = p[kOffsetA + operand],
          .conjugated = operation == kConjugated};
}

double Product::bytes() const {
  const auto of_factor = [&](const Factor& factor, int64_t lines) {
    const double each = view && factor.viewed ? view->bytes_per_line : static_cast<double>(k * factor.bytes());
    return each * static_cast<double>(lines) * static_cast<double>(batch);
  };
  return of_factor(a, m) + of_factor(b, n) + outputs() * static_cast<double>(element_bytes(c.type));
}

Product product_of(const Problem& p) {
  return {.precision = p.precision,
          .m = p[kM],
          .n = p[kN],
          .k = p[kK],
          .batch = p[kBatch],
          .a = factor_of(p, 0),
          .b = factor_of(p, 1),
          .c = {.type = operand_precision(p, kTypeC),
                .ld = p[kLdc],
                .stride = p[kStrideC],
                .bias = Bias{p[kBias]},
                .bias_stride = p[kStrideBias],
                .activation = Activation{p[kActivation]}},
          .math = Math{p[kMath]},
          .shortcut = Shortcut{p[kShortcut]}};
}

}  // namespace hone::kernels::gemm
