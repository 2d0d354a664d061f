#pragma once

#include <span>
#include <vector>

#include "database/table.hpp"

namespace hone {

/// A measured problem, with the slowdown of each configuration of the kernel set.
struct Example {
  Sizes sizes;
  double weight;
  /// 0 where the configuration was not measured, which is taken to mean that it does not apply.
  std::vector<double> slowdowns;
};

/// A decision tree whose root is its first rule. Choices are indices into the kernel set.
struct RuleTree {
  std::vector<Rule> rules;
  std::vector<uint32_t> choices;
};

/// Fits range rules that minimise the examples' slowdown.
RuleTree fit_rules(std::span<const Example> examples);

}  // namespace hone
