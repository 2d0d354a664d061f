// The libraries' parser for result files, which needs nothing beyond Json's own library.
#include "database/bulk_json.hpp"

namespace hone {
namespace {

struct Events {
  BulkJson& json;

  bool null() {
    json.add_null();
    return true;
  }
  bool boolean(bool value) {
    json.add_boolean(value);
    return true;
  }
  bool number_integer(int64_t value) {
    json.add_integer(value);
    return true;
  }
  bool number_unsigned(uint64_t value) {
    if (value <= INT64_MAX) {
      json.add_integer(static_cast<int64_t>(value));
    } else {
      json.add_real(static_cast<double>(value));
    }
    return true;
  }
  bool number_float(double value, const std::string& /*text*/) {
    json.add_real(value);
    return true;
  }
  bool string(std::string& text) {
    json.add_string(text);
    return true;
  }
  bool key(std::string& text) { return string(text); }
  static bool binary(Json::binary_t& /*bytes*/) { return false; }
  bool start_object(size_t /*size*/) { return json.open(true); }
  bool start_array(size_t /*size*/) { return json.open(false); }
  bool end_object() {
    json.close();
    return true;
  }
  bool end_array() {
    json.close();
    return true;
  }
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
