#pragma once

#include <bit>

#include "core/schedule.hpp"

namespace hone::kernels {

/// A Divisor of divisor.cl, for a value from 1 to 2^31.
inline Argument divisor_argument(int64_t value) {
  const auto shift = static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(value - 1)));
  return Argument::int32x4({value, (((int64_t{1} << shift) - value) << 32) / value + 1, shift, 0});
}

}  // namespace hone::kernels
