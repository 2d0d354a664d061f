#include "kernels/spec/expression/tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/error.hpp"

namespace hone::spec {
namespace {

constexpr std::array<std::string_view, 8> kPairs = {"**", "//", "<<", ">>", "<=", ">=", "==", "!="};
constexpr std::string_view kSingles = "+-*/%&|^~<>()[],";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// A number's word takes in the sign of its exponent.
size_t word_length(std::string_view text, bool is_number) {
  size_t length = 0;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool is_sign = is_number && (c == '+' || c == '-') && (text[length - 1] == 'e' || text[length - 1] == 'E') &&
                         !lower(text.substr(0, 2)).starts_with("0x");
    if (!is_word_character(c) && c != '.' && !is_sign) break;
  }
  return length;
}

Value number_from(std::string_view word) {
  std::string digits = lower(word);
  std::erase(digits, '_');
  const int base = digits.starts_with("0x") ? 16 : digits.starts_with("0b") ? 2 : digits.starts_with("0o") ? 8 : 10;
  const char* end = digits.data() + digits.size();
  if (base == 10 && digits.find_first_of(".e") != std::string::npos) {
    if (const auto real = parse_number(digits)) return Value(*real);
  } else {
    int64_t integer = 0;
    const auto parsed = std::from_chars(digits.data() + (base == 10 ? 0 : 2), end, integer, base);
    if (parsed.ptr == end && parsed.ec == std::errc()) return Value(integer);
  }
  throw Error("'{}' is not a number of 64 bits", excerpt(word));
}

Token first_token(std::string_view text) {
  if (is_digit(text[0]) || (text.size() > 1 && text[0] == '.' && is_digit(text[1]))) {
    const std::string_view word = text.substr(0, word_length(text, true));
    return {Token::Kind::literal, word, number_from(word)};
  }
  if (is_word_character(text[0])) {
    const std::string_view word = text.substr(0, word_length(text, false));
    if (word == "True" || word == "False") return {Token::Kind::literal, word, Value(word == "True")};
    return {Token::Kind::word, word};
  }
  if (text[0] == '"' || text[0] == '\'') {
    const size_t end = text.find(text[0], 1);
    if (end == std::string_view::npos) throw Error("a string is not closed");
    if (contains(text.substr(0, end), "\\")) throw Error("a string has a backslash, which Hone does not read");
    return {Token::Kind::literal, text.substr(0, end + 1), Value(std::string(text.substr(1, end - 1)))};
  }
  if (text.starts_with("&&") || text.starts_with("||") || (text.starts_with('!') && !text.starts_with("!=")))
    throw Error("this is Python, which has 'and', 'or' and 'not' for &&, || and !");
  if (std::ranges::count(kPairs, text.substr(0, 2)) > 0) return {Token::Kind::symbol, text.substr(0, 2)};
  if (contains(kSingles, text.substr(0, 1))) return {Token::Kind::symbol, text.substr(0, 1)};
  throw Error("'{}' is not in the subset of Python that Hone reads", excerpt(text, 20));
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  for (text = trim(text); !text.empty(); text = trim(text.substr(tokens.back().text.size())))
    tokens.push_back(first_token(text));
  tokens.push_back({Token::Kind::end, ""});
  return tokens;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_word_character);
}

}  // namespace hone::spec
