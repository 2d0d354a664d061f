#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/element.hpp"
#include "core/field.hpp"
#include "core/footprint.hpp"
#include "core/problem.hpp"
#include "core/settings.hpp"

namespace hone {

/// A buffer argument. Its offset and extent count elements.
struct Operand {
  enum class Access : uint8_t {
    read,
    write,    ///< a new element depends on no other old element of this operand
    in_place  ///< the results replace the input that they are computed from
  };

  std::string_view name;
  ElementType type;
  Access access;
  int64_t offset = 0;
  int64_t extent = 0;
  /// Without one, it occupies all of its extent.
  std::optional<Footprint> footprint = {};
  /// For one that is written: what it may share with the others.
  enum class Sharing : uint8_t {
    nothing,
    same_elements,  ///< each of its elements comes from those in the same place
    anything        ///< it is written after all reading
  };
  Sharing sharing = Sharing::nothing;
  /// Whether it takes the places of another operand in another order, so that none has the same element in both.
  bool is_reordered = false;

  static Operand input(std::string_view name, Precision precision, int64_t offset, int64_t extent) {
    return {name, type_of(precision), Access::read, offset, extent};
  }
  static Operand output(std::string_view name, Precision precision, int64_t offset, int64_t extent) {
    return {name, type_of(precision), Access::write, offset, extent};
  }

  static Operand input(std::string_view name, Precision precision, int64_t offset, const Footprint& footprint) {
    return {name, type_of(precision), Access::read, offset, footprint.extent(), footprint};
  }
  static Operand output(std::string_view name, Precision precision, int64_t offset, const Footprint& footprint) {
    return {name, type_of(precision), Access::write, offset, footprint.extent(), footprint};
  }

  [[nodiscard]] bool is_written() const { return access != Access::read; }
  /// What its buffer must have.
  [[nodiscard]] size_t end_in_bytes() const { return static_cast<size_t>(offset + extent) * element_bytes(type); }
};

/// Whether a call with these operands has no work to do.
inline bool writes_nothing(std::span<const Operand> operands) {
  return std::ranges::none_of(operands,
                              [](const Operand& operand) { return operand.is_written() && operand.extent > 0; });
}

/// One element of a result as the host computed it.
struct ExpectedValue {
  int64_t index = 0;  ///< from the operand's offset
  Number value;
  /// The sum of its terms' magnitudes, which scales the rounding error to allow.
  double magnitude = 0;
  /// Which of the written operands it lies in, counted from 0.
  size_t output = 0;
};

struct Expectation {
  std::vector<ExpectedValue> values;  ///< in the order of output and index
  /// Whether these are all the elements written, so that every other one must stay as it was.
  bool complete = false;
};

/// The value that an operand holds at an index before the call.
using InputReader = std::function<Number(size_t operand, int64_t index)>;

/// A quantity that range rules decide on.
struct Axis {
  std::string_view name;
  /// Whether each of its values has programs of its own.
  bool compiled = false;
};

/// A mathematical operation: how its problems are described and what the right answer is.
/// Stateless.
class Routine {
 public:
  /// The largest size or leading dimension; kernels index with int inside a matrix's row or column.
  static constexpr int64_t kMaxSize = INT32_MAX - 4096;

  virtual ~Routine() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual std::span<const Field> fields() const = 0;
  /// The precision that serves a request for this one, if there is any.
  [[nodiscard]] virtual std::optional<Precision> precision_for(Precision wanted) const { return wanted; }
  /// The value of a field that is left out, given the fields before it; Problem::kUnset if it is required.
  [[nodiscard]] virtual int64_t default_value(const Problem& problem, size_t field) const = 0;
  /// Throws if the fields contradict each other, and rewrites equivalent problems to one form.
  virtual void normalize(Problem& /*problem*/) const {}
  /// The problem whose measurements stand for this one.
  [[nodiscard]] virtual Problem tuned_as(const Problem& problem) const { return problem; }
  /// The precision of its fastest arithmetic. The probes of both precisions tell which kernels can serve the problem.
  [[nodiscard]] virtual Precision computed_in(const Problem& problem) const { return problem.precision; }

