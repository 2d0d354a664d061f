#pragma once

#include "core/family.hpp"

/// Discrete Fourier transforms of up to three axes, scaled by alpha. x is the axis whose points are neighbours by
/// default, and the one that a real transform halves. The precision is that of one real; operands count reals.
namespace hone::kernels::fft {

enum Index : size_t {
  kDirection,
  kReal,
  kInPlace,
  kNx,
  kNy,
  kNz,
  kBatch,
  kInStrides,                    ///< along x, y, z and the batch, in the input's elements
  kOutStrides = kInStrides + 4,  ///< likewise for the output
  kInOffset = kOutStrides + 4,
  kOutOffset,
  kMinGroup,
  kMaxGroup
};
enum Direction : int64_t { kForward, kBackward };

inline constexpr size_t kAxes = 3;
/// Bluestein's method doubles a length, and kernels count points in 32 bits.
inline constexpr int64_t kMaxLength = int64_t{1} << 30U;
/// rocFFT's bounds on the work-group sizes that tuning tries.
inline constexpr int64_t kUsualMinGroup = 64;
inline constexpr int64_t kUsualMaxGroup = 512;

/// The input or the output, along x, y, z and the batch.
struct Side {
  static Side input(const Problem& problem);
  static Side output(const Problem& problem);

  bool is_complex;
  Sizes counts;
  /// These count reals.
  Sizes strides;
  int64_t offset;

  [[nodiscard]] int64_t width() const { return is_complex ? 2 : 1; }
  [[nodiscard]] int64_t extent() const;
};

const Routine& routine();
const Solver& stockham_solver();
const Solver& serial_solver();

inline Family family() {
  return {"fft",
          1,
          &routine(),
          {&stockham_solver(), &serial_solver()},
          {{"stockham", "serial", Precedence::Among::searches}}};
}

}  // namespace hone::kernels::fft
