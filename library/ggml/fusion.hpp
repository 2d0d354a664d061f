#pragma once

#include <string>
#include <vector>

#include "library/ggml/tensors.hpp"

namespace hone::ggml {

struct NamedStep {
  Step step;
  /// That of its last node.
  std::string name;
};

/// A graph's calls. Neighbouring nodes share one where they can, as a launch costs more than most of them take.
std::vector<NamedStep> steps_for(const ggml_cgraph& graph);

}  // namespace hone::ggml
