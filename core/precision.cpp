#include "core/precision.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/error.hpp"

namespace hone {
namespace {

struct PrecisionFacts {
  std::string_view name;
  std::string_view letter;
  std::string_view bits;
  size_t bytes;
  int significant_bits;
};

constexpr std::array<PrecisionFacts, kPrecisions.size()> kPrecisionFacts = {{
    {"f16", "h", "16", 2, 11},
    {"bf16", "b", "", 2, 8},
    {"f32", "s", "32", 4, 24},
    {"f64", "d", "64", 8, 53},
    {"c32", "c", "3232", 8, 24},
    {"c64", "z", "6464", 16, 53},
}};

const PrecisionFacts& facts(Precision precision) { return kPrecisionFacts[static_cast<size_t>(precision)]; }

uint16_t to_half(double value) {
  const unsigned sign = std::signbit(value) ? 0x8000U : 0U;
  const double size = std::abs(value);
  if (std::isnan(value)) return 0x7e00;
  if (size >= 65520.0) return static_cast<uint16_t>(sign | 0x7c00U);
  const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
  // The significand's leading bit carries into the exponent field.
  const auto significand = static_cast<unsigned>(std::nearbyint(std::ldexp(size, 10 - exponent)));
  return static_cast<uint16_t>(sign | ((static_cast<unsigned>(exponent + 14) << 10U) + significand));
}

double from_half(uint16_t bits) {
  const int exponent = (bits >> 10U) & 31;
  const int fraction = bits & 1023;
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  return (bits & 0x8000U) != 0 ? -size : size;
}

uint16_t to_bfloat(double value) {
  if (std::isnan(value)) return 0x7fc0;
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  return static_cast<uint16_t>((bits + 0x7fffU + ((bits >> 16U) & 1U)) >> 16U);
}

template <typename Value>
void put(std::byte* element, Value value) {
  std::memcpy(element, &value, sizeof value);
}

template <typename Value>
Value take(const std::byte* element) {
  Value value;
  std::memcpy(&value, element, sizeof value);
  return value;
}

}  // namespace

std::string_view name(Precision precision) { return facts(precision).name; }
std::string_view bit_counts(Precision precision) { return facts(precision).bits; }
size_t element_bytes(Precision precision) { return facts(precision).bytes; }
double unit_roundoff(Precision precision) { return std::ldexp(1.0, -facts(precision).significant_bits); }

std::optional<Precision> find_precision(std::string_view text) {
  for (const Precision precision : kPrecisions) {
    const PrecisionFacts& known = facts(precision);
    if (same_ignoring_case(text, known.name) || same_ignoring_case(text, known.letter) ||
        (!text.empty() && text == known.bits)) {
      return precision;
    }
  }
  return std::nullopt;
}

Precision parse_precision(std::string_view text) {
  if (const auto precision = find_precision(text)) return *precision;
  throw UsageError("unknown precision '{}': use f16, bf16, f32, f64, c32 or c64", excerpt(text));
}

void encode(Precision precision, Number value, std::byte* element) {
  switch (precision) {
    case Precision::f16: return put(element, to_half(value.real()));
    case Precision::bf16: return put(element, to_bfloat(value.real()));
    case Precision::f32: return put(element, static_cast<float>(value.real()));
    case Precision::f64: return put(element, value.real());
    case Precision::c32: return put(element, std::complex<float>(value));
    case Precision::c64: return put(element, value);
  }
}

Number decode(Precision precision, const std::byte* element) {
  switch (precision) {
    case Precision::f16: return from_half(take<uint16_t>(element));
    case Precision::bf16: return std::bit_cast<float>(uint32_t{take<uint16_t>(element)} << 16U);
    case Precision::f32: return take<float>(element);
    case Precision::f64: return take<double>(element);
    case Precision::c32: return {take<float>(element), take<float>(element + sizeof(float))};
    case Precision::c64: break;
  }
  return {take<double>(element), take<double>(element + sizeof(double))};
}

}  // namespace hone
