#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace hone {

/// The shortest text that reads back as the same number, whatever the locale.
std::string number_text(double value);
/// As printf's %.*f, %.*e and %.*g.
std::string fixed(double value, int decimals);
std::string scientific(double value, int decimals);
std::string general(double value, int digits = 6);
/// Adds blanks on the right, up to the width.
std::string padded(std::string text, size_t width);

template <typename Part>
void append(std::string& text, const Part& part) {
  if constexpr (std::is_floating_point_v<Part>) {
    text += number_text(part);
  } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
    text += std::to_string(part);
  } else {
    text += part;
  }
}

/// Joins text and numbers.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

template <typename Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string text;
  bool first = true;
  for (const auto& part : parts) {
    if (!first) text += separator;
    append(text, part);
    first = false;
  }
  return text;
}

inline constexpr std::string_view kBlanks = " \t\r\n";

std::string_view trim(std::string_view text, std::string_view unwanted = kBlanks);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
bool same_ignoring_case(std::string_view left, std::string_view right);
bool contains(std::string_view text, std::string_view part);

/// Splits at any of the separators and drops empty pieces.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = kBlanks);

/// At most `limit` bytes on one line, with control characters and broken UTF-8 out of the way.
std::string excerpt(std::string_view text, size_t limit = 60);

/// Lower-case letters, digits and dashes, for use in a file name.
std::string slug(std::string_view text);
/// A slug that also tells apart names which differ only beyond ASCII.
std::string family_name(std::string_view text);

std::optional<int64_t> parse_integer(std::string_view text);
/// Finite numbers only.
std::optional<double> parse_number(std::string_view text);

double to_significant_digits(double value, int digits);

/// Such as "1 file" or "2 files".
std::string counted(size_t count, std::string_view noun);

/// FNV-1a: the same on every platform and in every release, so it may be stored.
constexpr uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
  return hash;
}
std::string hex(uint64_t value, size_t digits = 16);

}  // namespace hone
