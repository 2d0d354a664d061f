#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace hone {

std::string vformatted(fmt::string_view pattern, fmt::format_args values);

/// fmt::format, with fmt's code compiled in one file only.
template <typename... Values>
std::string formatted(fmt::format_string<const Values&...> pattern, const Values&... values) {
  return vformatted(pattern, fmt::make_format_args(values...));
}

/// The shortest text that reads back as the same number. The same in every release, so it may be stored.
std::string number_text(double value);

template <typename Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string text;
  for (std::string_view before; const auto& part : parts) {
    text += std::exchange(before, separator);
    if constexpr (std::is_convertible_v<decltype(part), std::string_view>) {
      text += part;
    } else {
      text += formatted("{}", part);
    }
  }
  return text;
}

inline constexpr std::string_view kBlanks = " \t\r\n";

std::string_view trim(std::string_view text, std::string_view unwanted = kBlanks);
std::string_view without_byte_order_mark(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
bool same_ignoring_case(std::string_view left, std::string_view right);
bool contains(std::string_view text, std::string_view part);

/// Splits at any of the separators and drops empty pieces.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = kBlanks);

/// At most `limit` bytes on one line, with control characters and broken UTF-8 out of the way.
std::string excerpt(std::string_view text, size_t limit = 60);

/// The first line of a compiler's log that tells of an error, or else the log's beginning.
std::string first_complaint(std::string_view log);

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
