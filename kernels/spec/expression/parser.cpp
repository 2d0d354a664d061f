// Recursive descent, with Python's precedence.
#include <algorithm>
#include <array>
#include <utility>

#include "core/error.hpp"
#include "kernels/spec/expression/expression.hpp"
#include "kernels/spec/expression/tokens.hpp"

namespace hone::spec {
namespace {

using SharedTerm = std::shared_ptr<const Term>;

// Names and chained comparisons share terms, so a short text could stand for a huge tree.
constexpr size_t kMaxTerms = 100'000;
constexpr size_t kMaxNamesShown = 30;

struct BinaryOperator {
  std::string_view symbol;
  Operation operation;
  /// Higher binds tighter.
  int level;
};

constexpr int kComparing = 0, kUnary = 7;
constexpr std::array<BinaryOperator, 19> kBinaryOperators = {{
    {"==", Operation::equal, kComparing},  {"!=", Operation::unequal, kComparing},
    {"<", Operation::less, kComparing},    {"<=", Operation::less_or_equal, kComparing},
    {">", Operation::greater, kComparing}, {">=", Operation::greater_or_equal, kComparing},
    {"in", Operation::in, kComparing},     {"not", Operation::not_in, kComparing},
    {"|", Operation::bit_or, 1},           {"^", Operation::bit_xor, 2},
    {"&", Operation::bit_and, 3},          {"<<", Operation::shift_left, 4},
    {">>", Operation::shift_right, 4},     {"+", Operation::add, 5},
    {"-", Operation::subtract, 5},         {"*", Operation::multiply, 6},
    {"/", Operation::divide, 6},           {"//", Operation::floor_divide, 6},
    {"%", Operation::modulo, 6},
}};

[[noreturn]] void refuse_depth() { throw Error("the nesting is deeper than the limit of {}", kMaxExpressionDepth); }

SharedTerm made(Term term) {
  for (const SharedTerm& operand : term.operands) {
    term.slots |= operand->slots;
    term.depth = std::max(term.depth, operand->depth + 1);
    term.size += operand->size;
  }
  if (term.depth > kMaxExpressionDepth) refuse_depth();
  if (term.size > kMaxTerms) throw Error("there are more than the limit of {} terms", kMaxTerms);
  return std::make_shared<const Term>(std::move(term));
}

SharedTerm applied(Operation operation, std::vector<SharedTerm> operands) {
  // An element of a written list, such as ProblemSize[0], does not depend on the other elements' names.
  if (operation == Operation::index && operands[0]->kind == Term::Kind::list && operands[1]->constant.is_integer() &&
      operands[1]->kind == Term::Kind::constant &&
      std::cmp_less(operands[1]->constant.integer(), operands[0]->operands.size()))
    return operands[0]->operands[operands[1]->constant.integer()];
  return made({Term::Kind::operation, std::move(operands), operation});
}

class Parser {
 public:
  Parser(std::string_view text, const Names& names) : tokens_(tokens_of(text)), names_(names) {}

  SharedTerm whole() {
    SharedTerm term = choice();
    if (tokens_[at_].kind != Token::Kind::end) refuse("an operator");
    return term;
  }

 private:
  [[nodiscard]] bool sees(std::string_view text) const { return tokens_[at_].text == text; }

  bool takes(std::string_view text) {
    const bool is_there = sees(text);
    at_ += is_there ? 1 : 0;
    return is_there;
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    if (tokens_[at_].kind == Token::Kind::end) throw Error("{} is missing at the end", wanted);
    throw Error("'{}' stands where {} should be", excerpt(tokens_[at_].text), wanted);
  }

  void expect(std::string_view text) {
    if (!takes(text)) refuse(formatted("'{}'", text));
  }

  // Every rule that leads back to itself passes through here.
  SharedTerm nested(SharedTerm (Parser::*rule)()) {
    if (++depth_ > kMaxExpressionDepth) refuse_depth();
    SharedTerm term = (this->*rule)();
    --depth_;
    return term;
  }

  SharedTerm choice() {
    SharedTerm value = disjunction();
    if (!takes("if")) return value;
    SharedTerm condition = disjunction();
    expect("else");
    return made({Term::Kind::choice, {std::move(condition), std::move(value), nested(&Parser::choice)}});
  }

  SharedTerm disjunction() {
    SharedTerm term = conjunction();
    while (takes("or")) term = made({Term::Kind::either, {term, conjunction()}});
    return term;
  }

  SharedTerm conjunction() {
    SharedTerm term = negation();
    while (takes("and")) term = made({Term::Kind::both, {term, negation()}});
    return term;
  }

  SharedTerm negation() {
    return takes("not") ? applied(Operation::logical_not, {nested(&Parser::negation)}) : comparison();
  }

  std::optional<Operation> takes_operator(int level) {
    for (const BinaryOperator& each : kBinaryOperators) {
      if (each.level != level || !takes(each.symbol)) continue;
      if (each.operation == Operation::not_in) expect("in");
      return each.operation;
    }
    return std::nullopt;
  }

  // a < b < c is a < b and b < c.
  SharedTerm comparison() {
    SharedTerm left = binary(kComparing + 1);
    SharedTerm chain;
    while (const auto operation = takes_operator(kComparing)) {
      const SharedTerm right = binary(kComparing + 1);
      const SharedTerm link = applied(*operation, {std::exchange(left, right), right});
      chain = chain ? made({Term::Kind::both, {chain, link}}) : link;
    }
    return chain ? chain : left;
  }

