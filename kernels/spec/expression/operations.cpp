// Python's meaning of each operator and function.
#include <algorithm>
#include <array>
#include <cmath>
#include <compare>

#include "core/error.hpp"
#include "kernels/spec/expression/value.hpp"

namespace hone::spec {
namespace {

using enum Operation;

constexpr size_t kAnyNumber = SIZE_MAX;
constexpr size_t kMaxStringBytes = 4096;

constexpr std::array<std::pair<std::string_view, Function>, 19> kFunctions = {{
    {"range", {range, 1, 3}},      {"list", {list, 1, 1}},   {"len", {len, 1, 1}},        {"min", {min, 1, kAnyNumber}},
    {"max", {max, 1, kAnyNumber}}, {"sum", {sum, 1, 1}},     {"any", {any, 1, 1}},        {"all", {all, 1, 1}},
    {"abs", {abs, 1, 1}},          {"int", {to_int, 1, 1}},  {"float", {to_float, 1, 1}}, {"pow", {power, 2, 2}},
    {"ceil", {ceil, 1, 1}},        {"floor", {floor, 1, 1}}, {"sqrt", {sqrt, 1, 1}},      {"log2", {log2, 1, 1}},
    {"exp", {exp, 1, 1}},          {"sin", {sin, 1, 1}},     {"cos", {cos, 1, 1}},
}};

void require_64_bits(bool overflowed) {
  if (overflowed) throw Error("an integer outgrows the limit of 64 bits");
}

int64_t strict_integer(const Value& value) {
  if (!value.is_integer()) throw Error("{} is not an integer", value.text());
  return value.integer();
}

int64_t checked_product(int64_t left, int64_t right) {
  const auto wrapped = static_cast<int64_t>(static_cast<uint64_t>(left) * static_cast<uint64_t>(right));
  require_64_bits(left == -1 ? right == INT64_MIN : left != 0 && wrapped / left != right);
  return wrapped;
}

bool sum_overflows(int64_t left, int64_t right) {
  return right > 0 ? left > INT64_MAX - right : left < INT64_MIN - right;
}

int64_t integer_power(int64_t base, int64_t exponent) {
  int64_t result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 != 0) result = checked_product(result, base);
    if (exponent > 1) base = checked_product(base, base);
  }
  return result;
}

int64_t integer_arithmetic(Operation operation, int64_t left, int64_t right) {
  switch (operation) {
    case add: require_64_bits(sum_overflows(left, right)); return left + right;
    case subtract:
      require_64_bits(right < 0 ? left > INT64_MAX + right : left < INT64_MIN + right);
      return left - right;
    case multiply: return checked_product(left, right);
    case power: return integer_power(left, right);
    default: break;
  }
  if (right == -1) return operation == modulo ? 0 : checked_product(left, right);
  // The remainder has the divisor's sign.
  const bool rounded_up = left % right != 0 && (left < 0) != (right < 0);
  return operation == modulo ? left % right + (rounded_up ? right : 0) : left / right - (rounded_up ? 1 : 0);
}

double float_arithmetic(Operation operation, double left, double right) {
  switch (operation) {
    case add: return left + right;
    case subtract: return left - right;
    case multiply: return left * right;
    case divide: return left / right;
    case power: return std::pow(left, right);
    default: break;
  }
  double remainder = std::fmod(left, right);
  if (remainder != 0 && (remainder < 0) != (right < 0)) remainder += right;
  return operation == modulo ? remainder : std::round((left - remainder) / right);
}

Value repeated(const Value::List& elements, int64_t times) {
  Value::List values;
  // The constructor refuses what is too long.
  for (; times > 0 && !elements.empty() && values.size() <= Value::kMaxElements; --times)
    values.insert(values.end(), elements.begin(), elements.end());
  return Value(std::move(values));
}

Value arithmetic(Operation operation, const Value& left, const Value& right) {
  if (operation == add && left.is_list()) {
    Value::List values = left.list();
    values.insert(values.end(), right.list().begin(), right.list().end());
    return Value(std::move(values));
  }
  if (operation == add && left.is_string()) {
    if (left.string().size() + right.string().size() > kMaxStringBytes)
      throw Error("a string is longer than the limit of {} bytes", kMaxStringBytes);
    return Value(left.string() + right.string());
  }
  if (operation == multiply && left.is_list()) return repeated(left.list(), strict_integer(right));
  if (operation == multiply && right.is_list()) return repeated(right.list(), strict_integer(left));
  if ((operation == divide || operation == floor_divide || operation == modulo) && right.number() == 0)
    throw Error("division by zero");
  if (left.is_integer() && right.is_integer() && operation != divide && (operation != power || right.integer() >= 0))
    return Value(integer_arithmetic(operation, left.integer(), right.integer()));
  return Value(float_arithmetic(operation, left.number(), right.number()));
}

