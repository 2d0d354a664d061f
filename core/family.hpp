#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/device.hpp"
#include "core/routine.hpp"
#include "core/schedule.hpp"
#include "core/space.hpp"

namespace hone {

/// One parameterised kernel for a routine. Stateless.
class Solver {
 public:
  virtual ~Solver() = default;

  /// The `kernel` of its configurations.
  [[nodiscard]] virtual std::string_view name() const = 0;

  /// The only validity check: empty if the configuration cannot solve this problem on this device.
  /// Configurations may come from any file, so no value can be trusted.
  [[nodiscard]] virtual std::optional<Schedule> schedule(const Device& device, const Problem& problem,
                                                         const Config& config) const = 0;

  /// Whether the kernel is meant for such a device and problem. Only there is it searched, or taken over from another
  /// device: a GPU's kernel is valid on a CPU, but slow.
  [[nodiscard]] virtual bool applies(const Device& /*device*/, const Problem& /*problem*/) const { return true; }

  /// The values to search, where it applies.
  [[nodiscard]] virtual std::vector<Parameter> parameters(const Device& device, const Problem& problem) const = 0;

  /// Narrows the search: false for a configuration that may be valid but has no chance of winning.
  [[nodiscard]] virtual bool promising(const Device& /*device*/, const Problem& /*problem*/,
                                       const Config& /*config*/) const {
    return true;
  }

  /// For a space in which few combinations are valid: one near this configuration that probably is.
  [[nodiscard]] virtual std::optional<Config> repaired(const Problem& /*problem*/, const Config& /*config*/) const {
    return std::nullopt;
  }

  /// Reasonable configurations without any measurement, best guess first.
  [[nodiscard]] virtual std::vector<Config> guesses(const Device& device, const Problem& problem) const = 0;

  /// More such configurations, which only the tuner tries.
  [[nodiscard]] virtual std::vector<Config> suggestions(const Device& /*device*/, const Problem& /*problem*/) const {
    return {};
  }
};

/// One kernel of a family makes another needless.
struct Precedence {
  enum class Among : uint8_t {
    searches,  ///< wherever the winner applies
    guesses    ///< wherever it has a guess; the family's last guess always stays
  };

  std::string_view winner, loser;
  Among among;
};

/// What the tuner and lookup may assume about a family's kernels. The defaults are those of Hone's own.
struct Policy {
  /// Whether a valid configuration is right at any size. If not, it serves only where its checks vouch for it.
  bool holds_at_any_size = true;
  /// Whether the guesses work and are not far from the best, and every kernel compiles in seconds.
  bool is_well_behaved = true;
  /// Whether one configuration has to serve all problems of a group, as in a library that keeps one for each device.
  bool is_joint = false;
  /// Whether its schedules depend on the device's Speeds.
  bool uses_speeds = false;
  /// Whether it has anything to tune. If not, it has no results, and its calls are neither logged nor counted.
  bool is_tuned = true;
};

/// The kernels that compete to serve one routine.
struct Family {
  std::string_view name;
  /// Raised by hand when stored measurements stop being valid.
  int version = 1;
  const Routine* routine = nullptr;
  std::vector<const Solver*> solvers;
  std::vector<Precedence> precedence = {};
  /// For a family that was loaded from a spec: whatever its name, routine, solvers and sources live in.
  std::shared_ptr<const void> storage = {};
  Policy policy = {};
  /// Those for the features that its solvers ask for, if a problem can be computed in another precision than its own.
  std::span<const Probe> probes = {};

  /// Whether it is a user's kernel. Its version is then a hash of the spec, and has no order.
  [[nodiscard]] bool is_from_spec() const { return storage != nullptr; }
  [[nodiscard]] const Solver* find_solver(std::string_view kernel) const;
  /// Whether it applies, has parameters, and no other takes precedence.
  [[nodiscard]] bool is_searched(const Solver& solver, const Device& device, const Problem& problem) const;
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& problem,
                                                 const Config& config) const;
  /// The solvers' guesses, best first: by their estimates where they have any. The last is valid on any device.
  [[nodiscard]] std::vector<Config> fallbacks(const Device& device, const Problem& problem) const;
  /// Their suggestions likewise.
  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& problem) const;
};

}  // namespace hone
