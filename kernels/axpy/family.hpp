#pragma once

#include "core/family.hpp"

/// Vector updates: y = alpha x + y, y = alpha y, y = x, the exchange or rotation of x and y, and z = alpha x y + beta
/// z.
namespace hone::kernels::axpy {

enum Index : size_t { kOperation, kN, kIncX, kIncY, kOffsetX, kOffsetY, kIncZ, kOffsetZ };
/// kScal has one operand, which is called y here. kRot takes its cosine and sine as the real parts of alpha and beta.
/// For kRotm, z is BLAS's five numbers that describe the matrix.
enum Operation : int64_t { kAxpy, kScal, kCopy, kSwap, kRot, kRotm, kHad };

inline bool writes_x(const Problem& p) { return p[kOperation] >= kSwap && p[kOperation] <= kRotm; }
inline bool has_z(const Problem& p) { return p[kOperation] >= kRotm; }

const Routine& routine();
const Solver& solver();

inline Family family() { return {"axpy", 1, &routine(), {&solver()}}; }

}  // namespace hone::kernels::axpy
