#pragma once

#include "kernels/common/band.hpp"

/// A = alpha x x^T + A, or alpha (x y^T + y x^T) + A, on one triangle. For a Hermitian A, the transposes conjugate, and
/// so does the second alpha.
namespace hone::kernels::syr {

enum Index : size_t {
  kOperation,
  kTriangle,
  kN,
  kStorage,
  kLda,
  kHermitian,
  kConjugate,
  kIncX,
  kIncY,
  kOffsetA,
  kOffsetX,
  kOffsetY
};
/// The first has no y.
enum Operation : int64_t { kRankOne, kRankTwo };
enum Side : int64_t { kUpper, kLower };

inline Band band_of(const Problem& p) {
  const int64_t side = std::max<int64_t>(p[kN], 1) - 1;
  return {p[kN],
          p[kN],
          p[kTriangle] == kLower ? side : 0,
          p[kTriangle] == kLower ? 0 : side,
          p[kStorage],
          p[kLda],
          p[kHermitian] != 0,
          p[kConjugate] != 0};
}

const Routine& routine();
const Solver& solver();

inline Family family() { return {"syr", 1, &routine(), {&solver()}}; }

}  // namespace hone::kernels::syr
