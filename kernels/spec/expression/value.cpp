#include "kernels/spec/expression/value.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace hone::spec {
namespace {

constexpr size_t kShownElements = 4;
constexpr size_t kMaxListDepth = 8;

size_t depth_of(const Value& value) {
  size_t depth = 0;
  if (!value.is_list()) return depth;
  for (const Value& element : value.list()) depth = std::max(depth, depth_of(element));
  return depth + 1;
}

}  // namespace

Value::Value(double real) : content_(real) {
  if (!std::isfinite(real)) throw Error("a result is not a finite number");
}

Value::Value(List elements) {
  size_t weight = 1;
  for (const Value& element : elements) {
    weight += element.weight();
    if (weight > kMaxElements + 1) throw Error("a list has more than the limit of {} elements", kMaxElements);
    if (depth_of(element) == kMaxListDepth) throw Error("lists are nested deeper than the limit of {}", kMaxListDepth);
  }
  content_ = std::make_shared<const WeighedList>(WeighedList{std::move(elements), weight});
}

int64_t Value::integer() const {
  if (is_integer()) return std::get<int64_t>(content_);
  const double real = number();
  if (real != std::floor(real) || std::abs(real) >= 0x1p63) throw Error("{} is not a whole number of 64 bits", text());
  return static_cast<int64_t>(real);
}

double Value::number() const {
  if (!is_number()) throw Error("{} is not a number", text());
  return is_integer() ? static_cast<double>(std::get<int64_t>(content_)) : std::get<double>(content_);
}

const std::string& Value::string() const {
  if (!is_string()) throw Error("{} is not a string", text());
  return *std::get<Text>(content_);
}

const Value::List& Value::list() const {
  if (!is_list()) throw Error("{} is not a list", text());
  return std::get<Elements>(content_)->elements;
}

bool Value::truth() const { return is_list() ? !list().empty() : is_string() ? !string().empty() : number() != 0; }

size_t Value::weight() const { return is_list() ? std::get<Elements>(content_)->weight : 1; }

std::string Value::text() const {
  if (is_integer()) return formatted("{}", integer());
  if (is_string()) return formatted("'{}'", excerpt(string()));
  if (is_number()) {
    const std::string digits = number_text(number());
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
  }
  std::vector<std::string> shown;
  for (const Value& element : std::span(list()).first(std::min(list().size(), kShownElements)))
    shown.push_back(element.is_list() ? "[...]" : element.text());
  return formatted("[{}{}", join(shown, ", "), list().size() > kShownElements ? ", ...]" : "]");
}

bool Value::operator==(const Value& other) const {
  if (is_integer() && other.is_integer()) return integer() == other.integer();
  if (is_number()) return other.is_number() && number() == other.number();
  if (is_string()) return other.is_string() && string() == other.string();
  return other.is_list() && list() == other.list();
}

}  // namespace hone::spec
