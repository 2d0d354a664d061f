#include "kernels/gemm/product.hpp"

#include <bit>

#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

std::optional<View> blocks_view(const Problem& p) {
  const quantized::Format* format = quantized::format_of(std::max(p[kFormatA], p[kFormatB]));
  if (format == nullptr) return std::nullopt;
  return View{
      {sources::quantized_codes, format->decoder, sources::quantized_blocks},
      {},
      2 * static_cast<double>(format->words(p[kK])),
      {{"BLOCK_WEIGHTS", format->weights}, {"BLOCK_BYTES", format->bytes}, {"BLOCK_ALIGNMENT", format->alignment}}};
}

int64_t skip_of(const Problem& p, size_t operand) {
  return p[kInnerBatch] > 0 ? p[kOuterStrideA + operand] - p[kInnerBatch] * p[kStrideA + operand] : 0;
}

}  // namespace

// B's fields follow A's.
Factor factor_of(const Problem& p, size_t operand) {
  const int64_t operation = p[kTransA + operand];
  const bool along_k = (operation == kAsIs) == (operand == 1);
  const quantized::Format* format = quantized::format_of(p[kFormatA + operand]);
  return {.operand = static_cast<int64_t>(operand),
          .type = operand_precision(p, operand == 0 ? kTypeA : kTypeB),
          .along_k = along_k,
          .line_length = p[along_k ? kK : kM + operand],
          .lines = p[along_k ? kM + operand : kK],
          .ld = p[kLda + operand],
          .stride = p[kBatch] > 1 ? p[kStrideA + operand] : 0,
          .offset = format != nullptr ? 0 : p[kOffsetA + operand],
          .conjugated = operation == kConjugated,
          .viewed = format != nullptr,
          .skip = skip_of(p, operand),
          .format = format};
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
                .activation = Activation{p[kActivation]},
                .nesting = p[kInnerBatch] > 0
                               ? std::optional(Nesting{p[kInnerBatch], {skip_of(p, 0), skip_of(p, 1), skip_of(p, 2)}})
                               : std::nullopt},
          .math = p[kMath] == kHalf ? kPlain : Math{p[kMath]},
          .shortcut = Shortcut{p[kShortcut]},
          .view = blocks_view(p),
          .may_round = p[kMath] == kHalf,
          .norm_epsilon =
              p[kNorm] != 0 ? std::optional(std::bit_cast<float>(static_cast<int32_t>(p[kEpsilon]))) : std::nullopt};
}

Product rounded_product_of(const Problem& p) {
  Product product = product_of(p);
  if (p[kMath] != kHalf) return product;
  product.precision = rounded_precision(p);
  if (product.a.viewed) product.a.type = product.precision;
  if (product.b.viewed) product.b.type = product.precision;
  return product;
}

}  // namespace hone::kernels::gemm
