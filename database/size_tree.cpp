#include "database/size_tree.hpp"

#include <algorithm>
#include <cmath>

namespace hone {

struct SizeTree::Search {
  const Timing* own;
  Place place;
  size_t count;
  double reach;
  std::vector<std::pair<double, const Timing*>> found = {};

  [[nodiscard]] bool could_take(double away) const {
    return found.size() < count ? away <= reach : away < found.back().first;
  }
};

SizeTree::SizeTree(const std::vector<const Timing*>& timings) {
  for (const Timing* timing : timings) nodes_.push_back({timing, place_of(*timing)});
  build(nodes_);
}

SizeTree::Place SizeTree::place_of(const Timing& timing) {
  Place place;
  std::ranges::transform(timing.sizes, place.begin(),
                         [](int64_t size) { return std::log2(static_cast<double>(size) + 1); });
  return place;
}

void SizeTree::build(std::span<Node> nodes) {
  if (nodes.size() < 2) return;
  Place extents;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    const auto [least, most] = std::ranges::minmax(nodes, {}, [&](const Node& node) { return node.place[axis]; });
    extents[axis] = most.place[axis] - least.place[axis];
  }
  const size_t axis = std::ranges::max_element(extents) - extents.begin();
  const size_t middle = nodes.size() / 2;
  std::ranges::nth_element(nodes, nodes.begin() + static_cast<ptrdiff_t>(middle), {},
                           [&](const Node& node) { return node.place[axis]; });
  nodes[middle].axis = axis;
  build(nodes.first(middle));
  build(nodes.subspan(middle + 1));
}

void SizeTree::visit(std::span<const Node> nodes, Search& search) {
  if (nodes.empty()) return;
  const size_t middle = nodes.size() / 2;
  const Node& node = nodes[middle];
  double squares = 0;
  for (size_t axis = 0; axis < node.place.size(); ++axis) squares += std::pow(node.place[axis] - search.place[axis], 2);
  if (const double away = std::sqrt(squares); node.timing != search.own && search.could_take(away)) {
    auto& found = search.found;
    found.emplace(std::ranges::upper_bound(found, away, {}, [](const auto& each) { return each.first; }), away,
                  node.timing);
    if (found.size() > search.count) found.pop_back();
  }
  const double beyond = search.place[node.axis] - node.place[node.axis];
  visit(beyond < 0 ? nodes.first(middle) : nodes.subspan(middle + 1), search);
  if (search.could_take(std::abs(beyond))) visit(beyond < 0 ? nodes.subspan(middle + 1) : nodes.first(middle), search);
}

std::vector<const Timing*> SizeTree::nearest(const Timing& timing, size_t count, double reach) const {
  Search search{&timing, place_of(timing), count, reach};
  visit(nodes_, search);
  std::vector<const Timing*> near;
  near.reserve(search.found.size());
  for (const auto& each : search.found) near.push_back(each.second);
  return near;
}

}  // namespace hone
