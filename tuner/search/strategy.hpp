#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/space.hpp"

namespace hone::tuner {

/// Decides which points of a space to try. It sees nothing but the space and the costs.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// Allowed points that were neither asked for nor told before. Fewer than `count` only if no more can be found.
  virtual std::vector<Point> ask(size_t count) = 0;
  /// Reports a cost, or none for a failure. Points that were never asked for are welcome: that is a warm start.
  virtual void tell(const Point& point, std::optional<double> cost) = 0;
};

/// The first is the default.
inline constexpr std::array<std::string_view, 3> kStrategies = {"guided", "random", "exhaustive"};

/// The space must outlive the strategy.
std::unique_ptr<Strategy> make_strategy(std::string_view name, const Space& space, uint64_t seed);
std::unique_ptr<Strategy> make_guided_strategy(const Space& space, uint64_t seed);

}  // namespace hone::tuner
