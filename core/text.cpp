#include "core/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <sstream>

namespace hone {
namespace {

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
char upper_letter(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

template <typename Number>
std::optional<Number> parse_whole(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec != std::errc{} || result.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

#ifndef __cpp_lib_to_chars
// Apple's and Android's libc++ have from_chars only for integers.
template <>
std::optional<double> parse_whole(std::string_view text) {
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double value = 0;
  const bool is_decimal = text.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
  return is_decimal && stream >> value && stream.eof() ? std::optional(value) : std::nullopt;
}
#endif

}  // namespace

std::string number_text(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

std::string_view trim(std::string_view text, std::string_view unwanted) {
  const size_t first = text.find_first_not_of(unwanted);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(unwanted) - first + 1);
}

std::string lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower_letter);
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), upper_letter);
  return result;
}

bool same_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower_letter, lower_letter);
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::array<bool, 256> separates{};
  for (const char c : separators) separates[static_cast<unsigned char>(c)] = true;
  std::vector<std::string_view> pieces;
  pieces.reserve(std::min<size_t>(text.size() / 4 + 1, 64));
  size_t start = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && !separates[static_cast<unsigned char>(text[at])]) continue;
    if (at > start) pieces.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  return pieces;
}

std::string excerpt(std::string_view text, size_t limit) {
  text = trim(text);
  std::string result(text.substr(0, limit));
  for (char& c : result) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ') c = ' ';
    if (byte > '~') c = '?';
  }
  return text.size() > limit ? result + "..." : result;
}

std::string first_complaint(std::string_view log) {
  for (const std::string_view line : split(log, "\n")) {
    if (contains(lower(line), "error")) return excerpt(line, 200);
  }
  return excerpt(log, 200);
}

std::string slug(std::string_view text) {
  std::string result;
  for (const char c : lower(text.substr(0, 80))) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_') {
      result += c;
    } else if (!result.ends_with('-')) {
      result += '-';
    }
  }
  result = std::string(trim(result, "-"));
  return result.empty() ? "unknown" : result;
}

std::string family_name(std::string_view text) {
  constexpr size_t kHashDigits = 8, kLongestStem = 64;
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return slug(text);
  return formatted("{}-{}", slug(text.substr(0, kLongestStem)), hex(stable_hash(lower(text)) << 32U, kHashDigits));
}

std::optional<int64_t> parse_integer(std::string_view text) { return parse_whole<int64_t>(text); }

std::optional<double> parse_number(std::string_view text) {
  const auto value = parse_whole<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

double to_significant_digits(double value, int digits) {
  return parse_number(formatted("{:.{}e}", value, digits - 1)).value_or(value);
}

std::string counted(size_t count, std::string_view noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string hex(uint64_t value, size_t digits) {
  std::string text(digits, '0');
  for (size_t i = 0; i < digits; ++i) text[i] = "0123456789abcdef"[(value >> (60 - 4 * i)) & 15U];
  return text;
}

}  // namespace hone
