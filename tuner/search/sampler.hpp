#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "core/space.hpp"

namespace hone::tuner {

/// Finds points of a space that are allowed and not yet taken, without ever listing the space.
class Sampler {
 public:
  Sampler(const Space& space, uint64_t seed) : space_(space), random_(seed), cursor_(space.parameters().size()) {}

  [[nodiscard]] bool is_open(const Point& point);
  /// Where few points are allowed: an open one near this one, if the space can repair it.
  std::optional<Point> open_instead_of(const Point& point);
  void take(const Point& point) { open_[key(point)] = false; }

  /// One random attempt, which often misses in a constrained space.
  std::optional<Point> try_draw();
  /// A random point; once those get rare, the next in order.
  std::optional<Point> any();
  std::optional<Point> next_in_order();

  /// The point with some parameters changed at random. It may not be open.
  Point mutated(Point point, size_t changes);

 private:
  static std::u16string key(const Point& point) { return {point.begin(), point.end()}; }

  const Space& space_;
  Random random_;
  /// Constraints can be slow, so verdicts are remembered.
  std::unordered_map<std::u16string, bool> open_;
  Point cursor_;
  /// Random points, and those of them that were open.
  size_t draws_ = 0, hits_ = 0;
  bool cursor_at_end_ = false;
  bool draws_exhausted_ = false;
};

}  // namespace hone::tuner
