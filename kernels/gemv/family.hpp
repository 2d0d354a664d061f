#pragma once

#include "core/family.hpp"

/// y = alpha op(A) x + beta y, where A is m x n and column-major.
namespace hone::kernels::gemv {

enum Index : size_t { kTransA, kM, kN, kLda, kIncX, kIncY, kOffsetA, kOffsetX, kOffsetY };
/// The last, which conjugates without transposing, serves row-major calls.
enum Operation : int64_t { kAsIs, kTransposed, kConjugated, kOnlyConjugated };

inline bool is_transposed(const Problem& p) { return p[kTransA] == kTransposed || p[kTransA] == kConjugated; }
inline int64_t length_of_x(const Problem& p) { return p[is_transposed(p) ? kM : kN]; }
inline int64_t length_of_y(const Problem& p) { return p[is_transposed(p) ? kN : kM]; }

const Routine& routine();
const Solver& solver();

inline Family family() { return {"gemv", 1, &routine(), {&solver()}}; }

}  // namespace hone::kernels::gemv
