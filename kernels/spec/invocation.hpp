// What a spec's expressions come to, for one configuration and one problem.
#pragma once

#include "core/device.hpp"
#include "core/schedule.hpp"
#include "kernels/spec/spec.hpp"

namespace hone::spec {

struct Invocation {
  struct Grid {
    Extent groups, group_size;
  };

  std::string options;
  /// For each argument: a scalar's value, the bytes of local memory, or 0 for a buffer.
  std::vector<double> arguments;
  /// By their indices, the bytes of the arguments that have members.
  std::map<size_t, std::string> structs;
  /// For each launch.
  std::vector<Grid> grids;
};

/// No device takes more work-items along one dimension of a group.
inline constexpr int64_t kMaxGroupSide = 1 << 20;

/// A double holds every integer below this.
inline constexpr double kExactIntegers = 0x1p53;

Scope scope_of(const Spec& spec, const Point& point, const Problem& problem);
/// Throws if an expression has no value, or one that cannot be used.
Invocation invocation_of(const Spec& spec, const Program& program, const Scope& scope);
/// Empty if a condition does not hold, or an expression has no usable value.
std::optional<Invocation> allowed_invocation(const Spec& spec, const Point& point, const Problem& problem);

/// Whether the device has the work-group sizes and the local memory.
bool fits(const Device& device, const Spec& spec, const Program& program, const Invocation& invocation);
Schedule schedule_of(const Spec& spec, const Program& program, const Source& source, const Invocation& invocation);

/// A scalar argument as the kernel receives it.
std::string scalar_bytes(const Spec& spec, const Invocation& invocation, size_t argument);

/// The same for one that has members. Throws if a value does not fit its type.
std::string bytes_of_members(const KernelArgument& argument, const Scope& scope);

/// The parameters and sizes that invocation_of() can fail for.
Slots slots_of_invocation(const Spec& spec);

/// False too where one has no value, as with N % UNROLL where UNROLL is 0.
bool meets_conditions(const Spec& spec, const Scope& scope);

/// What hone_tuned gives for a scalar with a literal or members: its value if it is a real, else NaN.
double number_for_literal(const KernelArgument& argument);

/// Drivers split their options in different ways, and agree only on plain text.
bool fits_option(std::string_view text);

/// A macro whose name the compiler's own headers may use gets another in the build options, and its own in the source.
std::string option_name(Language language, std::string_view macro);

/// As the compiler gets it, with a blank in front.
std::string macro_option(Language language, std::string_view name, const Value& value);

/// Empty unless the configuration gives each parameter one of its values, and has no others.
std::optional<Point> point_of(const Spec& spec, const Config& config);
Config config_at(const Spec& spec, const Point& point);

}  // namespace hone::spec
