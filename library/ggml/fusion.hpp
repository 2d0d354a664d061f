#pragma once

#include <ggml-backend.h>

#include <string>
#include <vector>

#include "library/ggml/tensors.hpp"

namespace hone::ggml {

struct NamedStep {
  Step step;
  /// That of one of its nodes.
  std::string name;
};

/// A graph's calls. Nodes share one where they can, as a launch costs more than most of them take. The calls keep some
/// results in `spare`, which may be null.
std::vector<NamedStep> steps_for(const ggml_cgraph& graph, ggml_backend_buffer_t spare);

}  // namespace hone::ggml
