// Each of ggml's operations as a call of Hone's.
#include "library/ggml/operations.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace hone::ggml {
namespace {

constexpr int64_t kLargestHead = 256, kHeadMultiple = 8;

template <auto Operation>
Step binary_step(const ggml_tensor& node) {
  if (!are_real({node.src[0], node.src[1], &node})) return {};
  const std::array tensors = {described(node.src[0]), described(node.src[1]), described(&node)};
  if (!broadcasts_to(tensors[1], tensors[2])) return {};
  return [=](const hone_queueing* on) { return Operation(tensors.data(), &tensors[1], &tensors[2], on, nullptr); };
}

// ggml copies element by element between any two shapes.
Step copy_step(const ggml_tensor& node) {
  const ggml_tensor& source = *node.src[0];
  if (!are_real({&source, &node})) return {};
  hone_tensor x = described(&source);
  hone_tensor out = described(&node);
  if (!ggml_are_same_shape(&source, &node)) {
    if (!ggml_is_contiguous(&source) && !ggml_is_contiguous(&node)) return {};
    hone_tensor& reshaped = ggml_is_contiguous(&node) ? out : x;
    std::ranges::copy((&reshaped == &x ? out : x).shape, std::begin(reshaped.shape));
    std::ranges::fill(reshaped.strides, 0);
  }
  return [=](const hone_queueing* on) { return hone_convert(&x, &out, on, nullptr); };
}

template <auto Operation>
Step indexed_step(const ggml_tensor& node) {
  if (!are_real({node.src[0], &node})) return {};
  const std::array tensors = {described(node.src[0]), described_for_rows(*node.src[1]), described(&node)};
  if (!broadcasts_to(tensors[1], tensors[node.op == GGML_OP_SET_ROWS ? 0 : 2])) return {};
  return [=](const hone_queueing* on) { return Operation(tensors.data(), &tensors[1], &tensors[2], on, nullptr); };
}

Step activation_step(hone_activation activation, const hone_tensor& x, const hone_tensor& y, const ggml_tensor& node) {
  if (activation == HONE_NO_ACTIVATION || !are_real({node.src[0], node.src[1], &node})) return {};
  return [=, out = described(&node)](const hone_queueing* on) {
    return hone_activate(activation, &x, &y, &out, on, nullptr);
  };
}

Step unary_step(const ggml_tensor& node) {
  const ggml_unary_op kind = ggml_get_unary_op(&node);
  const hone_activation activation = kind == GGML_UNARY_OP_RELU   ? HONE_RELU
                                     : kind == GGML_UNARY_OP_GELU ? HONE_GELU
                                     : kind == GGML_UNARY_OP_SILU ? HONE_SILU
                                                                  : HONE_NO_ACTIVATION;
  return activation_step(activation, described(node.src[0]), {}, node);
}

// Gate and factor are two sources, or the halves of one.
Step gated_step(const ggml_tensor& node) {
  const hone_activation activation = activation_of_gate(node);
  const hone_tensor first = described(node.src[0]);
  if (node.src[1] != nullptr) return activation_step(activation, first, described(node.src[1]), node);
  const auto length = static_cast<size_t>(node.ne[0]);
  const size_t gate = node.op_params[1] != 0 ? length : 0;
  return activation_step(activation, part_of_rows(first, gate, length), part_of_rows(first, length - gate, length),
                         node);
}

Step norm_step(const ggml_tensor& node) {
  if (!are_real({node.src[0], &node})) return {};
  return [description = norm_of(node)](const hone_queueing* on) { return hone_norm(&description, on, nullptr); };
}

// A mask may have more rows than there are queries.
hone_tensor mask_for(const ggml_tensor* given, int64_t queries) {
  hone_tensor mask = described(given);
  mask.shape[2] = static_cast<size_t>(queries);
  return mask;
}

// Hone has neither ALiBi nor sinks.
Step softmax_step(const ggml_tensor& node) {
  const hone_tensor x = described(node.src[0]);
  const hone_tensor mask = mask_for(node.src[1], node.ne[1]);
  if (!are_real({node.src[0], node.src[1], &node}) || float_parameter(node, 1) != 0 || node.src[2] != nullptr ||
      !broadcasts_to(mask, x))
    return {};
  return [=, scale = float_parameter(node, 0), out = described(&node)](const hone_queueing* on) {
    return hone_softmax(&x, scale, &mask, &out, on, nullptr);
  };
}

Step plain_rope_step(const ggml_tensor& node) {
  const auto description = rope_of(node);
  return description ? rope_step(*description) : Step();
}

// Nor a cap on the scores, nor any source after the mask.
Step attention_step(const ggml_tensor& node) {
  const ggml_tensor &q = *node.src[0], &k = *node.src[1], &v = *node.src[2];
  const auto is_plain = [](const ggml_tensor* each) {
    return are_real({each}) && each->nb[0] == ggml_element_size(each);
  };
  if (!std::all_of(node.src, node.src + 3, is_plain) || !are_real({node.src[3]}) ||
      std::count(node.src + 4, std::end(node.src), nullptr) != GGML_MAX_SRC - 4 || q.type != GGML_TYPE_F32 ||
      k.type != v.type || !ggml_are_same_shape(&k, &v) || q.ne[0] % kHeadMultiple != 0 || q.ne[0] > kLargestHead ||
      (k.ne[3] != 1 && k.ne[3] != q.ne[3]) || float_parameter(node, 0) == 0 || float_parameter(node, 1) != 0 ||
      float_parameter(node, 2) != 0)
    return {};
  // ggml's own back ends round the queries too.
  hone_attention_description description = {described(&q),
                                            described(&k),
                                            described(&v),
                                            described(&node),
                                            mask_for(node.src[3], q.ne[1]),
                                            0,
                                            float_parameter(node, 0),
                                            HONE_MATH_HALF};
  // The result lies by tokens, and then by heads.
  std::swap(description.out.shape[1], description.out.shape[2]);
  std::swap(description.out.strides[1], description.out.strides[2]);
  if (!broadcasts_to(description.mask, part_of_rows(description.q, 0, k.ne[1]))) return {};
  return [=](const hone_queueing* on) { return hone_attention(&description, on, nullptr); };
}

Step plain_product_step(const ggml_tensor& node) { return product_step(node, node); }

struct Operation {
  ggml_op number;
  std::string_view name;
  Step (*step)(const ggml_tensor& node);
};

constexpr std::array<Operation, 15> kOperations = {{
    {GGML_OP_ADD, "ADD", binary_step<hone_add>},
    {GGML_OP_MUL, "MUL", binary_step<hone_multiply>},
    {GGML_OP_CONT, "CONT", copy_step},
    {GGML_OP_CPY, "CPY", copy_step},
    {GGML_OP_DUP, "DUP", copy_step},
    {GGML_OP_GET_ROWS, "GET_ROWS", indexed_step<hone_gather_rows>},
    {GGML_OP_SET_ROWS, "SET_ROWS", indexed_step<hone_scatter_rows>},
    {GGML_OP_UNARY, "UNARY", unary_step},
    {GGML_OP_GLU, "GLU", gated_step},
    {GGML_OP_NORM, "NORM", norm_step},
    {GGML_OP_RMS_NORM, "RMS_NORM", norm_step},
    {GGML_OP_SOFT_MAX, "SOFT_MAX", softmax_step},
    {GGML_OP_ROPE, "ROPE", plain_rope_step},
    {GGML_OP_FLASH_ATTN_EXT, "FLASH_ATTN_EXT", attention_step},
    {GGML_OP_MUL_MAT, "MUL_MAT", plain_product_step},
}};

}  // namespace

