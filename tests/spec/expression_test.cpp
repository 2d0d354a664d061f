#include "kernels/spec/expression/expression.hpp"

#include "tests/spec/random_expressions.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

spec::Value value_of(const std::string& text) {
  const spec::Names names = {{"a", spec::slot_term(0)}, {"b", spec::slot_term(1)}};
  return spec::Expression(text, names, "key").value({spec::Value(int64_t{11}), spec::Value(int64_t{-4})});
}

std::string repeated(std::string_view text, size_t times) { return join(std::vector(times, text), ""); }

}  // namespace

TEST_CASE("expressions mean what they do in Python") {
  const std::map<std::string, std::string> cases = {{"-7 // 2", "-4"},
                                                    {"-7 % 3", "2"},
                                                    {"7 % -3", "-2"},
                                                    {"7 / 2", "3.5"},
                                                    {"8 / 2", "4.0"},
                                                    {"-2 ** 2", "-4"},
                                                    {"2 ** -1", "0.5"},
                                                    {"2 ** 3 ** 2", "512"},
                                                    {"1 < a < 12", "1"},
                                                    {"3 > 2 > 2", "0"},
                                                    {"0 or 5", "5"},
                                                    {"b == 0 and 1 // 0", "0"},
                                                    {"not a == 3", "1"},
                                                    {"[1, 2] + list(range(4, 9, 4))", "[1, 2, 4, 8]"},
                                                    {"[2**i for i in range(6) if i % 2]", "[2, 8, 32]"},
                                                    {"[a for a in [a, 1]]", "[11, 1]"},
                                                    {"max(x * x for x in (a, b))", "121"},
                                                    {"(a,)[-1]", "11"},
                                                    {"'row' if a else \"col\"", "'row'"},
                                                    {"'a' < 'b' == 'b'", "1"},
                                                    {"1_000 + 1e-3", "1000.001"},
                                                    {"[[i + j for j in [0, 1]] for i in [5]][0]", "[5, 6]"}};
  for (const auto& entry : cases) CHECK_MESSAGE(value_of(entry.first).text() == entry.second, entry.first);
}

TEST_CASE_FIXTURE(Sandbox, "random expressions give Python's value, and fail where it raises") {
  Random random(1);
  std::vector<std::string> texts;
  while (texts.size() < 2000 * test_rounds())
    texts.push_back(random_expression(random, 1 + static_cast<int>(random() % 3)));
  write("texts", join(texts, "\n"));
  const std::string answers = ok(R"(python3 -W ignore -c '
import math
for text in open("texts"):
    try: print(float(eval(text, {"a": 11, "b": -4, "math": math})))
    except Exception: print("raises")')");
  const auto lines = split(answers);
  REQUIRE(lines.size() == texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    std::optional<double> own;
    const std::string error = error_of([&] { own = value_of(texts[i]).number(); });
    CHECK_MESSAGE(own == parse_number(lines[i]), texts[i], " is ", lines[i], " in Python. ", error);
  }
}

TEST_CASE("a mistake in an expression is named with its place") {
  const std::map<std::string, std::string> cases = {{"a + c", "'c' is not defined. Known here: a, b"},
                                                    {"a && b", "'and', 'or' and 'not'"},
                                                    {"a = 1", "'= 1' is not in the subset"},
                                                    {"(a + 1", "')' is missing at the end"},
                                                    {"a b", "'b' stands where an operator"},
                                                    {"", "a value is missing"},
                                                    {"__import__('os').system('ls')", "is not in the subset"},
                                                    {"open('x')", "'open' is not one of the functions"},
                                                    {"min()", "min does not take 0 arguments"},
                                                    {"a // 0", "division by zero"},
                                                    {"a + 'x'", "'x' is not a number"},
                                                    {"[1][1]", "has no element 1"},
                                                    {"12abc", "is not a number"}};
  for (const auto& entry : cases) {
    const std::string error = error_of([&] { value_of(entry.first); });
    CHECK_MENTIONS(error, "key: in '");
    CHECK_MENTIONS(error, entry.second);
  }
}

TEST_CASE("an expression that is too large, deep or slow is refused") {
  for (const std::string& text :
       {repeated("(", 5000) + "1" + repeated(")", 5000), repeated("-", 5000) + "1", repeated("not ", 5000) + "1",
        "1" + repeated(" + 1", 5000), "2" + repeated(" ** 2", 5000), repeated("1 if 1 else ", 5000) + "1",
        repeated("1,", 40'000), repeated("(1 < ", 40) + "1" + repeated(" < 2)", 40), std::string("9 ** 9 ** 9"),
        std::string("1 << 99999999999"), std::string("range(10 ** 12)"), std::string("[0] * 10 ** 12"),
        std::string("[[0] * 60000] * 60000"), std::string("[sum(range(60000)) for i in range(60000)]")})
    CHECK_MENTIONS(error_of([&] { value_of(text); }), "limit");
}

}  // namespace hone::test
