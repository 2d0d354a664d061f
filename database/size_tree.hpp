#pragma once

#include <vector>

#include "database/timings.hpp"

namespace hone {

/// A k-d tree that finds the timings of similar sizes without looking at all others.
class SizeTree {
 public:
  explicit SizeTree(const std::vector<const Timing*>& timings);

  /// At most `count` others within `reach` doublings, the nearest first.
  [[nodiscard]] std::vector<const Timing*> nearest(const Timing& timing, size_t count, double reach) const;

 private:
  using Place = std::array<double, Sizes().size()>;
  struct Node {
    const Timing* timing;
    Place place;
    /// Along which it divides the nodes before it from those after it.
    size_t axis = 0;
  };
  struct Search;

  static Place place_of(const Timing& timing);
  static void build(std::span<Node> nodes);
  static void visit(std::span<const Node> nodes, Search& search);

  /// The root of each span is its middle.
  std::vector<Node> nodes_;
};

}  // namespace hone
