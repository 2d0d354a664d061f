#include "kernels/spec/reading/literals.hpp"

#include <charconv>
#include <cmath>

#include "core/platform/files.hpp"
#include "kernels/spec/invocation.hpp"
#include "kernels/spec/npy.hpp"
#include "kernels/spec/reading/types.hpp"

namespace hone::spec {
namespace {

std::string encoded(ElementType type, double value) {
  std::string bytes(element_bytes(type), '\0');
  encode(type, value, reinterpret_cast<std::byte*>(bytes.data()));
  return bytes;
}

template <typename Integer>
std::string wide_integer(std::string_view text) {
  Integer value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size() ||
      std::abs(static_cast<double>(value)) < kExactIntegers)
    return {};
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string special_value(std::string_view text, ElementType type) {
  if (type == ElementType::i64) return wide_integer<int64_t>(text);
  if (type == ElementType::u64) return wide_integer<uint64_t>(text);
  const auto word = index_among(text, "inf infinity -inf -infinity nan");
  if (!word || !precision_of(type)) return {};
  return encoded(type, std::array{HUGE_VAL, HUGE_VAL, -HUGE_VAL, -HUGE_VAL, std::nan("")}.at(*word));
}

std::string from_file(const Section& entry, const Reading& reading, const KernelArgument& argument) {
  const Path file = reading.path_of(entry.text("DataSource"));
  return located(entry.place("DataSource"), [&] {
    std::string bytes = read_file(file);
    if (lower(utf8(file)).ends_with(".npy")) {
      const ArrayLayout layout = npy_layout(file);
      if (layout.type != argument.type) throw Error("{}: is not of the argument's type", utf8(file));
      bytes.erase(0, layout.offset);
    }
    if (std::ssize(bytes) != argument.value_bytes())
      throw Error("{}: has {}, and the argument has {}", utf8(file), counted(bytes.size(), "byte"),
                  argument.value_bytes());
    return bytes;
  });
}

// The texts of a list's elements, or of a constant expression's one value. Empty where it depends on anything.
std::vector<std::string> constant_texts(const Section& entry, const Reading& reading) {
  if (entry.at("FillValue").is_array()) return entry.texts("FillValue");
  const Expression expression = entry.expression("FillValue", reading.names);
  if (expression.term()->slots.any()) return {};
  const Value value = expression.value({});
  std::vector<std::string> texts;
  for (const Value& lane : value.is_list() ? value.list() : Value::List{value}) texts.push_back(lane.text());
  return texts;
}

std::string in_each_lane(std::string_view element, const KernelArgument& argument) {
  return join(std::vector(static_cast<size_t>(argument.lanes), element), "");
}

// Empty unless the value is in a file, is special, or is a list of plain numbers.
std::string plain_literal(const Section& entry, const Reading& reading, const KernelArgument& argument) {
  const bool says_constant = entry.has("FillType") && same_ignoring_case(entry.text("FillType"), "Constant");
  if (entry.has("DataSource") && !says_constant) return from_file(entry, reading, argument);
  if (const std::string special = special_value(entry, argument.type); !special.empty())
    return in_each_lane(special, argument);
  const std::vector<std::string> texts = constant_texts(entry, reading);
  if (texts.size() < 2 && !entry.at("FillValue").is_array())
    return texts.empty() ? "" : in_each_lane(special_value(std::string_view(texts.front()), argument.type), argument);
  if (!is_value_count(texts.size(), argument.lanes))
    entry.fail("FillValue", "has {} values, and the type has {}", texts.size(), argument.lanes);
  std::string bytes;
  for (const std::string& text : texts) {
    const std::string special = special_value(std::string_view(text), argument.type);
    const auto number = parse_number(text);
    if (special.empty() && !number) return "";
    if (special.empty() && !can_hold(argument.type, *number))
      entry.fail("FillValue", "'{}' does not fit the argument's type", excerpt(text));
    bytes += special.empty() ? encoded(argument.type, number.value_or(0)) : special;
  }
  bytes.resize(argument.value_bytes());
  return bytes;
}

}  // namespace

std::string special_value(const Section& entry, ElementType type) {
  return entry.has("FillValue") ? special_value(trim(plain_text(entry.at("FillValue"))), type) : "";
}

void read_scalar(const Section& entry, const Reading& reading, KernelArgument& argument) {
  if (argument.members.empty()) argument.literal = plain_literal(entry, reading, argument);
  if (!argument.literal.empty()) return;
  if (argument.members.empty() && !entry.at("FillValue").is_array()) {
    argument.amount = entry.expression("FillValue", reading.names);
    return;
  }
  const std::vector<std::string> lanes =
      argument.members.empty() ? entry.texts("FillValue") : std::vector<std::string>();
  for (size_t lane = 0; lane < lanes.size(); ++lane)
    argument.members.push_back(
        {lane * element_bytes(argument.type), argument.type, {lanes[lane], reading.names, entry.place("FillValue")}});
  if (std::ranges::any_of(argument.members, [](const Member& member) { return member.value.term()->slots.any(); }))
    return;
  argument.literal = bytes_of_members(argument, {});
  argument.members.clear();
}

}  // namespace hone::spec
