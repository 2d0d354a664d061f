#pragma once

#include "kernels/common/band.hpp"

/// y = alpha op(A) x + beta y, and op(A) y = b in place, where A is symmetric, triangular or banded.
namespace hone::kernels::band {

enum Index : size_t {
  kForm,
  kM,
  kN,
  kBelow,
  kAbove,
  kStorage,
  kLda,
  kHermitian,
  kConjugate,
  kUnit,
  kIncX,
  kIncY,
  kOffsetA,
  kOffsetX,
  kOffsetY,
  /// Not a field. If set, x and y may be the same vector.
  kInPlace
};
/// kMirrored is for a symmetric or Hermitian matrix. From there on, A is square and has one side of its band.
/// A solve has no x.
enum Form : int64_t { kAsIs, kTransposed, kMirrored, kSolve, kSolveTransposed };

inline Band band_of(const Problem& p) {
  return {p[kM],        p[kN], p[kBelow], p[kAbove], p[kStorage], p[kLda], p[kHermitian] != 0, p[kConjugate] != 0,
          p[kUnit] != 0};
}
inline int64_t length_of_x(const Problem& p) { return p[p[kForm] == kTransposed ? kM : kN]; }
inline int64_t length_of_y(const Problem& p) { return p[p[kForm] == kTransposed ? kN : kM]; }

const Routine& routine();
std::vector<const Solver*> solvers();

inline Family family() { return {"band", 1, &routine(), solvers()}; }

}  // namespace hone::kernels::band
