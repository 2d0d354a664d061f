#include "library/ggml/fusion.hpp"

#include <ggml-impl.h>
#include <algorithm>
#include <array>
#include <span>

#include "library/ggml/operations.hpp"

namespace hone::ggml {
namespace {

// ggml gave each result its memory for a run of one node at a time, in which earlier inputs are free again.
bool may_replace(const ggml_tensor& result, const ggml_tensor* input) {
  return input == nullptr || !share_memory(result, *input) ||
         (result.data == input->data && ggml_are_same_shape(&result, input) && ggml_are_same_stride(&result, input));
}

bool has_work(const ggml_tensor& node) { return (node.flags & GGML_TENSOR_FLAG_COMPUTE) != 0 && !needs_no_work(node); }

// Tries each pattern at one place in a graph.
class Fuser {
 public:
  Fuser(const ggml_cgraph& graph, int first) : graph_(graph), first_(first), last_(first) {}

  /// Empty if none fits.
  Step fused() {
    const ggml_tensor& node = *graph_.nodes[first_];
    if (are_next({GGML_OP_MUL_MAT, GGML_OP_MUL_MAT, GGML_OP_GLU})) return gated_products();
    if (are_next({GGML_OP_ROPE, GGML_OP_VIEW, GGML_OP_SET_ROWS})) return rope_into_cache();
    if (node.op == GGML_OP_MUL_MAT) return product_with_bias(node);
    if (node.op != GGML_OP_ADD) return is_norm(node) ? norm_with_weights(node, nullptr) : Step();
    if (first_ + 1 == graph_.n_nodes) return {};
    const ggml_tensor& next = *graph_.nodes[++last_];
    return is_norm(next) && has_work(next) && next.src[0] == &node ? norm_with_weights(next, &node) : Step();
  }

  [[nodiscard]] int last() const { return last_; }

 private:
  static bool is_norm(const ggml_tensor& node) { return node.op == GGML_OP_RMS_NORM || node.op == GGML_OP_NORM; }

  // Whether nothing but the last of these nodes is used afterwards.
  [[nodiscard]] bool are_next(std::initializer_list<ggml_op> operations) const {
    const int last = first_ + static_cast<int>(operations.size()) - 1;
    return ggml_can_fuse_subgraph(&graph_, first_, operations, {last}) && has_work(*graph_.nodes[last]);
  }

  // Takes the next node if only it uses the last one, and combines each of its rows with one vector.
  const ggml_tensor* take_vector_of(ggml_op operation) {
    const ggml_tensor* own = graph_.nodes[last_];
    if (!ggml_can_fuse(&graph_, last_, {own->op, operation})) return nullptr;
    const ggml_tensor& next = *graph_.nodes[last_ + 1];
    const ggml_tensor* vector = next.src[next.src[0] == own ? 1 : 0];
    if (vector == own || !is_row_for(*vector, next) || !are_real({&next}) || share_memory(next, *vector))
      return nullptr;
    ++last_;
    return vector;
  }

  // For one token, a residual is such a bias too.
  Step product_with_bias(const ggml_tensor& node) {
    const ggml_tensor* bias = take_vector_of(GGML_OP_ADD);
    const ggml_tensor& out = *graph_.nodes[last_];
    if (bias == nullptr || share_memory(out, *node.src[0]) || share_memory(out, *node.src[1])) return {};
    const hone_tensor added = described(bias);
    return product_step(node, out, {1, 0, HONE_BIAS_PER_ROW, {added.buffer, added.offset}});
  }

