// Result files hold millions of rows, which RapidJSON reads and writes several times as fast as
// Json. The few other members of such a file are converted, and handled like any JSON.
#pragma once

// Its vector code reads aligned blocks, harmlessly past the end of the text, which AddressSanitizer forbids.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HONE_ADDRESS_SANITIZER
#endif
#endif
#if defined(__SSE2__) && !defined(HONE_ADDRESS_SANITIZER) && !defined(__SANITIZE_ADDRESS__)
#define RAPIDJSON_SSE2
#endif
#include <rapidjson/document.h>
#include <rapidjson/prettywriter.h>

#include "core/json.hpp"

namespace hone {

using BulkValue = rapidjson::Value;

/// Throws the same errors as parse_json().
rapidjson::Document parse_bulk_json(const std::string& text);

/// The lists and objects under the keys in `emptied` are left empty.
Json converted(const BulkValue& value, std::initializer_list<std::string_view> emptied = {}, int depth = 0);

inline std::string_view text_of(const BulkValue& string) { return {string.GetString(), string.GetStringLength()}; }

/// Null if there is no such member, or the value is no object. Of two with one key, the last counts, as in a Json.
inline const BulkValue* find_member(const BulkValue& object, std::string_view key) {
  if (!object.IsObject()) return nullptr;
  const BulkValue* found = nullptr;
  for (const auto& entry : object.GetObject()) found = text_of(entry.name) == key ? &entry.value : found;
  return found;
}

/// For a member that is known to be there.
inline const BulkValue& member_of(const BulkValue& object, std::string_view key) { return *find_member(object, key); }

/// Prints one value on each line.
class BulkWriter {
 public:
  BulkWriter() { writer_.SetIndent(' ', 1); }

  void open(std::string_view key) { text(key), open(); }
  void open() { writer_.StartObject(); }
  void close() { writer_.EndObject(); }
  /// A key or a value, which must be valid UTF-8.
  void text(std::string_view value) { writer_.String(value.data(), static_cast<rapidjson::SizeType>(value.size())); }
  void number(double value) { writer_.Double(value); }
  void member(std::string_view key, const Json& value) { text(key), write(value); }

  [[nodiscard]] std::string printed() const { return std::string(buffer_.GetString(), buffer_.GetSize()) + '\n'; }

 private:
  void write(const Json& value);

  rapidjson::StringBuffer buffer_;
  rapidjson::PrettyWriter<rapidjson::StringBuffer> writer_{buffer_};
};

}  // namespace hone
