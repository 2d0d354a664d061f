// The sizes at which a configuration is checked besides those that it was tuned for.
#pragma once

#include "core/space.hpp"
#include "kernels/spec/spec.hpp"

namespace hone::spec {

/// Whether a macro depends on the sizes, so that each problem costs a compilation.
bool compiles_for_each_size(const Spec& spec);

/// Whether inputs and answers exist for any sizes, which those in files do not.
bool has_data_for_any_size(const Spec& spec);

/// Small and odd problems, whatever the conditions say. Their sizes differ along the axes.
std::vector<Problem> awkward_problems(const Spec& spec, const Problem& like);

/// Finds problems that the conditions allow for one configuration, starting from one that they do.
class OtherSizes {
 public:
  OtherSizes(const Spec& spec, Point point, const Problem& tuned)
      : spec_(spec), point_(std::move(point)), tuned_(tuned) {}

  /// Those next to the awkward ones, the smallest first.
  [[nodiscard]] std::vector<Problem> small_and_odd() const;
  /// The next below the tuned problem, and the next above it.
  [[nodiscard]] std::vector<Problem> nearest() const;
  /// Ever larger along one axis, and small along the others.
  [[nodiscard]] std::vector<Problem> growing(size_t axis) const;

 private:
  [[nodiscard]] bool allows(const Problem& problem) const;
  [[nodiscard]] std::optional<Problem> scan(Problem problem, std::span<const size_t> axes, int64_t start,
                                            int64_t step) const;
  void add_near(std::vector<Problem>& problems, const Problem& wanted, int64_t step) const;

  const Spec& spec_;
  Point point_;
  Problem tuned_;
};

}  // namespace hone::spec