  [[nodiscard]] virtual std::vector<Operand> operands(const Problem& problem) const = 0;
  [[nodiscard]] virtual double flops(const Problem& problem) const = 0;
  [[nodiscard]] virtual double bytes(const Problem& problem) const = 0;
  /// The operand that an application would not have in the cache, such as a layer's weights.
  [[nodiscard]] virtual std::optional<size_t> cold_operand(const Problem& /*problem*/) const { return std::nullopt; }
  /// Whether there is nothing to time.
  [[nodiscard]] virtual bool is_empty(const Problem& problem) const { return flops(problem) == 0; }
  [[nodiscard]] virtual std::string_view size_class(const Problem& /*problem*/) const { return "all"; }
  /// A derived value that suites can filter on, such as a transform's rank; empty if the routine has no such property.
  [[nodiscard]] virtual std::string property(const Problem& /*problem*/, std::string_view /*name*/) const { return {}; }

  /// The host reference: the whole result if that takes at most `effort` multiplications, else a sample.
  [[nodiscard]] virtual Expectation expect(const Problem& problem, const Scalars& scalars, const InputReader& input,
                                           double effort) const = 0;
  /// Lets a routine turn the random value of an input into one that keeps the problem well conditioned.
  [[nodiscard]] virtual bool conditions_inputs(const Problem& /*problem*/) const { return false; }
  [[nodiscard]] virtual Number conditioned(const Problem& /*problem*/, size_t /*operand*/, int64_t /*index*/,
                                           Number random) const {
    return random;
  }
  /// Small problems that are tuned as `like` is, with awkward sizes, offsets and strides.
  [[nodiscard]] virtual std::vector<Problem> ragged(const Problem& like) const = 0;
  /// The fields of a few problems that between them set every option.
  [[nodiscard]] virtual std::vector<std::string_view> option_samples(Precision /*precision*/) const { return {}; }
  /// Problems of the same variant, which between them reach every guess.
  [[nodiscard]] virtual std::vector<Problem> of_all_sizes(const Problem& like) const;

  /// A problem with every field unset.
  [[nodiscard]] Problem blank(Precision precision) const;
  /// A problem for each combination of labels that the routine tells apart, with each required size set to `size`.
  [[nodiscard]] std::vector<Problem> variants(Precision precision, int64_t size) const;
  /// Sets a field from text, or throws.
  void assign(Problem& problem, size_t field, std::string_view text) const;
  /// Fills in defaults, checks ranges and normalizes.
  [[nodiscard]] Problem completed(Problem problem) const;
  [[nodiscard]] Problem parse(Precision precision, const Settings& settings) const;

  [[nodiscard]] std::optional<size_t> find_field(std::string_view field_name) const;
  [[nodiscard]] std::optional<size_t> find_field(Field::Role role) const;
  /// Whether a problem has to give this field.
  [[nodiscard]] bool requires_field(size_t field) const;
  [[nodiscard]] std::string value_text(const Problem& problem, size_t field) const;
  /// Labels and sizes, and the other fields where they are not the default.
  [[nodiscard]] Settings describe(const Problem& problem) const;
  /// The text that the problem's measurements are filed under.
  [[nodiscard]] std::string filed_as(Problem problem) const;
  /// The same labels and sizes with the default layout.
  [[nodiscard]] Problem packed(Problem problem) const;
  [[nodiscard]] Problem without_offsets(Problem problem) const;
  [[nodiscard]] Problem without_options(Problem problem) const;
  /// The labels run together, such as "NT".
  [[nodiscard]] virtual std::string labels(const Problem& problem) const;
  /// Those, and the options that are set, such as "NT_bias_row". Each variant has programs of its own.
  [[nodiscard]] std::string variant(const Problem& problem) const;
  /// The sizes that are compiled in, such as "nx64_ny1"; empty for most routines.
  [[nodiscard]] std::string specialization(const Problem& problem) const;
  /// What range rules decide on: by default the size fields. A routine with more than four derives its own from them,
  /// as a convolution would the m, n and k of its product.
  [[nodiscard]] virtual std::vector<Axis> axes() const;
  /// The values along those axes, padded with 1.
  [[nodiscard]] virtual Sizes sizes(const Problem& problem) const;
  /// A stable name, such as "gemm_f32_NT_m64_n64_k64_batch1".
  [[nodiscard]] std::string tag(const Problem& problem) const;
  /// For people, such as "NT 64x64x64x1".
  [[nodiscard]] virtual std::string brief(const Problem& problem) const;
  /// What a list of problems tags this one with, if `origin` names the generator that made it.
  [[nodiscard]] virtual std::string list_tag(const Problem& problem, std::string_view /*origin*/) const {
    return tag(problem);
  }
};

}  // namespace hone