  SharedTerm binary(int level) {
    if (level == kUnary) return unary();
    SharedTerm term = binary(level + 1);
    while (const auto operation = takes_operator(level)) term = applied(*operation, {term, binary(level + 1)});
    return term;
  }

  SharedTerm unary() {
    if (takes("-")) return applied(Operation::negate, {nested(&Parser::unary)});
    if (takes("+")) return applied(Operation::affirm, {nested(&Parser::unary)});
    if (takes("~")) return applied(Operation::invert, {nested(&Parser::unary)});
    SharedTerm term = atom();
    for (; takes("["); expect("]")) term = applied(Operation::index, {term, nested(&Parser::choice)});
    return takes("**") ? applied(Operation::power, {term, nested(&Parser::unary)}) : term;
  }

  SharedTerm atom() {
    const Token& token = tokens_[at_];
    if (takes("[")) return bracketed("]");
    if (takes("(")) {
      const SharedTerm inside = bracketed(")");
      const bool is_tuple = tokens_[at_ - 2].text == "," || inside->operands.size() != 1;
      return is_tuple ? inside : inside->operands.front();
    }
    if (token.kind != Token::Kind::literal && token.kind != Token::Kind::word) refuse("a value");
    ++at_;
    if (token.kind == Token::Kind::literal) return made({.kind = Term::Kind::constant, .constant = token.literal});
    return takes("(") ? call(token.text) : named(token.text);
  }

  [[nodiscard]] SharedTerm named(std::string_view name) const {
    for (size_t i = loop_variables_.size(); i-- > 0;) {
      if (loop_variables_[i] == name) return made({.kind = Term::Kind::loop_variable, .index = i});
    }
    if (const auto known = names_.find(name); known != names_.end()) return known->second;
    std::vector<std::string_view> shown;
    for (const auto& entry : names_) shown.push_back(entry.first);
    shown.resize(std::min(shown.size(), kMaxNamesShown));
    throw Error("'{}' is not defined{}{}", excerpt(name), shown.empty() ? "" : ". Known here: ", join(shown, ", "));
  }

  SharedTerm call(std::string_view name) {
    const auto function = find_function(name);
    if (!function) throw Error("'{}' is not one of the functions {}", excerpt(name), function_names());
    const SharedTerm inside = bracketed(")");
    std::vector<SharedTerm> arguments = inside->kind == Term::Kind::list ? inside->operands : std::vector{inside};
    if (arguments.size() < function->least_arguments || arguments.size() > function->most_arguments)
      throw Error("{} does not take {}", name, counted(arguments.size(), "argument"));
    return applied(function->operation, std::move(arguments));
  }

  // The name after a `for` that belongs to the bracket just opened; empty if there is none.
  [[nodiscard]] std::string_view coming_loop_variable() const {
    int brackets = 0;
    for (size_t i = at_; brackets >= 0 && tokens_[i].kind != Token::Kind::end; ++i) {
      const std::string_view text = tokens_[i].text;
      brackets += text == "(" || text == "[" ? 1 : text == ")" || text == "]" ? -1 : 0;
      if (brackets == 0 && text == "for" && tokens_[i + 1].kind == Token::Kind::word) return tokens_[i + 1].text;
    }
    return {};
  }

  // A list or a comprehension, up to and with its closing bracket.
  SharedTerm bracketed(std::string_view closing) {
    const std::string_view variable = coming_loop_variable();
    Term term = variable.empty() ? Term{Term::Kind::list} : comprehension(variable);
    while (variable.empty() && !sees(closing)) {
      term.operands.push_back(nested(&Parser::choice));
      if (!takes(",")) break;
    }
    expect(closing);
    return made(std::move(term));
  }

  Term comprehension(std::string_view variable) {
    const auto in_loop = [&](SharedTerm (Parser::*rule)()) {
      loop_variables_.push_back(variable);
      SharedTerm term = nested(rule);
      loop_variables_.pop_back();
      return term;
    };
    SharedTerm element = in_loop(&Parser::choice);
    for (const std::string_view word : {std::string_view("for"), variable, std::string_view("in")}) expect(word);
    SharedTerm source = nested(&Parser::disjunction);
    SharedTerm condition = made({.kind = Term::Kind::constant, .constant = Value(true)});
    while (takes("if")) condition = made({Term::Kind::both, {condition, in_loop(&Parser::disjunction)}});
    return {Term::Kind::comprehension, {std::move(source), std::move(element), std::move(condition)}};
  }

  std::vector<Token> tokens_;
  const Names& names_;
  size_t at_ = 0, depth_ = 0;
  std::vector<std::string_view> loop_variables_;
};

}  // namespace

std::shared_ptr<const Term> slot_term(size_t slot) {
  return made({.kind = Term::Kind::slot, .index = slot, .slots = Slots().set(slot)});
}

std::shared_ptr<const Term> parse_term(std::string_view text, const Names& names) {
  if (text.size() > kMaxExpressionBytes) throw Error("there are more than the limit of {} bytes", kMaxExpressionBytes);
  return Parser(text, names).whole();
}

}  // namespace hone::spec
