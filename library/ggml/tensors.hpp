// ggml's tensors as Hone's.
#pragma once

#include <ggml.h>

#include <functional>
#include <optional>

#include "hone/hone.h"

namespace hone::ggml {

/// The calls that compute one node or several. Empty where Hone cannot do exactly what they ask.
using Step = std::function<hone_status(const hone_queueing*)>;

/// For f16, bf16 and f32.
std::optional<hone_precision> real_type_of(const ggml_tensor& tensor);
/// Whether each is one of those or null, with strides of whole elements.
bool are_real(std::initializer_list<const ggml_tensor*> tensors);

/// A real or an integer tensor, with ggml's axes in reverse. Null gives one that is absent.
hone_tensor described(const ggml_tensor* tensor);
/// Integers, of which there is one for each row of another tensor.
hone_tensor described_for_rows(const ggml_tensor& integers);
/// The same elements with ggml's first axis cut down to `count` from `first` on.
hone_tensor part_of_rows(hone_tensor tensor, size_t first, size_t count);

/// Whether it has these sizes, or 1 in their place. ggml also repeats longer axes, which Hone does not.
bool broadcasts_to(const hone_tensor& tensor, const hone_tensor& wanted);
/// Whether it is f32, contiguous, and just one row of this tensor.
bool is_row_for(const ggml_tensor& vector, const ggml_tensor& tensor);
bool share_memory(const ggml_tensor& one, const ggml_tensor& other);

float float_parameter(const ggml_tensor& node, size_t index);

}  // namespace hone::ggml