int64_t bitwise(Operation operation, int64_t left, int64_t right) {
  if (operation == bit_and) return left & right;
  if (operation == bit_or) return left | right;
  if (operation == bit_xor) return left ^ right;
  if (right < 0) throw Error("a shift by a negative count");
  if (operation == shift_right) return left >> std::min<int64_t>(right, 63);
  return left == 0 ? 0 : checked_product(left, integer_power(2, right));
}

std::partial_ordering order_of(const Value& left, const Value& right) {
  if (left.is_integer() && right.is_integer()) return left.integer() <=> right.integer();
  if (left.is_string()) return left.string() <=> right.string();
  return left.number() <=> right.number();
}

bool is_in(const Value& part, const Value& whole) {
  return whole.is_string() ? contains(whole.string(), part.string()) : std::ranges::count(whole.list(), part) > 0;
}

Value element_at(const Value& whole, int64_t place) {
  const int64_t count = std::ssize(whole.list());
  if (place < -count || place >= count) throw Error("{} has no element {}", whole.text(), place);
  return whole.list()[place < 0 ? place + count : place];
}

Value range_of(std::span<const Value> bounds) {
  const int64_t end = strict_integer(bounds[bounds.size() == 1 ? 0 : 1]);
  const int64_t step = bounds.size() == 3 ? strict_integer(bounds[2]) : 1;
  if (step == 0) throw Error("the step of a range is 0");
  Value::List values;
  int64_t next = bounds.size() == 1 ? 0 : strict_integer(bounds[0]);
  while ((step > 0 ? next < end : next > end) && values.size() <= Value::kMaxElements) {
    values.emplace_back(next);
    if (sum_overflows(next, step)) break;
    next += step;
  }
  return Value(std::move(values));
}

Value extreme(Operation operation, std::span<const Value> operands) {
  const std::span<const Value> values = operands.size() == 1 ? operands[0].list() : operands;
  if (values.empty()) throw Error("an empty list has no minimum or maximum");
  const auto beats = [&](const Value& one, const Value& other) {
    return operation == min ? order_of(one, other) < 0 : order_of(one, other) > 0;
  };
  return *std::min_element(values.begin(), values.end(), beats);
}

Value total(const Value::List& terms) {
  Value result;
  for (const Value& term : terms) result = arithmetic(add, result, term);
  return result;
}

Value rounded(const Value& value, double whole) { return value.is_integer() ? value : Value(Value(whole).integer()); }

}  // namespace

std::optional<Function> find_function(std::string_view name) {
  if (name.starts_with("math.")) name.remove_prefix(name.find('.') + 1);
  const auto found = std::ranges::find(kFunctions, name, &decltype(kFunctions)::value_type::first);
  return found != kFunctions.end() ? std::optional(found->second) : std::nullopt;
}

std::string function_names() {
  std::array<std::string_view, kFunctions.size()> names;
  std::ranges::transform(kFunctions, names.begin(), &decltype(kFunctions)::value_type::first);
  return join(names, ", ");
}

Value apply(Operation operation, std::span<const Value> operands) {
  const Value& first = operands.front();
  const Value& last = operands.back();
  if (operation <= power) return arithmetic(operation, first, last);
  if (operation <= bit_xor) return Value(bitwise(operation, strict_integer(first), strict_integer(last)));
  switch (operation) {
    case equal: return Value(first == last);
    case unequal: return Value(first != last);
    case less: return Value(order_of(first, last) < 0);
    case less_or_equal: return Value(order_of(first, last) <= 0);
    case greater: return Value(order_of(first, last) > 0);
    case greater_or_equal: return Value(order_of(first, last) >= 0);
    case in: return Value(is_in(first, last));
    case not_in: return Value(!is_in(first, last));
    case index: return element_at(first, strict_integer(last));
    case negate: return arithmetic(subtract, Value(), first);
    case affirm: return arithmetic(add, Value(), first);
    case invert: return Value(~strict_integer(first));
    case logical_not: return Value(!first.truth());
    case range: return range_of(operands);
    case list: return Value(first.list());
    case len: return Value(static_cast<int64_t>(first.is_string() ? first.string().size() : first.list().size()));
    case min:
    case max: return extreme(operation, operands);
    case sum: return total(first.list());
    case any: return Value(std::ranges::any_of(first.list(), &Value::truth));
    case all: return Value(std::ranges::all_of(first.list(), &Value::truth));
    case abs: return arithmetic(first.number() < 0 ? subtract : add, Value(), first);
    case to_int: return rounded(first, std::trunc(first.number()));
    case to_float: return Value(first.number());
    case ceil: return rounded(first, std::ceil(first.number()));
    case floor: return rounded(first, std::floor(first.number()));
    case sqrt: return Value(std::sqrt(first.number()));
    case log2: return Value(std::log2(first.number()));
    case exp: return Value(std::exp(first.number()));
    case sin: return Value(std::sin(first.number()));
    default: return Value(std::cos(first.number()));
  }
}

}  // namespace hone::spec
