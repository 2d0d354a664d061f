#include "core/settings.hpp"

#include <algorithm>
#include <charconv>

#include "core/error.hpp"

namespace hone {
namespace {

// Other tuners allow any text in names and values, so separators are percent-encoded.
void append_escaped(std::string& text, std::string_view word) {
  for (const char c : word) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte <= ' ' || byte > '~' || c == '%' || c == '=') {
      text += '%' + hex(uint64_t{byte} << 56U, 2);
    } else {
      text += c;
    }
  }
}

std::string unescaped(std::string_view word) {
  if (!contains(word, "%")) return std::string(word);
  std::string text;
  for (size_t i = 0; i < word.size(); ++i) {
    auto byte = static_cast<unsigned char>(word[i]);
    if (byte == '%') {
      const char* digits = word.data() + i + 1;
      if (i + 2 >= word.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
        throw Error("'{}' has a % without two hexadecimal digits", excerpt(word));
      }
      i += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

}  // namespace

Settings::Settings(std::initializer_list<std::pair<std::string_view, int64_t>> numbers) {
  for (const auto& [name, value] : numbers) set(name, value);
}

Settings Settings::parse(std::string_view text) {
  Settings settings;
  const auto words = split(text);
  settings.entries_.reserve(words.size());
  for (const std::string_view word : words) {
    const size_t equals = word.find('=');
    if (equals == std::string_view::npos || equals == 0) throw Error("'{}' is not NAME=VALUE", excerpt(word));
    settings.set(unescaped(word.substr(0, equals)), unescaped(word.substr(equals + 1)));
  }
  return settings;
}

void Settings::set(std::string_view name, std::string_view value) {
  if (name.empty()) throw Error("a parameter has no name");
  const auto place = !entries_.empty() && entries_.back().first < name
                         ? entries_.end()
                         : std::ranges::lower_bound(entries_, name, std::less<>{}, &Entry::first);
  if (place != entries_.end() && place->first == name) {
    place->second = value;
  } else {
    entries_.emplace(place, name, value);
  }
}

void Settings::set(std::string_view name, int64_t value) { set(name, std::to_string(value)); }

void Settings::erase(std::string_view name) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
}

const std::string* Settings::find(std::string_view name) const {
  const auto entry = std::ranges::find(entries_, name, &Entry::first);
  return entry != entries_.end() ? &entry->second : nullptr;
}

std::optional<int64_t> Settings::integer(std::string_view name) const {
  const std::string* value = find(name);
  return value != nullptr ? parse_integer(*value) : std::nullopt;
}

std::string Settings::text() const {
  std::string text;
  for (const auto& [name, value] : entries_) {
    if (!text.empty()) text += ' ';
    append_escaped(text, name);
    text += '=';
    append_escaped(text, value);
  }
  return text;
}

Config Config::parse(std::string_view text) {
  text = trim(text);
  const std::string_view kernel = text.substr(0, text.find(' '));
  if (kernel.empty() || contains(kernel, "=")) throw Error("'{}' does not begin with a kernel's name", excerpt(text));
  return {unescaped(kernel), Settings::parse(text.substr(kernel.size()))};
}

std::string Config::text() const {
  std::string text;
  append_escaped(text, kernel);
  return parameters.entries().empty() ? text : text + ' ' + parameters.text();
}

bool is_config_text(std::string_view text) {
  if (contains(text, "%")) return Config::parse(text).text() == text;
  if (std::ranges::any_of(text, [](char c) { return c < ' ' || c > '~'; }) || text.ends_with(' ')) return false;
  size_t end = text.find(' ');
  if (end == 0 || text.empty() || contains(text.substr(0, end), "=")) return false;
  for (std::string_view previous; end != std::string_view::npos;) {
    text.remove_prefix(end + 1);
    end = text.find(' ');
    const std::string_view word = text.substr(0, end);
    const size_t equals = word.find('=');
    if (equals == std::string_view::npos || equals != word.rfind('=') || word.substr(0, equals) <= previous)
      return false;
    previous = word.substr(0, equals);
  }
  return true;
}

}  // namespace hone
