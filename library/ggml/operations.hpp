#pragma once

#include "library/ggml/tensors.hpp"

namespace hone::ggml {

/// Whether the node only names memory, or has no elements.
bool needs_no_work(const ggml_tensor& node);
/// It may have no memory yet; the step is then only good for telling that there is one.
Step step_for(const ggml_tensor& node);

/// A MUL_MAT, whose result goes to `out` through an epilogue. Only one token can have a norm.
Step product_step(const ggml_tensor& node, const ggml_tensor& out, const hone_epilogue& epilogue = {.alpha = 1},
                  const std::optional<hone_token_norm>& norm = {});
Step rope_step(const hone_rope_description& description);
/// Empty if Hone cannot do this ROPE.
std::optional<hone_rope_description> rope_of(const ggml_tensor& node);
/// Of a GLU; none if Hone lacks it.
hone_activation activation_of_gate(const ggml_tensor& node);
/// An RMS_NORM or a NORM with no other operands yet.
hone_norm_description norm_of(const ggml_tensor& node);

/// Whether the program's ggml numbers these operations as the one that this was built with does.
bool has_same_operations();

}  // namespace hone::ggml
