#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace hone {

enum class Precision : uint8_t { f16, bf16, f32, f64, c32, c64 };

inline constexpr std::array kPrecisions = {Precision::f16, Precision::bf16, Precision::f32,
                                           Precision::f64, Precision::c32,  Precision::c64};

/// Holds a value of any precision exactly.
using Number = std::complex<double>;

std::string_view name(Precision precision);
/// Takes Hone's names, BLAS letters and bit counts, in any letter case.
std::optional<Precision> find_precision(std::string_view text);
Precision parse_precision(std::string_view text);

/// The bits of each part, as in "32" or "3232"; empty for bf16.
std::string_view bit_counts(Precision precision);
size_t element_bytes(Precision precision);
/// The largest relative error of rounding to this precision.
double unit_roundoff(Precision precision);

constexpr bool is_complex(Precision p) { return p == Precision::c32 || p == Precision::c64; }
constexpr bool needs_fp64(Precision p) { return p == Precision::f64 || p == Precision::c64; }
constexpr Precision real_precision(Precision p) {
  return p == Precision::c32 ? Precision::f32 : p == Precision::c64 ? Precision::f64 : p;
}
/// The precision in which sums are formed and scalars are passed.
constexpr Precision sum_precision(Precision p) {
  return p == Precision::f16 || p == Precision::bf16 ? Precision::f32 : p;
}

/// Writes one element, rounded to nearest even.
void encode(Precision precision, Number value, std::byte* element);
Number decode(Precision precision, const std::byte* element);

}  // namespace hone
