// What a spec's expressions come to, for one configuration and one problem.
#pragma once

#include "core/device.hpp"
#include "core/schedule.hpp"
#include "spec/spec.hpp"

namespace hone::spec {

struct Invocation {
  struct Grid {
    Extent groups, group_size;
  };

  std::string options;
  /// For each argument: a scalar's value, the bytes of local memory, or 0 for a buffer.
  std::vector<double> arguments;
  /// For each launch.
  std::vector<Grid> grids;
};

/// No device takes more work-items along one dimension of a group.
inline constexpr int64_t kMaxGroupSide = 1 << 20;

Scope scope_of(const Spec& spec, const Point& point, const Problem& problem);
/// Throws if an expression has no value, or one that cannot be used.
Invocation invocation_of(const Spec& spec, const Program& program, const Scope& scope);
/// Empty if a condition does not hold, or an expression has no usable value.
std::optional<Invocation> allowed_invocation(const Spec& spec, const Point& point, const Problem& problem);

/// Whether the device has the work-group sizes and the local memory.
bool fits(const Device& device, const Spec& spec, const Program& program, const Invocation& invocation);
Schedule schedule_of(const Spec& spec, const Program& program, const Source& source, const Invocation& invocation);

/// As the compiler gets it, with a blank in front.
std::string macro_option(std::string_view name, const Value& value);

/// Empty unless the configuration gives each parameter one of its values, and has no others.
std::optional<Point> point_of(const Spec& spec, const Config& config);
Config config_at(const Spec& spec, const Point& point);

}  // namespace hone::spec
