#include <array>
#include <cmath>

#include "core/error.hpp"
#include "kernels/spec/expression/expression.hpp"

namespace hone::spec {
namespace {

class Evaluation {
 public:
  Evaluation(const Scope& scope, int64_t* work) : scope_(scope), work_(work) {}

  Value of(const Term& term) {
    Value value = uncounted(term);
    // Whatever is done with a list takes time in proportion to its length.
    steps_ += value.weight();
    if (work_ != nullptr) *work_ += term.kind == Term::Kind::constant ? 1 : static_cast<int64_t>(value.weight());
    if (steps_ > kMaxEvaluationSteps) throw Error("it takes more than the limit of {} steps", kMaxEvaluationSteps);
    return value;
  }

 private:
  Value uncounted(const Term& term) {
    const auto operand = [&](size_t i) { return of(*term.operands[i]); };
    switch (term.kind) {
      case Term::Kind::constant: return term.constant;
      case Term::Kind::slot: return scope_.at(term.index);
      case Term::Kind::loop_variable: return loop_variables_.at(term.index);
      case Term::Kind::operation:
        // Generators run for millions of elements, so the usual cases allocate nothing.
        if (term.operands.size() == 1) return spec::apply(term.operation, std::array{operand(0)});
        if (term.operands.size() == 2) return spec::apply(term.operation, std::array{operand(0), operand(1)});
        return spec::apply(term.operation, operands_of(term));
      case Term::Kind::both:
      case Term::Kind::either: {
        const Value first = operand(0);
        return first.truth() == (term.kind == Term::Kind::both) ? operand(1) : first;
      }
      case Term::Kind::choice: return operand(operand(0).truth() ? 1 : 2);
      case Term::Kind::list: return Value(operands_of(term));
      default: return comprehension(term);
    }
  }

  Value::List operands_of(const Term& term) {
    Value::List values;
    values.reserve(term.operands.size());
    for (const auto& operand : term.operands) values.push_back(of(*operand));
    return values;
  }

  Value comprehension(const Term& term) {
    const Value source = of(*term.operands[0]);
    Value::List elements;
    for (const Value& value : source.list()) {
      loop_variables_.push_back(value);
      if (of(*term.operands[2]).truth()) elements.push_back(of(*term.operands[1]));
      loop_variables_.pop_back();
    }
    return Value(std::move(elements));
  }

  const Scope& scope_;
  int64_t* work_;
  std::vector<Value> loop_variables_;
  size_t steps_ = 0;
};

}  // namespace

Value Term::evaluate(const Scope& scope, int64_t* work) const { return Evaluation(scope, work).of(*this); }

Expression::Expression(std::string text, const Names& names, std::string place)
    : text_(std::move(text)), place_(std::move(place)) {
  try {
    term_ = parse_term(text_, names);
  } catch (const Error& failure) {
    fail(failure.what());
  }
}

void Expression::fail(std::string_view cause) const {
  throw Error("{}: in '{}', {}", place_, excerpt(text_, 100), cause);
}

Value Expression::value(const Scope& scope, int64_t* work) const {
  try {
    return term_->evaluate(scope, work);
  } catch (const Error& failure) {
    fail(failure.what());
  }
}

double Expression::number(const Scope& scope) const {
  const Value result = value(scope);
  if (!result.is_number()) fail(formatted("the result {} is not a number", result.text()));
  return result.number();
}

int64_t Expression::count(const Scope& scope, int64_t least) const {
  const double result = std::ceil(number(scope));
  if (result < static_cast<double>(least) || result > static_cast<double>(kMaxCount))
    fail(formatted("the result {} is outside the range from {} to 2^40", result, least));
  return static_cast<int64_t>(result);
}

}  // namespace hone::spec
