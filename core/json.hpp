#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "core/device.hpp"
#include "core/error.hpp"

namespace hone {

using Json = nlohmann::json;

inline constexpr int kMaxJsonDepth = 64;

/// Throws an error that names the line and column.
Json parse_json(std::string_view text);
/// Parts of the checks that parse_json() makes, for other parsers.
void check_json_size(std::string_view text);
void check_json_syntax(std::string_view text);
/// Replaces bytes that are not UTF-8, which some drivers report.
std::string json_text(const Json& json, int indent = -1);

/// These throw an error that names the key if it is missing or of another type.
const Json& member(const Json& object, std::string_view key);
const Json& list_member(const Json& object, std::string_view key);
const Json& object_member(const Json& object, std::string_view key);
const std::string& text_member(const Json& object, std::string_view key);
double number_member(const Json& object, std::string_view key);
/// A whole number from 0 to 2^53.
int64_t count_member(const Json& object, std::string_view key);

/// Text as it is, any other value as JSON.
std::string plain_text(const Json& value);
/// The opposite: a number if the text is one as JSON spells it, else the text.
Json typed_json(const std::string& text);
/// Empty if the key is missing or null.
std::string optional_text(const Json& object, std::string_view key);

Json identity_json(const Identity& identity);
Identity identity_from(const Json& json);

/// Calls `action` with each element of a list, and names the element in what it throws.
template <typename Action>
void for_each_element(const Json& object, std::string_view key, Action&& action) {
  size_t index = 0;
  for (const Json& element : list_member(object, key)) {
    try {
      action(element);
    } catch (const std::exception& failure) {
      throw Error("{}[{}]: {}", key, index, failure.what());
    }
    ++index;
  }
}

}  // namespace hone
