#include "core/element.hpp"

#include <cmath>
#include <cstring>
#include <limits>

namespace hone {
namespace {

// Calls `action` with a zero of the C++ type.
template <typename Action>
auto with_integer(ElementType type, const Action& action) {
  switch (type) {  // NOLINTBEGIN(bugprone-branch-clone): the types differ
    case ElementType::i8: return action(int8_t{});
    case ElementType::u8: return action(uint8_t{});
    case ElementType::i16: return action(int16_t{});
    case ElementType::u16: return action(uint16_t{});
    case ElementType::i32: return action(int32_t{});
    case ElementType::u32: return action(uint32_t{});
    case ElementType::i64: return action(int64_t{});
    default: return action(uint64_t{});
  }  // NOLINTEND(bugprone-branch-clone)
}

}  // namespace

size_t element_bytes(ElementType type) {
  if (const auto precision = precision_of(type)) return element_bytes(*precision);
  return with_integer(type, [](auto integer) { return sizeof integer; });
}

std::pair<double, double> integer_range(ElementType type) {
  return with_integer(type, [](auto integer) {
    using Limits = std::numeric_limits<decltype(integer)>;
    return std::pair(static_cast<double>(Limits::min()), std::ldexp(1.0, Limits::digits));
  });
}

bool can_hold(ElementType type, double value) {
  if (precision_of(type)) return true;
  const auto [least, end] = integer_range(type);
  return value >= least && value < end && value == std::floor(value);
}

void encode(ElementType type, Number value, std::byte* element) {
  if (const auto precision = precision_of(type)) return encode(*precision, value, element);
  with_integer(type, [&](auto integer) {
    integer = static_cast<decltype(integer)>(value.real());
    std::memcpy(element, &integer, sizeof integer);
  });
}

Number decode(ElementType type, const std::byte* element) {
  if (const auto precision = precision_of(type)) return decode(*precision, element);
  return with_integer(type, [&](auto integer) {
    std::memcpy(&integer, element, sizeof integer);
    return Number(static_cast<double>(integer));
  });
}

}  // namespace hone
