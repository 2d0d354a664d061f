// The subset of Python that specs use. It is parsed into a tree and evaluated as data.
#pragma once

#include <bitset>
#include <map>

#include "kernels/spec/expression/value.hpp"

namespace hone::spec {

/// The values of an expression's names, by slot.
using Scope = std::vector<Value>;
inline constexpr size_t kMaxSlots = 80;
using Slots = std::bitset<kMaxSlots>;

struct Term {
  enum class Kind : uint8_t {
    constant,
    slot,           ///< `index` is into the scope
    loop_variable,  ///< `index` counts the comprehensions around the one that it belongs to
    operation,
    both,
    either,
    choice,  ///< a condition, the value if it holds, and the value if not
    list,
    comprehension  ///< the list that is gone through, an element, and a condition
  };

  Kind kind;
  std::vector<std::shared_ptr<const Term>> operands = {};
  Operation operation = {};
  Value constant = {};
  size_t index = 0;
  /// These cover its operands too.
  Slots slots = {};
  size_t depth = 1, size = 1;

  /// Adds the steps that it takes to `work`, if that is given.
  [[nodiscard]] Value evaluate(const Scope& scope, int64_t* work = nullptr) const;
};

/// What each name stands for.
using Names = std::map<std::string, std::shared_ptr<const Term>, std::less<>>;
std::shared_ptr<const Term> slot_term(size_t slot);

inline constexpr size_t kMaxExpressionBytes = 65'536;
inline constexpr size_t kMaxExpressionDepth = 100;
inline constexpr size_t kMaxEvaluationSteps = 1'000'000;

std::shared_ptr<const Term> parse_term(std::string_view text, const Names& names);

/// A term with its text and its place in a file, which all its errors name.
class Expression {
 public:
  Expression(std::string text, const Names& names, std::string place);

  [[nodiscard]] Value value(const Scope& scope, int64_t* work = nullptr) const;
  [[nodiscard]] double number(const Scope& scope) const;
  /// Rounds up, and throws outside the range from `least` to 2^40.
  [[nodiscard]] int64_t count(const Scope& scope, int64_t least) const;

  [[nodiscard]] const std::shared_ptr<const Term>& term() const { return term_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[noreturn]] void fail(std::string_view cause) const;

  static constexpr int64_t kMaxCount = int64_t{1} << 40U;

 private:
  std::string text_, place_;
  std::shared_ptr<const Term> term_;
};

}  // namespace hone::spec
