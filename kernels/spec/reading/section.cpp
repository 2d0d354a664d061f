#include "kernels/spec/reading/section.hpp"

#include <algorithm>

#include "kernels/spec/expression/tokens.hpp"

namespace hone::spec {
namespace {

constexpr size_t kMaxNotes = 20;
constexpr size_t kMaxListed = 1024;
constexpr size_t kMaxNameBytes = 200;

}  // namespace

std::optional<size_t> index_among(std::string_view word, std::string_view words) {
  const std::vector<std::string_view> all = split(words);
  const auto found = std::ranges::find_if(all, [&](std::string_view each) { return same_ignoring_case(each, word); });
  return found != all.end() ? std::optional<size_t>(found - all.begin()) : std::nullopt;
}

Section::Section(const Json& json, std::string prefix, std::string_view keys, std::vector<std::string>& notes)
    : json_(&json), prefix_(std::move(prefix)), notes_(&notes) {
  for (const auto& entry : json.items()) {
    if (notes.size() < kMaxNotes && !index_among(entry.key(), keys))
      notes.push_back(formatted("{} is ignored, as Hone does not know this key", place(entry.key())));
  }
}

const Json* Section::find(std::string_view key) const {
  const Json* found = nullptr;
  for (const auto& entry : json_->items()) {
    if (entry.value().is_null() || !same_ignoring_case(entry.key(), key)) continue;
    if (found != nullptr) fail(key, "is given twice, in different letter case");
    found = &entry.value();
  }
  return found;
}

const Json& Section::at(std::string_view key) const {
  if (const Json* value = find(key)) return *value;
  fail(key, "is missing");
}

void Section::refuse_type(std::string_view key, const Json& value, std::string_view wanted) const {
  fail(key, "is {}, not {}", excerpt(json_text(value)), wanted);
}

std::string Section::text(std::string_view key) const {
  if (!at(key).is_string()) refuse_type(key, at(key), "text");
  return at(key);
}

std::string Section::identifier(std::string_view key) const {
  std::string name(trim(text(key)));
  if (!is_identifier(name) || name.size() > kMaxNameBytes)
    refuse_type(key, at(key), "a name of letters, digits and underscores");
  return name;
}

double Section::number(std::string_view key) const {
  const Json& value = at(key);
  if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
  if (!value.is_number()) refuse_type(key, value, "a number");
  return value;
}

Expression Section::expression(std::string_view key, const Names& names) const {
  const Json& value = at(key);
  if (value.is_boolean()) return {value.get<bool>() ? "True" : "False", names, place(key)};
  if (!value.is_string() && !value.is_number()) refuse_type(key, value, "a number or an expression");
  return {plain_text(value), names, place(key)};
}

size_t Section::choice(std::string_view key, std::string_view words) const {
  if (const auto index = index_among(trim(text(key)), words)) return *index;
  refuse_type(key, at(key), "one of " + join(split(words), ", "));
}

Section Section::section(std::string_view key, std::string_view keys) const {
  if (!at(key).is_object()) refuse_type(key, at(key), "an object");
  return {at(key), place(key) + '.', keys, *notes_};
}

std::vector<const Json*> Section::elements(std::string_view key) const {
  const Json* value = find(key);
  if (value == nullptr) return {};
  if (!value->is_array()) return {value};
  if (value->size() > kMaxListed) fail(key, "has more than the limit of {} entries", kMaxListed);
  std::vector<const Json*> all;
  for (const Json& element : *value) all.push_back(&element);
  return all;
}

std::vector<Section> Section::sections(std::string_view key, std::string_view keys, size_t limit) const {
  std::vector<Section> all;
  for (const Json* element : elements(key)) {
    if (all.size() == limit) fail(key, "has more than the limit of {} entries", limit);
    const std::string own_key = formatted("{}[{}]", key, all.size());
    if (!element->is_object()) refuse_type(own_key, *element, "an object");
    all.emplace_back(*element, place(own_key) + '.', keys, *notes_);
  }
  return all;
}

std::vector<std::string> Section::texts(std::string_view key) const {
  std::vector<std::string> all;
  for (const Json* element : elements(key)) {
    if (!element->is_string() && !element->is_number())
      refuse_type(formatted("{}[{}]", key, all.size()), *element, "text");
    all.push_back(plain_text(*element));
  }
  return all;
}

}  // namespace hone::spec
