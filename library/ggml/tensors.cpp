#include "library/ggml/tensors.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "library/ggml/buffers.hpp"

namespace hone::ggml {

std::optional<hone_precision> real_type_of(const ggml_tensor& tensor) {
  switch (tensor.type) {
    case GGML_TYPE_F16: return HONE_F16;
    case GGML_TYPE_BF16: return HONE_BF16;
    case GGML_TYPE_F32: return HONE_F32;
    default: return std::nullopt;
  }
}

bool are_real(std::initializer_list<const ggml_tensor*> tensors) {
  return std::ranges::all_of(tensors, [](const ggml_tensor* tensor) {
    if (tensor == nullptr) return true;
    size_t places = tensor->view_offs;
    for (const size_t stride : tensor->nb) places |= stride;
    return real_type_of(*tensor) && places % ggml_element_size(tensor) == 0;
  });
}

hone_tensor described(const ggml_tensor* tensor) {
  if (tensor == nullptr) return {};
  const size_t bytes = ggml_element_size(tensor);
  const hone_array place = place_of(*tensor);
  hone_tensor own{real_type_of(*tensor).value_or(bytes == 8 ? HONE_I64 : HONE_I32), place.buffer, place.offset / bytes,
                  GGML_MAX_DIMS};
  for (size_t axis = 0; axis < own.rank; ++axis) {
    own.shape[own.rank - 1 - axis] = static_cast<size_t>(tensor->ne[axis]);
    own.strides[own.rank - 1 - axis] = static_cast<ptrdiff_t>(tensor->nb[axis] / bytes);
  }
  return own;
}

hone_tensor described_for_rows(const ggml_tensor& integers) {
  hone_tensor own = described(&integers);
  std::shift_left(std::begin(own.shape), std::end(own.shape), 1);
  std::shift_left(std::begin(own.strides), std::end(own.strides), 1);
  --own.rank;
  return own;
}

hone_tensor part_of_rows(hone_tensor tensor, size_t first, size_t count) {
  if (tensor.rank == 0) return tensor;
  tensor.offset += first * tensor.strides[tensor.rank - 1];
  tensor.shape[tensor.rank - 1] = count;
  return tensor;
}

bool broadcasts_to(const hone_tensor& tensor, const hone_tensor& wanted) {
  return std::ranges::equal(std::span(tensor.shape, tensor.rank), std::span(wanted.shape, tensor.rank),
                            [](size_t own, size_t other) { return own == 1 || own == other; });
}

bool is_row_for(const ggml_tensor& vector, const ggml_tensor& tensor) {
  return vector.type == GGML_TYPE_F32 && ggml_is_contiguous(&vector) && ggml_nrows(&vector) == 1 &&
         vector.ne[0] == tensor.ne[0];
}

bool share_memory(const ggml_tensor& one, const ggml_tensor& other) {
  const hone_array first = place_of(one);
  const hone_array second = place_of(other);
  return first.buffer == second.buffer && first.offset < second.offset + ggml_nbytes(&other) &&
         second.offset < first.offset + ggml_nbytes(&one);
}

float float_parameter(const ggml_tensor& node, size_t index) { return std::bit_cast<float>(node.op_params[index]); }

}  // namespace hone::ggml
