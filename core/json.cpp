#include "core/json.hpp"

#include <cmath>

namespace hone {
namespace {

// Copying and printing a value recurse, so depth is limited before anything is built.
void check_depth(std::string_view text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      if (++depth > kMaxJsonDepth) throw Error("byte ", at, ": nested deeper than the limit of ", kMaxJsonDepth);
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
}

const Json& typed_member(const Json& object, std::string_view key, bool (Json::*is)() const, std::string_view type) {
  const Json& value = member(object, key);
  if (!(value.*is)()) throw Error("'", excerpt(key), "' is ", excerpt(json_text(value)), ", not ", type);
  return value;
}

}  // namespace

Json parse_json(std::string_view text) {
  check_depth(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();
    const bool cut_off = contains(message, "unexpected end of input") || contains(message, "missing closing quote");
    throw Error(cut_off ? "the JSON is cut off: " : "not valid JSON: ",
                excerpt(message.substr(message.find(' ')), 200));
  }
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& member(const Json& object, std::string_view key) {
  const auto value = object.find(std::string(key));
  if (value == object.end()) throw Error("'", excerpt(key), "' is missing");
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
    throw Error("'", excerpt(key), "' is ", value, ", not a whole number from 0 to 2^53");
  }
  return static_cast<int64_t>(value);
}

std::string plain_text(const Json& value) {
  if (value.is_number_unsigned()) return std::to_string(value.get<uint64_t>());
  return value.is_string() ? value.get<std::string>() : json_text(value);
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
