#include "database/bulk_json.hpp"

#include <algorithm>

namespace hone {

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

}  // namespace hone
