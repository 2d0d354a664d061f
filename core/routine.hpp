#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/problem.hpp"
#include "core/settings.hpp"

namespace hone {

/// One value of a problem.
struct Field {
  enum class Kind : uint8_t {
    label,   ///< one of a few words; problems with different labels are tuned apart
    size,    ///< an axis of the range rules
    layout,  ///< a leading dimension, stride or offset; stored only where it differs from the default
    hint,    ///< steers the search, and is no part of what a measurement is filed under
  };
  std::string_view name;
  Kind kind;
  /// For a label: its words, separated by blanks. The problem holds the word's index.
  std::string_view labels = {};
  bool may_be_negative = false;
  /// For a size: whether each of its values has programs of its own, and so a search of its own.
  bool compiled = false;
};

/// A buffer argument, counted in elements.
struct Operand {
  enum class Content : uint8_t {
    number,
    real,   ///< of the precision's real part
    index,  ///< a 32-bit unsigned integer
  };
  std::string_view name;
  int64_t offset = 0;
  int64_t extent = 0;
  Content content = Content::number;
  /// For an input that the routine also writes.
  bool overwritten = false;

  [[nodiscard]] size_t element_bytes(Precision precision) const;
  [[nodiscard]] Number decode(Precision precision, const std::byte* element) const;
};

/// One element of the result as the host computed it.
struct ExpectedValue {
  int64_t index = 0;  ///< from the operand's offset
  Number value;
  /// The sum of its terms' magnitudes, which scales the rounding error to allow.
  double magnitude = 0;
};

struct Expectation {
  std::vector<ExpectedValue> values;  ///< in index order
  /// Whether these are all the elements written, so that every other one must stay as it was.
  bool complete = false;
};

/// The value that an operand holds at an index before the call.
using InputReader = std::function<Number(size_t operand, int64_t index)>;

/// A mathematical operation: how its problems are described and what the right answer is.
/// Its last operand is the one that it writes. Stateless.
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

  [[nodiscard]] virtual std::vector<Operand> operands(const Problem& problem) const = 0;
  [[nodiscard]] virtual double flops(const Problem& problem) const = 0;
  [[nodiscard]] virtual double bytes(const Problem& problem) const = 0;
  [[nodiscard]] virtual std::string_view size_class(const Problem& /*problem*/) const { return "all"; }

  /// The host reference: the whole result if that takes at most `effort` multiplications, else a sample.
  [[nodiscard]] virtual Expectation expect(const Problem& problem, const Scalars& scalars, const InputReader& input,
                                           double effort) const = 0;
  /// Lets a routine turn the random value of an input into one that keeps the problem well conditioned.
  [[nodiscard]] virtual bool conditions_inputs() const { return false; }
  [[nodiscard]] virtual Number conditioned(const Problem& /*problem*/, size_t /*operand*/, int64_t /*index*/,
                                           Number random) const {
    return random;
  }
  /// Small problems that are tuned as `like` is, with awkward sizes, offsets and strides.
  [[nodiscard]] virtual std::vector<Problem> ragged(const Problem& like) const = 0;

  /// A problem with every field unset.
  [[nodiscard]] Problem blank(Precision precision) const;
  /// Sets a field from text, or throws.
  void assign(Problem& problem, size_t field, std::string_view text) const;
  /// Fills in defaults, checks ranges and normalizes.
  [[nodiscard]] Problem completed(Problem problem) const;
  [[nodiscard]] Problem parse(Precision precision, const Settings& settings) const;

  [[nodiscard]] std::optional<size_t> find_field(std::string_view field_name) const;
  [[nodiscard]] std::string value_text(const Problem& problem, size_t field) const;
  /// Labels, sizes, and the layout and hints where they are not the default.
  [[nodiscard]] Settings describe(const Problem& problem) const;
  /// The text that the problem's measurements are filed under.
  [[nodiscard]] std::string filed_as(Problem problem) const;
  /// The same labels and sizes with the default layout.
  [[nodiscard]] Problem packed(Problem problem) const;
  /// The labels run together, such as "NT".
  [[nodiscard]] virtual std::string variant(const Problem& problem) const;
  /// The sizes that are compiled in, such as "nx64_ny1"; empty for most routines.
  [[nodiscard]] std::string specialization(const Problem& problem) const;
  /// The names of the sizes.
  [[nodiscard]] std::vector<std::string> axes() const;
  /// The values of the sizes, in the order of axes(), padded with 1.
  [[nodiscard]] Sizes sizes(const Problem& problem) const;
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
