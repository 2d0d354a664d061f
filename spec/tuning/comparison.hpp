#pragma once

#include "spec/spec.hpp"
#include "tuner/measure/reference_check.hpp"

namespace hone::spec {

/// The mean magnitude of the finite elements.
double mean_magnitude(ElementType type, std::span<const std::byte> elements);

/// Judges an output by its tolerance, one stretch after another.
class Comparison {
 public:
  Comparison(const KernelArgument& output, std::span<const std::byte> answer, double answers_magnitude)
      : output_(output), answer_(answer), magnitude_(answers_magnitude) {}

  /// `offset` counts bytes. Leaves an earlier fault in the verdict.
  void judge(size_t offset, std::span<const std::byte> result, tuner::Verdict& verdict);

 private:
  bool is_tolerable(double actual, double expected);

  const KernelArgument& output_;
  std::span<const std::byte> answer_;
  double magnitude_;
  double summed_error_ = 0;
};

}  // namespace hone::spec
