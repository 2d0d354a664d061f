#pragma once

#include <optional>
#include <utility>

#include "core/precision.hpp"

namespace hone {

/// What a buffer holds, or a scalar argument is. The first six are the precisions, in their order.
enum class ElementType : uint8_t { f16, bf16, f32, f64, c32, c64, i8, u8, i16, u16, i32, u32, i64, u64 };

constexpr ElementType type_of(Precision precision) { return static_cast<ElementType>(precision); }
/// Empty for the integers.
constexpr std::optional<Precision> precision_of(ElementType type) {
  return type <= ElementType::c64 ? std::optional(static_cast<Precision>(type)) : std::nullopt;
}

size_t element_bytes(ElementType type);
/// Of an integer type: its least value, and the number after its greatest.
std::pair<double, double> integer_range(ElementType type);
/// Any number if it is a float, which rounds; else a whole number in its range.
bool can_hold(ElementType type, double value);
/// An integer takes the real part, which must be within its range.
void encode(ElementType type, Number value, std::byte* element);
Number decode(ElementType type, const std::byte* element);

}  // namespace hone
