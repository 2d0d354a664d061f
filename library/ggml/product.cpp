// MUL_MAT: weights of k x m times activations of k x n, where heads and sequences of the second may share the first.
#include <algorithm>
#include <array>
#include <vector>

#include "library/ggml/buffers.hpp"
#include "library/ggml/operations.hpp"

namespace hone::ggml {
namespace {

std::optional<hone_precision> weights_type_of(const ggml_tensor& weights) {
  switch (weights.type) {
    case GGML_TYPE_Q4_0: return HONE_Q4_0;
    case GGML_TYPE_Q5_0: return HONE_Q5_0;
    case GGML_TYPE_Q8_0: return HONE_Q8_0;
    case GGML_TYPE_Q4_K: return HONE_Q4_K;
    case GGML_TYPE_Q5_K: return HONE_Q5_K;
    case GGML_TYPE_Q6_K: return HONE_Q6_K;
    default: return real_type_of(weights);
  }
}

size_t elements_in(const ggml_tensor& tensor, size_t bytes) {
  return bytes / ggml_type_size(tensor.type) * static_cast<size_t>(ggml_blck_size(tensor.type));
}

// Whether its lines go along k, in whole blocks, and do not overlap.
bool lies_along_k(const ggml_tensor& tensor) {
  const size_t block = ggml_type_size(tensor.type);
  const auto is_whole = [&](size_t bytes) { return bytes % block == 0; };
  return tensor.nb[0] == block && is_whole(tensor.view_offs) && std::ranges::all_of(tensor.nb, is_whole) &&
         (tensor.ne[1] == 1 || tensor.nb[1] >= ggml_row_size(tensor.type, tensor.ne[0]));
}

// A dimension of the batch, with its steps in A, B and C in bytes.
struct Repetition {
  size_t count = 1;
  std::array<size_t, 3> steps = {};
};

// Those that share their weights come first.
std::vector<Repetition> repetitions_of(const ggml_tensor& a, const ggml_tensor& b, const ggml_tensor& c) {
  std::vector<Repetition> all;
  for (const size_t axis : {2U, 3U}) {
    const auto sharing = static_cast<size_t>(b.ne[axis] / a.ne[axis]);
    all.push_back({sharing, {0, b.nb[axis], c.nb[axis]}});
    all.push_back({static_cast<size_t>(a.ne[axis]), {a.nb[axis], sharing * b.nb[axis], sharing * c.nb[axis]}});
  }
  std::erase_if(all, [](const Repetition& each) { return each.count == 1; });
  return all;
}

hone_matrix matrix_at(const ggml_tensor& tensor, hone_precision type, size_t skipped_bytes) {
  const hone_array place = place_of(tensor);
  const size_t start = place.offset + skipped_bytes;
  return {type, place.buffer, ggml_is_quantized(tensor.type) ? start : elements_in(tensor, start)};
}

hone_math math_for(const ggml_tensor& node) {
  if (node.src[0]->type == GGML_TYPE_F32) return HONE_MATH_DEFAULT;
  const ggml_prec least = ggml_prec_get_src(&node, 1);
  return least == GGML_PREC_UNDEFINED || least >= GGML_PREC_F16 ? HONE_MATH_HALF : HONE_MATH_PLAIN;
}

}  // namespace

Step product_step(const ggml_tensor& node, const ggml_tensor& out, const hone_epilogue& epilogue,
                  const std::optional<hone_token_norm>& norm) {
  const ggml_tensor &a = *node.src[0], &b = *node.src[1];
  const auto a_type = weights_type_of(a);
  const auto b_type = real_type_of(b);
  if (!a_type || !b_type || !lies_along_k(a) || !lies_along_k(b) || out.type != GGML_TYPE_F32 ||
      !ggml_is_contiguous(&out) || (b.type != GGML_TYPE_F32 && b.type != a.type))
    return {};

  // Matrices that share their weights are more columns of one product, where their strides allow.
  Repetition columns{static_cast<size_t>(b.ne[1]), {0, b.nb[1], out.nb[1]}};
  std::vector<Repetition> batch = repetitions_of(a, b, out);
  for (; !batch.empty() && batch.front().steps[0] == 0; batch.erase(batch.begin())) {
    const Repetition& next = batch.front();
    if (columns.count == 1 && next.steps[1] >= ggml_row_size(b.type, b.ne[0])) {
      columns = next;
    } else if (next.steps[1] == columns.count * columns.steps[1] && next.steps[2] == columns.count * columns.steps[2] &&
               columns.count > 1) {
      columns.count *= next.count;
    } else {
      break;
    }
  }
  // A call takes two dimensions, and there is one for each index of the other two.
  batch.resize(4);
  const std::array tensors = {&a, &b, &out};
  const auto step = [&](const Repetition& along, size_t i) {
    return along.count > 1 ? elements_in(*tensors.at(i), along.steps.at(i)) : 0;
  };
  const hone_outer_batch outer = {batch[1].count, step(batch[1], 0), step(batch[1], 1), step(batch[1], 2)};
  std::vector<hone_matmul_description> calls;
  for (size_t call = 0; call < batch[2].count * batch[3].count; ++call) {
    const auto matrix = [&](size_t i, hone_precision type, size_t ld) {
      hone_matrix placed =
          matrix_at(*tensors.at(i), type,
                    call % batch[2].count * batch[2].steps.at(i) + call / batch[2].count * batch[3].steps.at(i));
      placed.ld = ld;
      placed.stride = step(batch[0], i);
      placed.transposed = i == 0 ? 1 : 0;
      return placed;
    };
    calls.push_back({.layout = HONE_COLUMN_MAJOR,
                     .m = static_cast<size_t>(a.ne[1]),
                     .n = columns.count,
                     .k = static_cast<size_t>(a.ne[0]),
                     .batch = batch[0].count,
                     .a = matrix(0, *a_type, a.ne[1] > 1 ? elements_in(a, a.nb[1]) : 0),
                     .b = matrix(1, *b_type, step(columns, 1)),
                     .c = matrix(2, HONE_F32, step(columns, 2)),
                     .epilogue = epilogue,
                     .math = math_for(node)});
  }
  if (norm)
    return
        [=, call = calls.front()](const hone_queueing* on) { return hone_matmul_normed(&call, &*norm, on, nullptr); };
  return [=](const hone_queueing* on) {
    hone_status status = HONE_SUCCESS;
    for (auto call = calls.begin(); call != calls.end() && status == HONE_SUCCESS; ++call)
      status = hone_matmul_nested(&*call, &outer, on, nullptr);
    return status;
  };
}

}  // namespace hone::ggml
