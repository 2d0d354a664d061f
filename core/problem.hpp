#pragma once

#include <array>
#include <cmath>
#include <compare>
#include <cstdint>

#include "core/matching.hpp"
#include "core/precision.hpp"

namespace hone {

/// The arguments of a call that can influence which kernel is best. Its routine names the values.
/// Fixed in size, because the library builds and hashes one on every call.
struct Problem {
  static constexpr size_t kMaxFields = 32;
  static constexpr int64_t kUnset = INT64_MIN;

  Precision precision = Precision::f32;
  std::array<int64_t, kMaxFields> values{};

  int64_t& operator[](size_t field) { return values[field]; }
  int64_t operator[](size_t field) const { return values[field]; }
  auto operator<=>(const Problem&) const = default;
};

/// The sizes of a problem, on which the range rules decide.
using Sizes = std::array<int64_t, 4>;

/// The arguments of a call that cannot influence which kernel is best.
struct Scalars {
  Number alpha = 1;
  Number beta = 0;
};

constexpr int64_t ceil_div(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr int64_t round_up(int64_t value, int64_t multiple) { return ceil_div(value, multiple) * multiple; }

}  // namespace hone
