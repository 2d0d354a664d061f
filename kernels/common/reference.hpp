// What the BLAS routines' descriptions and host references share.
#pragma once

#include "core/routine.hpp"
#include "kernels/common/fields.hpp"

namespace hone::kernels {

/// Keeps every index and byte count far inside 64 bits.
inline constexpr double kMaxExtent = 0x1p56;

/// A routine whose sizes are required and whose operands are packed by default. The first size is the rows of A.
class PackedRoutine : public Routine {
 public:
  PackedRoutine(std::string_view name, std::span<const Field> fields) : name_(name), fields_(fields) {}

  [[nodiscard]] std::string_view name() const override { return name_; }
  [[nodiscard]] std::span<const Field> fields() const override { return fields_; }
  [[nodiscard]] int64_t default_value(const Problem& problem, size_t field) const override;

 private:
  std::string_view name_;
  std::span<const Field> fields_;
};

/// Throws unless the leading dimensions, increments and offsets are in range. A leading dimension's default is its
/// least.
void check_layout(const Routine& routine, const Problem& problem);
/// Throws if one of these increments is 0.
void require_increments(const Routine& routine, const Problem& problem, std::initializer_list<size_t> fields);

/// The error of rounding a term to this precision, as a multiple of what the checks allow a sum of floats.
inline double rounding_to(Precision precision) {
  return unit_roundoff(precision) / (32 * unit_roundoff(Precision::f32));
}

/// With a negative increment, the first element lies last in memory.
struct Strided {
  int64_t length, increment;

  [[nodiscard]] int64_t extent() const { return length == 0 ? 0 : (length - 1) * std::abs(increment) + 1; }
  [[nodiscard]] int64_t place(int64_t i) const { return (increment < 0 ? i + 1 - length : i) * increment; }
};

/// All indices below `size`, or about `wanted` of them in runs at the start, the middle and the end.
std::vector<int64_t> spread(int64_t size, int64_t wanted);

/// Builds up an expectation, element by element and term by term.
class Expecting {
 public:
  Expecting(double multiplications, double effort) : expectation_{{}, multiplications <= effort} {}

  /// All indices below `size` if the effort allows the whole result, else about `sample` of them.
  [[nodiscard]] std::vector<int64_t> indices(int64_t size, int64_t sample) const {
    return spread(size, expectation_.complete ? size : sample);
  }
  void start(int64_t index, size_t output = 0) { expectation_.values.push_back({index, 0, 0, output}); }
  void add(Number term) {
    expectation_.values.back().value += term;
    expectation_.values.back().magnitude += std::abs(term.real()) + std::abs(term.imag());
  }
  [[nodiscard]] Number latest() const { return expectation_.values.back().value; }
  Expectation finished() &&;

 private:
  Expectation expectation_;
};

inline Number conjugate_if(bool wanted, Number value) { return wanted ? std::conj(value) : value; }

/// Problems with the labels and options of `like`. A row such as "m=7 n=9" has the other fields.
std::vector<Problem> with_labels_of(const Routine& routine, const Problem& like,
                                    std::initializer_list<std::string_view> rows);

}  // namespace hone::kernels
