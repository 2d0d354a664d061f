// The libraries' parser for result files, which needs nothing beyond Json's own library.
#include "database/bulk_json.hpp"

namespace hone {
namespace {

struct Events {
  BulkJson& json;

  bool null() { return json.add_null(), true; }
  bool boolean(bool value) { return json.add_boolean(value), true; }
  bool number_integer(int64_t value) { return json.add_integer(value), true; }
  bool number_unsigned(uint64_t value) {
    value <= INT64_MAX ? json.add_integer(static_cast<int64_t>(value)) : json.add_real(static_cast<double>(value));
    return true;
  }
  bool number_float(double value, const std::string& /*text*/) { return json.add_real(value), true; }
  bool string(std::string& text) { return json.add_string(text), true; }
  bool key(std::string& text) { return string(text); }
  static bool binary(Json::binary_t& /*bytes*/) { return false; }
  bool start_object(size_t /*size*/) { return json.open(true); }
  bool start_array(size_t /*size*/) { return json.open(false); }
  bool end_object() { return json.close(), true; }
  bool end_array() { return json.close(), true; }
  static bool parse_error(size_t /*place*/, const std::string& /*token*/, const Json::exception& /*failure*/) {
    return false;
  }
};

}  // namespace

BulkJson BulkJson::parse(const std::string& text) {
  BulkJson json(text);
  Events events{json};
  if (!Json::sax_parse(text, &events)) check_json_syntax(text);
  return json;
}

}  // namespace hone