bool needs_no_work(const ggml_tensor& node) {
  constexpr std::array<ggml_op, 5> kViews = {GGML_OP_NONE, GGML_OP_RESHAPE, GGML_OP_VIEW, GGML_OP_PERMUTE,
                                             GGML_OP_TRANSPOSE};
  return std::ranges::count(kViews, node.op) > 0 || ggml_is_empty(&node);
}

Step step_for(const ggml_tensor& node) {
  const auto* const found = std::ranges::find(kOperations, node.op, &Operation::number);
  return found != kOperations.end() ? found->step(node) : Step();
}

hone_norm_description norm_of(const ggml_tensor& node) {
  return {node.op == GGML_OP_NORM ? HONE_LAYER_NORM : HONE_RMS_NORM, float_parameter(node, 0), described(node.src[0]),
          described(&node)};
}

Step rope_step(const hone_rope_description& description) {
  return [=](const hone_queueing* on) { return hone_rope(&description, on, nullptr); };
}

// Hone has neither YaRN, nor several positions for a token.
std::optional<hone_rope_description> rope_of(const ggml_tensor& node) {
  enum Parameter : size_t { kRotated = 1, kMode, kBase = 5, kScale, kYarnShare, kMagnitude, kOffset = 15 };
  const int32_t rotated = node.op_params[kRotated];
  const int32_t mode = node.op_params[kMode];
  if (!are_real({node.src[0], &node}) || (mode != GGML_ROPE_TYPE_NORMAL && mode != GGML_ROPE_TYPE_NEOX) ||
      float_parameter(node, kYarnShare) != 0 || float_parameter(node, kMagnitude) != 1 ||
      node.op_params[kOffset] != 0 || float_parameter(node, kScale) == 0 || rotated <= 0 ||
      (rotated | node.ne[0]) % 2 != 0)
    return std::nullopt;
  const hone_tensor tokens = described(node.src[1]);
  return hone_rope_description{
      .pairs = mode == GGML_ROPE_TYPE_NEOX ? HONE_ROPE_HALVES : HONE_ROPE_NEIGHBOURS,
      .base = float_parameter(node, kBase),
      .scale = float_parameter(node, kScale),
      .rotated = static_cast<size_t>(rotated),
      .x = described(node.src[0]),
      .out = described(&node),
      // The heads of a token share its position.
      .positions = {tokens.type, tokens.buffer, tokens.offset, 2, {tokens.shape[3], 1}, {tokens.strides[3]}},
      .divisors = part_of_rows(described(node.src[2]), 0, rotated / 2)};
}

hone_activation activation_of_gate(const ggml_tensor& node) {
  const ggml_glu_op kind = ggml_get_glu_op(&node);
  return kind == GGML_GLU_OP_REGLU    ? HONE_RELU
         : kind == GGML_GLU_OP_GEGLU  ? HONE_GELU
         : kind == GGML_GLU_OP_SWIGLU ? HONE_SILU
                                      : HONE_NO_ACTIVATION;
}

bool has_same_operations() {
  return std::ranges::all_of(kOperations, [](const Operation& each) { return each.name == ggml_op_name(each.number); });
}

}  // namespace hone::ggml
