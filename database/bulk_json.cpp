#include "database/bulk_json.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace hone {
namespace {

// Such a text needs no check of its encoding, which would take as long as the parsing.
bool is_plain_ascii(const std::string& text) {
  uint64_t bits = 0;
  size_t at = 0;
  for (uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
    std::memcpy(&word, &text[at], sizeof word);
    bits |= word;
  }
  for (; at < text.size(); ++at) bits |= static_cast<unsigned char>(text[at]);
  return (bits & 0x8080808080808080U) == 0 && text.find('\0') == std::string::npos;
}

// RapidJSON's exact conversion of numbers leaves its tables at extreme exponents, so it hands over their text.
struct ExactDocument : rapidjson::Document {
  // NOLINTNEXTLINE(readability-identifier-naming): RapidJSON calls it
  bool RawNumber(const char* digits, rapidjson::SizeType length, bool /*copy*/) {
    const auto read_as = [&](auto& value) {
      const auto result = std::from_chars(digits, digits + length, value);
      return result.ec == std::errc{} && result.ptr == digits + length;
    };
    if (int64_t whole = 0; read_as(whole)) return Int64(whole);
    if (uint64_t large = 0; read_as(large)) return Uint64(large);
    double number = 0;
    // Of the numbers out of range, those too small are 0.
    return (read_as(number) || contains(lower({digits, length}), "e-")) && Double(number);
  }
};

}  // namespace

rapidjson::Document parse_bulk_json(const std::string& text) {
  // The iterative parser needs no stack, however deep the text nests.
  constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag;
  ExactDocument document;
  rapidjson::Reader reader;
  rapidjson::StringStream stream(text.c_str() + (text.starts_with("\xef\xbb\xbf") ? 3 : 0));
  auto parse = [&](rapidjson::Document& /*same*/) {
    return !(is_plain_ascii(text) ? reader.Parse<kFlags>(stream, document)
                                  : reader.Parse<kFlags | rapidjson::kParseValidateEncodingFlag>(stream, document))
                .IsError();
  };
  document.Populate(parse);
  if (!reader.HasParseError()) return std::move(static_cast<rapidjson::Document&>(document));
  // That parser names the line and the cause.
  static_cast<void>(parse_json(text));
  throw Error("not valid JSON at byte ", reader.GetErrorOffset());
}

Json converted(const BulkValue& value, std::initializer_list<std::string_view> emptied, int depth) {
  if (value.IsString()) return text_of(value);
  if (value.IsUint64()) return value.GetUint64();
  if (value.IsInt64()) return value.GetInt64();
  if (value.IsNumber()) return value.GetDouble();
  if (value.IsBool()) return value.GetBool();
  if (value.IsNull()) return nullptr;
  if (depth >= kMaxJsonDepth) throw Error("nested deeper than the limit of ", kMaxJsonDepth);
  Json json = value.IsArray() ? Json::array() : Json::object();
  if (value.IsArray()) {
    for (const BulkValue& element : value.GetArray()) json.push_back(converted(element, {}, depth + 1));
    return json;
  }
  for (const auto& entry : value.GetObject()) {
    const BulkValue& member = entry.value;
    const bool skipped =
        (member.IsArray() || member.IsObject()) && std::ranges::count(emptied, text_of(entry.name)) > 0;
    json[std::string(text_of(entry.name))] =
        skipped ? (member.IsArray() ? Json::array() : Json::object()) : converted(member, {}, depth + 1);
  }
  return json;
}

void BulkWriter::write(const Json& value) {
  if (value.is_object()) {
    open();
    for (const auto& entry : value.items()) member(entry.key(), entry.value());
    close();
  } else if (value.is_array()) {
    writer_.StartArray();
    for (const Json& element : value) write(element);
    writer_.EndArray();
  } else {
    const std::string printed = json_text(value);
    writer_.RawValue(printed.data(), printed.size(), rapidjson::kStringType);
  }
}

}  // namespace hone
