#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/device.hpp"
#include "core/problem.hpp"
#include "core/schedule.hpp"
#include "core/space.hpp"

namespace hone {

/// One parameterised kernel, for problems of this type. Stateless.
template <typename Type>
class SolverFor {
 public:
  using ProblemType = Type;

  virtual ~SolverFor() = default;

  /// The `kernel` of its configurations.
  [[nodiscard]] virtual std::string_view name() const = 0;

  /// The only validity check: empty if the configuration cannot solve this problem on this device.
  /// Configurations may come from any file, so no value can be trusted.
  [[nodiscard]] virtual std::optional<Schedule> schedule(const Device& device, const ProblemType& problem,
                                                         const Config& config) const = 0;

  /// Whether the kernel is meant for such a device and problem. Only there is it searched, or taken over from another
  /// device: a GPU's kernel is valid on a CPU, but slow.
  [[nodiscard]] virtual bool applies(const Device& /*device*/, const ProblemType& /*problem*/) const { return true; }

  /// The values to search, where it applies.
  [[nodiscard]] virtual std::vector<Parameter> parameters(const Device& device, const ProblemType& problem) const = 0;

  /// Narrows the search: false for a configuration that may be valid but has no chance of winning.
  [[nodiscard]] virtual bool promising(const Device& /*device*/, const ProblemType& /*problem*/,
                                       const Config& /*config*/) const {
    return true;
  }

  /// For a space in which few combinations are valid: one near this configuration that probably is.
  [[nodiscard]] virtual std::optional<Config> repaired(const ProblemType& /*problem*/, const Config& /*config*/) const {
    return std::nullopt;
  }

  /// Reasonable configurations without any measurement, best guess first.
  [[nodiscard]] virtual std::vector<Config> guesses(const Device& device, const ProblemType& problem) const = 0;

  /// More such configurations, which only the tuner tries.
  [[nodiscard]] virtual std::vector<Config> suggestions(const Device& /*device*/,
                                                        const ProblemType& /*problem*/) const {
    return {};
  }
};

using Solver = SolverFor<Problem>;

}  // namespace hone
