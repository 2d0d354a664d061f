#include "core/json.hpp"

#include <cmath>

namespace hone {
namespace {

// A parsed value takes 16 bytes or more, so the number of values is limited as well as the size of the text.
constexpr size_t kJsonValuesAlwaysAllowed = 4'000'000;
constexpr size_t kLeastBytesPerJsonValue = 8;

template <typename Visit>
void for_each_outside_strings(std::string_view text, const Visit& visit) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '"') {
      visit(at);
      continue;
    }
    for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  }
}

// Copying and printing a value recurse, so depth is limited before anything is built.
void check_depth(std::string_view text) {
  int depth = 0;
  for_each_outside_strings(text, [&](size_t at) {
    depth += text[at] == '[' || text[at] == '{' ? 1 : text[at] == ']' || text[at] == '}' ? -1 : 0;
    if (depth > kMaxJsonDepth) throw Error("byte {}: nested deeper than the limit of {}", at, kMaxJsonDepth);
  });
}

Json parsed(std::string_view text, const Json::parser_callback_t& keeps) {
  try {
    return Json::parse(text, keeps);
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();
    const bool cut_off = contains(message, "unexpected end of input") || contains(message, "missing closing quote");
    throw Error("{}{}", cut_off ? "the JSON is cut off: " : "not valid JSON: ",
                excerpt(message.substr(message.find(' ')), 200));
  }
}

const Json& typed_member(const Json& object, std::string_view key, bool (Json::*is)() const, std::string_view type) {
  const Json& value = member(object, key);
  if (!(value.*is)()) throw Error("'{}' is {}, not {}", excerpt(key), excerpt(json_text(value)), type);
  return value;
}

}  // namespace

void check_json_size(std::string_view text) {
  const size_t limit = std::max(kJsonValuesAlwaysAllowed, text.size() / kLeastBytesPerJsonValue);
  if (text.size() / 2 <= limit || static_cast<size_t>(std::ranges::count(text, ',')) <= limit) return;
  size_t values = 0;
  for_each_outside_strings(text, [&](size_t at) { values += text[at] == ',' ? 1 : 0; });
  if (values > limit) throw Error("has {} values, more than the limit of {} for JSON of its size", values, limit);
}

void check_json_syntax(std::string_view text) {
  check_depth(text);
  static_cast<void>(parsed(text, [](int, Json::parse_event_t, Json&) { return false; }));
}

Json parse_json(std::string_view text) {
  check_json_size(text);
  check_depth(text);
  return parsed(text, nullptr);
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& member(const Json& object, std::string_view key) {
  const auto value = object.find(std::string(key));
  if (value == object.end()) throw Error("'{}' is missing", excerpt(key));
  return *value;
}

const Json& list_member(const Json& object, std::string_view key) {
  return typed_member(object, key, &Json::is_array, "a list");
}

const Json& object_member(const Json& object, std::string_view key) {
  return typed_member(object, key, &Json::is_object, "an object");
}

const std::string& text_member(const Json& object, std::string_view key) {
  return typed_member(object, key, &Json::is_string, "text").get_ref<const std::string&>();
}

double number_member(const Json& object, std::string_view key) {
  return typed_member(object, key, &Json::is_number, "a number").get<double>();
}

int64_t count_member(const Json& object, std::string_view key) {
  const double value = number_member(object, key);
  if (value < 0 || value > 0x1p53 || value != std::floor(value)) {
    throw Error("'{}' is {}, not a whole number from 0 to 2^53", excerpt(key), value);
  }
  return static_cast<int64_t>(value);
}

std::string plain_text(const Json& value) {
  if (value.is_number_unsigned()) return std::to_string(value.get<uint64_t>());
  return value.is_string() ? value.get<std::string>() : json_text(value);
}

Json typed_json(const std::string& text) {
  if (const auto integer = parse_integer(text); integer && formatted("{}", *integer) == text) return *integer;
  const auto real = parse_number(text);
  return real && json_text(*real) == text ? Json(*real) : Json(text);
}

std::string optional_text(const Json& object, std::string_view key) {
  const auto value = object.find(std::string(key));
  return value == object.end() || value->is_null() ? "" : plain_text(*value);
}

Json identity_json(const Identity& identity) {
  return {{"type", identity.type},
          {"vendor", identity.vendor},
          {"architecture", identity.architecture},
          {"name", identity.name}};
}

Identity identity_from(const Json& json) {
  return {text_member(json, "type"), text_member(json, "vendor"), text_member(json, "architecture"),
          text_member(json, "name")};
}

}  // namespace hone
