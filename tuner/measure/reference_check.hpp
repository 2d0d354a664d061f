#pragma once

#include <string>
#include <vector>

#include "core/routine.hpp"
#include "runtime/opencl/launcher.hpp"
#include "tuner/measure/verdict.hpp"

namespace hone::tuner {

/// What the code under test promises.
struct Rigour {
  Precision sums;
  /// Whether it reads only the elements that the mathematics needs, so that all others can be NaN.
  bool reads_sparingly = true;

  static Rigour of_hone(Precision precision) { return {sum_precision(precision), true}; }
};

/// Adds one element to the verdict.
void judge_element(const ExpectedValue& expected, Number actual, ElementType type, const Rigour& rigour,
                   Verdict& verdict);

/// The value of test data at an index: fixed, in [-1, 1), and exact in the type. Integers are from 0 to 100.
Number test_value(ElementType type, size_t operand, int64_t index);
/// Test data repeats after this many elements, a prime.
inline constexpr int64_t kTestDataPeriod = 100'003;

/// The expected values of the operand with this index.
std::span<const ExpectedValue> values_of(const Expectation& expectation, std::span<const Operand> operands,
                                         size_t operand);

/// Compares the whole result of a small problem with the host's. Guard zones lie before and after each
/// operand and in the gaps between its lines: they hold NaN, and all but the results must be unchanged afterwards.
class ReferenceCheck {
 public:
  ReferenceCheck(const Session& session, const Routine& routine, const Problem& problem, const Scalars& scalars,
                 const Rigour& rigour);
  [[nodiscard]] Verdict run(const Runnable& runnable) const;

 private:
  void fill(size_t operand) const;
  void judge(size_t operand, std::span<const ExpectedValue> values, Verdict& verdict) const;

  const Session& session_;

  Rigour rigour_;
  Expectation expectation_;
  std::vector<cl::Buffer> buffers_;
  std::vector<Operand> operands_;
  /// What each buffer holds before a call.
  std::vector<std::vector<std::byte>> contents_;
  Bindings bindings_;
};

/// Scalars that exercise both paths: one pair with beta = 0, and one without.
std::array<Scalars, 2> test_scalars(Precision precision);

}  // namespace hone::tuner
