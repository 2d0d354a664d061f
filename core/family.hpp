#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/routine.hpp"
#include "core/solver.hpp"

namespace hone {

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
  /// That schedule's estimated cycles, which are 0 if it has none.
  [[nodiscard]] std::optional<double> estimate(const Device& device, const Problem& problem,
                                               const Config& config) const;
  /// The solvers' guesses, best first: by their estimates where they have any. The last is valid on any device.
  [[nodiscard]] std::vector<Config> fallbacks(const Device& device, const Problem& problem) const;
  /// Their suggestions likewise.
  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& problem) const;
};

}  // namespace hone
