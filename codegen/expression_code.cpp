#include "codegen/expression_code.hpp"

#include "core/error.hpp"

namespace hone::codegen {
namespace {

using spec::Operation;
using spec::Term;

// $0 and $1 stand for the operands.
constexpr std::array<std::pair<Operation, std::string_view>, 34> kPatterns = {{
    {Operation::add, "($0 + $1)"},
    {Operation::subtract, "($0 - $1)"},
    {Operation::multiply, "($0 * $1)"},
    {Operation::divide, "hone_divide(a, $0, $1)"},
    {Operation::floor_divide, "hone_floor(hone_divide(a, $0, $1))"},
    {Operation::modulo, "hone_modulo(a, $0, $1)"},
    {Operation::power, "hone_power(a, $0, $1)"},
    {Operation::shift_left, "($0 * hone_power(a, 2, hone_whole(a, $1, 0, 64)))"},
    {Operation::shift_right, "hone_floor($0 / hone_power(a, 2, hone_whole(a, $1, 0, 1024)))"},
    {Operation::bit_and, "(double)(hone_integer(a, $0) & hone_integer(a, $1))"},
    {Operation::bit_or, "(double)(hone_integer(a, $0) | hone_integer(a, $1))"},
    {Operation::bit_xor, "(double)(hone_integer(a, $0) ^ hone_integer(a, $1))"},
    {Operation::equal, "(double)($0 == $1)"},
    {Operation::unequal, "(double)($0 != $1)"},
    {Operation::less, "(double)($0 < $1)"},
    {Operation::less_or_equal, "(double)($0 <= $1)"},
    {Operation::greater, "(double)($0 > $1)"},
    {Operation::greater_or_equal, "(double)($0 >= $1)"},
    {Operation::negate, "(0 - $0)"},
    {Operation::affirm, "$0"},
    {Operation::invert, "(-1 - $0)"},
    {Operation::logical_not, "(double)($0 == 0)"},
    {Operation::min, "hone_min($0, $1)"},
    {Operation::max, "hone_max($0, $1)"},
    {Operation::abs, "hone_abs($0)"},
    {Operation::to_int, "hone_truncate($0)"},
    {Operation::to_float, "$0"},
    {Operation::ceil, "hone_ceil($0)"},
    {Operation::floor, "hone_floor($0)"},
    {Operation::sqrt, "hone_finite(a, sqrt($0))"},
    {Operation::log2, "hone_finite(a, log2($0))"},
    {Operation::exp, "hone_finite(a, exp($0))"},
    {Operation::sin, "sin($0)"},
    {Operation::cos, "cos($0)"},
}};
constexpr size_t kMaxCodeBytes = 1 << 20;

[[noreturn]] void refuse_in_c() {
  throw Error(
      "a generated header can compute only with numbers that depend on the sizes, not with such lists or strings");
}

std::string filled_in(std::string_view pattern, std::span<const std::string> operands) {
  std::string code;
  for (size_t at = 0; at < pattern.size(); ++at)
    code += pattern[at] == '$' ? operands[pattern[++at] - '0'] : std::string(1, pattern[at]);
  if (code.size() > kMaxCodeBytes) throw Error("its C is longer than the limit of {} bytes", kMaxCodeBytes);
  return code;
}

std::string applied_in_c(Operation operation, std::span<const std::string> operands) {
  const auto known = std::ranges::find(kPatterns, operation, &decltype(kPatterns)::value_type::first);
  if (known == kPatterns.end()) refuse_in_c();
  return filled_in(known->second, operands);
}

class Translation {
 public:
  Translation(const spec::Spec& spec, const spec::Scope& scope) : spec_(spec), scope_(scope) {}

  [[nodiscard]] std::string of(const Term& term) const {
    if (!spec_.depends_on_sizes(term)) return constant(term);
    switch (term.kind) {
      case Term::Kind::slot: return formatted("size[{}]", term.index - spec_.size_slot(0));
      case Term::Kind::both: return filled_in("($0 != 0 ? $1 : 0)", operands_of(term));
      case Term::Kind::either: return filled_in("($0 != 0 ? $0 : $1)", operands_of(term));
      case Term::Kind::choice: return filled_in("($0 != 0 ? $1 : $2)", operands_of(term));
      case Term::Kind::operation: return operation(term);
      default: refuse_in_c();
    }
  }

 private:
  [[nodiscard]] std::string constant(const Term& term) const {
    spec::Value value;
    try {
      value = term.evaluate(scope_);
    } catch (const Error&) {
      // It counts only if the code gets here.
      return "hone_require(a, 0, 0)";
    }
    if (!value.is_number()) refuse_in_c();
    return number_code(value.number());
  }

  [[nodiscard]] std::vector<std::string> operands_of(const Term& term) const {
    std::vector<std::string> codes;
    codes.reserve(term.operands.size());
    for (const auto& operand : term.operands) codes.push_back(of(*operand));
    return codes;
  }

  [[nodiscard]] std::vector<std::string> elements_of(const Term& list) const {
    if (list.kind == Term::Kind::list) return operands_of(list);
    if (spec_.depends_on_sizes(list)) refuse_in_c();
    std::vector<std::string> codes;
    const spec::Value values = list.evaluate(scope_);
    for (const spec::Value& value : values.list()) codes.push_back(number_code(value.number()));
    return codes;
  }

  [[nodiscard]] static std::string folded(Operation operation, std::vector<std::string> codes) {
    if (codes.empty()) return number_code(0);
    for (size_t i = 1; i < codes.size(); ++i) codes[0] = applied_in_c(operation, std::array{codes[0], codes[i]});
    return codes[0];
  }

  [[nodiscard]] std::string operation(const Term& term) const {
    const Operation named = term.operation;
    if (named == Operation::min || named == Operation::max || named == Operation::sum) {
      return folded(named == Operation::sum ? Operation::add : named,
                    term.operands.size() == 1 ? elements_of(*term.operands[0]) : operands_of(term));
    }
    if (named != Operation::in && named != Operation::not_in) return applied_in_c(named, operands_of(term));
    std::vector<std::string> matches = elements_of(*term.operands[1]);
    for (std::string& match : matches) match = applied_in_c(Operation::equal, std::array{of(*term.operands[0]), match});
    return applied_in_c(named == Operation::in ? Operation::unequal : Operation::equal,
                        std::array{folded(Operation::add, std::move(matches)), number_code(0)});
  }

  const spec::Spec& spec_;
  const spec::Scope& scope_;
};

}  // namespace

std::string number_code(double value) {
  const std::string digits = spec::Value(value).text();
  return value < 0 ? formatted("({})", digits) : digits;
}

std::string expression_code(const spec::Spec& spec, const spec::Expression& expression, const spec::Scope& scope) {
  try {
    return Translation(spec, scope).of(*expression.term());
  } catch (const Error& failure) {
    expression.fail(failure.what());
  }
}

}  // namespace hone::codegen
