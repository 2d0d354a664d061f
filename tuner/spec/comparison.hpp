#pragma once

#include <span>
#include <vector>

#include "kernels/spec/spec.hpp"
#include "tuner/measure/reference_check.hpp"

namespace hone::spec {

/// What an output has to hold after a call, with its tolerance.
class Answer {
 public:
  Answer(const KernelArgument& output, std::vector<std::byte> elements);

  /// `before` is what the output held before the call. Leaves an earlier fault in the verdict.
  void judge(std::span<const std::byte> result, std::span<const std::byte> before, tuner::Verdict& verdict) const;

  /// Why comparing with it could not tell a working kernel from a broken one; empty if it can.
  [[nodiscard]] std::string weakness(std::span<const std::byte> before) const;

 private:
  [[nodiscard]] double magnitude_near(double expected) const;
  [[nodiscard]] double allowance(size_t element, double expected) const;
  [[nodiscard]] bool accepts(std::span<const std::byte> result) const;

  const KernelArgument* output_;
  std::vector<std::byte> elements_;
  /// By an element's exponent: the size of the smaller answers of its kind, which bounds what cancellation can leave.
  std::vector<double> magnitudes_;
};

/// Ends the fault of a kernel that left an element as it was.
inline constexpr std::string_view kUntouched = ", as before the call";

}  // namespace hone::spec
