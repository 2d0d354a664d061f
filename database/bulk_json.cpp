// The parser and printer for result files. RapidJSON is several times as fast as Json's library, which a merge
// of many devices needs. No other file includes it.

// Its vector code reads aligned blocks, harmlessly past the end of the text, which AddressSanitizer forbids.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HONE_ADDRESS_SANITIZER
#endif
#endif
#if defined(__SSE2__) && !defined(HONE_ADDRESS_SANITIZER) && !defined(__SANITIZE_ADDRESS__)
#define RAPIDJSON_SSE2
#endif

#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>

#include <cstring>

#include "database/bulk_json.hpp"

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

// NOLINTBEGIN(readability-identifier-naming): RapidJSON calls these
struct Events : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Events> {
  explicit Events(BulkJson& target) : json(target) {}

  BulkJson& json;

  bool Null() {
    json.add_null();
    return true;
  }
  bool Bool(bool value) {
    json.add_boolean(value);
    return true;
  }
  bool String(const char* text, size_t length, bool /*copy*/) {
    json.add_string({text, length});
    return true;
  }
  bool StartObject() { return json.open(true); }
  bool StartArray() { return json.open(false); }
  bool EndObject(size_t /*size*/) {
    json.close();
    return true;
  }
  bool EndArray(size_t /*size*/) {
    json.close();
    return true;
  }

  // RapidJSON's exact conversion of numbers leaves its tables at extreme exponents, so it hands over their text.
  bool RawNumber(const char* digits, size_t length, bool /*copy*/) {
    const std::string_view text(digits, length);
    if (const auto whole = parse_integer(text)) {
      json.add_integer(*whole);
      return true;
    }
    if (const auto number = parse_number(text)) {
      json.add_real(*number);
      return true;
    }
    // Of the numbers out of range, those too small are 0.
    if (contains(lower(text), "e-")) {
      json.add_real(0);
      return true;
    }
    // NaN or Infinity
    if (text.find_first_of("NI") == std::string_view::npos) return false;
    json.add_null();
    return true;
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

BulkJson::BulkJson(const std::string& text) {
  check_json_size(text);
  strings_.reserve(text.size());
  // Enough for any of Hone's own files. What is not used is never touched.
  constexpr size_t kUsualBytesPerValue = 5;
  values_.reserve(text.size() / kUsualBytesPerValue);
}

Json BulkValue::converted(std::initializer_list<std::string_view> emptied) const {
  switch (kind_) {
    case Kind::null: return nullptr;
    case Kind::boolean: return integer_ != 0;
    case Kind::integer: return is_count() ? Json(static_cast<uint64_t>(integer_)) : Json(integer_);
    case Kind::real: return real_;
    case Kind::string: return text();
    default: break;
  }
  Json json = is_array() ? Json::array() : Json::object();
  for (const BulkValue& element : elements()) json.push_back(element.converted());
  for (const auto [key, value] : members()) {
    const bool skipped = value.kind_ >= Kind::array && std::ranges::count(emptied, key) > 0;
    json[std::string(key)] = !skipped ? value.converted() : value.is_array() ? Json::array() : Json::object();
  }
  return json;
}

BulkJson BulkJson::parse(const std::string& text) {
  constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseNanAndInfFlag;
  BulkJson json(text);
  Events events(json);
  rapidjson::Reader reader;
  rapidjson::StringStream stream(without_byte_order_mark(text).data());
  if (is_plain_ascii(text)) {
    reader.Parse<kFlags>(stream, events);
  } else {
    reader.Parse<kFlags | rapidjson::kParseValidateEncodingFlag>(stream, events);
  }
  if (!reader.HasParseError()) return json;
  // That parser names the line and the cause.
  check_json_syntax(text);
  throw Error("not valid JSON at byte {}", reader.GetErrorOffset());
}

struct BulkWriter::Printer {
  rapidjson::StringBuffer buffer;
  rapidjson::PrettyWriter<rapidjson::StringBuffer> writer{buffer};
};

BulkWriter::BulkWriter() : printer_(std::make_unique<Printer>()) { printer_->writer.SetIndent(' ', 1); }
BulkWriter::~BulkWriter() = default;

void BulkWriter::open() { printer_->writer.StartObject(); }
void BulkWriter::close() { printer_->writer.EndObject(); }
void BulkWriter::open_list(std::string_view key) {
  text(key);
  printer_->writer.StartArray();
}
void BulkWriter::close_list() { printer_->writer.EndArray(); }
void BulkWriter::text(std::string_view value) {
  printer_->writer.String(value.data(), static_cast<rapidjson::SizeType>(value.size()));
}
void BulkWriter::number(double value) { printer_->writer.Double(value); }
std::string BulkWriter::printed() const {
  return formatted("{}\n", std::string_view(printer_->buffer.GetString(), printer_->buffer.GetSize()));
}

void BulkWriter::write(const Json& value) {
  if (value.is_object()) {
    open();
    for (const auto& entry : value.items()) member(entry.key(), entry.value());
    close();
  } else if (value.is_array()) {
    printer_->writer.StartArray();
    for (const Json& element : value) write(element);
    printer_->writer.EndArray();
  } else {
    const std::string printed = json_text(value);
    printer_->writer.RawValue(printed.data(), printed.size(), rapidjson::kStringType);
  }
}

}  // namespace hone