  // The gate goes to the result's memory, where the second product finds it.
  Step gated_products() {
    const ggml_tensor& out = *graph_.nodes[last_ += 2];
    const ggml_tensor *gate = out.src[0], *up = out.src[1];
    const hone_activation activation = activation_of_gate(out);
    const std::array products = {gate, up};
    if (activation == HONE_NO_ACTIVATION || !std::ranges::is_permutation(products, std::span(graph_.nodes + first_, 2)))
      return {};
    for (const ggml_tensor* product : products) {
      if (share_memory(out, *product->src[0]) || share_memory(out, *product->src[1]) ||
          product->src[1] == graph_.nodes[first_])
        return {};
    }
    const Step first = product_step(*gate, out);
    const Step second = product_step(
        *up, out,
        {.alpha = 1, .beta = 1, .activation = static_cast<hone_activation>(activation - HONE_RELU + HONE_REGLU)});
    if (!first || !second) return {};
    return [=](const hone_queueing* on) {
      const hone_status status = first(on);
      return status == HONE_SUCCESS ? second(on) : status;
    };
  }

  // The view between them only joins a token's heads into one row.
  Step rope_into_cache() {
    const ggml_tensor &rope = *graph_.nodes[first_], &rows = *graph_.nodes[first_ + 1],
                      &cache = *graph_.nodes[last_ += 2];
    const ggml_tensor& slots = *cache.src[1];
    auto description = rope_of(rope);
    if (!description || cache.src[0] != &rows || rows.src[0] != &rope || rope.type != GGML_TYPE_F32 ||
        !are_real({&cache}) || !ggml_is_contiguous(&rope) || !ggml_is_contiguous(&rows) || rows.data != rope.data ||
        rope.ne[3] != 1 || rows.ne[0] != rope.ne[0] * rope.ne[1] || ggml_nrows(&rows) != rope.ne[2] ||
        !ggml_is_matrix(&cache) || !ggml_is_vector(&slots) || !ggml_is_contiguous(&slots) ||
        share_memory(cache, *rope.src[0]))
      return {};
    const hone_tensor table = described(&cache);
    const ptrdiff_t step = table.strides[3];
    description->out = {table.type,
                        table.buffer,
                        table.offset,
                        3,
                        {table.shape[2], static_cast<size_t>(rope.ne[1]), static_cast<size_t>(rope.ne[0])},
                        {table.strides[2], step * rope.ne[0], step}};
    description->slots = described(&slots);
    return [=](const hone_queueing* on) { return hone_rope(&*description, on, nullptr); };
  }

  Step norm_with_weights(const ggml_tensor& node, const ggml_tensor* sum) {
    const ggml_tensor* x = sum != nullptr ? sum->src[0] : node.src[0];
    const ggml_tensor* residual = sum != nullptr ? sum->src[1] : nullptr;
    const ggml_tensor* weights = take_vector_of(GGML_OP_MUL);
    const ggml_tensor* bias = take_vector_of(GGML_OP_ADD);
    const ggml_tensor& out = *graph_.nodes[last_];
    if (!are_real({x, residual, sum, &out}) || !may_replace(out, x) || !may_replace(out, residual) ||
        (weights != nullptr && share_memory(out, *weights)))
      return {};
    // In 16 bits, the norm would see the sum before it is rounded.
    if (sum != nullptr && (sum->type != GGML_TYPE_F32 || !ggml_are_same_shape(x, residual) || share_memory(out, *sum)))
      return {};
    hone_norm_description description = norm_of(node);
    description.x = described(x);
    description.out = described(&out);
    description.weights = described(weights);
    description.bias = described(bias);
    description.residual = described(residual);
    description.sum = described(sum);
    return [=](const hone_queueing* on) { return hone_norm(&description, on, nullptr); };
  }

  const ggml_cgraph& graph_;
  int first_, last_;
};

}  // namespace

std::vector<NamedStep> steps_for(const ggml_cgraph& graph) {
  std::vector<NamedStep> steps;
  for (int place = 0; place < graph.n_nodes; ++place) {
    if (!has_work(*graph.nodes[place])) continue;
    Fuser fuser(graph, place);
    Step step = fuser.fused();
    if (step) place = fuser.last();
    const ggml_tensor& node = *graph.nodes[place];
    steps.push_back(
        {step ? std::move(step) : step_for(node), std::string(ggml_op_desc(&node)) + " " + ggml_get_name(&node)});
  }
  return steps;
}

}  // namespace hone::ggml
