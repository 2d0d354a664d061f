// The values of expressions, and what Python's operators and functions make of them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace hone::spec {

/// An integer of 64 bits, a float, a string or a list. True and False are 1 and 0.
class Value {
 public:
  using List = std::vector<Value>;
  static constexpr size_t kMaxElements = 65'535;

  Value() = default;
  explicit Value(int64_t integer) : content_(integer) {}
  explicit Value(bool truth) : content_(int64_t{truth ? 1 : 0}) {}
  /// Throws unless it is finite.
  explicit Value(double real);
  explicit Value(std::string text) : content_(std::make_shared<const std::string>(std::move(text))) {}
  /// Throws if the list, with those inside it, has more than kMaxElements.
  explicit Value(List elements);

  [[nodiscard]] bool is_integer() const { return std::holds_alternative<int64_t>(content_); }
  [[nodiscard]] bool is_number() const { return is_integer() || std::holds_alternative<double>(content_); }
  [[nodiscard]] bool is_string() const { return std::holds_alternative<Text>(content_); }
  [[nodiscard]] bool is_list() const { return std::holds_alternative<Elements>(content_); }

  /// These throw if the value is of another type. integer() also takes a float that is whole.
  [[nodiscard]] int64_t integer() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] const std::string& string() const;
  [[nodiscard]] const List& list() const;

  [[nodiscard]] bool truth() const;
  /// 1, and for a list the weights of its elements besides.
  [[nodiscard]] size_t weight() const;
  /// As Python prints it, but a list only in part.
  [[nodiscard]] std::string text() const;

  bool operator==(const Value& other) const;

 private:
  struct WeighedList {
    List elements;
    size_t weight;
  };
  using Text = std::shared_ptr<const std::string>;
  using Elements = std::shared_ptr<const WeighedList>;

  std::variant<int64_t, double, Text, Elements> content_;
};

// clang-format off
enum class Operation : uint8_t {
  add, subtract, multiply, divide, floor_divide, modulo, power, shift_left, shift_right, bit_and, bit_or, bit_xor,
  equal, unequal, less, less_or_equal, greater, greater_or_equal, in, not_in, index,
  negate, affirm, invert, logical_not,
  range, list, len, min, max, sum, any, all, abs, to_int, to_float, ceil, floor, sqrt, log2, exp, sin, cos,
};
// clang-format on

struct Function {
  Operation operation;
  size_t least_arguments, most_arguments;
};

/// Those of Python's math module go with or without "math.".
std::optional<Function> find_function(std::string_view name);
std::string function_names();

/// Throws where Python would raise an exception, and where an integer outgrows 64 bits.
Value apply(Operation operation, std::span<const Value> operands);

}  // namespace hone::spec
