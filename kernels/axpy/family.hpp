#pragma once

#include "core/family.hpp"

/// Vector updates: y = alpha x + beta y and its special cases, the exchange or rotation of x and y, and
/// z = alpha x y + beta z.
namespace hone::kernels::axpy {

enum Index : size_t {
  kOperation,
  kAlphaTimes,
  kAlphaOver,
  kBetaTimes,
  kBetaOver,
  kN,
  kIncX,
  kIncY,
  kOffsetX,
  kOffsetY,
  kIncZ,
  kOffsetZ
};
/// kScal has one operand, which is called y here. kRot takes its cosine and sine as the real parts of alpha and beta.
/// For kRotm, z is BLAS's five numbers that describe the matrix.
enum Operation : int64_t { kAxpy, kScal, kCopy, kSwap, kRot, kRotm, kHad, kAxpby };

/// Alpha and beta may each be multiplied and divided by a number in a buffer. Those that are there follow the vectors
/// as operands, in this order.
inline constexpr std::array<Index, 4> kTerms = {kAlphaTimes, kAlphaOver, kBetaTimes, kBetaOver};
enum Term : int64_t { kAbsent, kElement, kReal };

inline bool writes_x(const Problem& p) { return p[kOperation] >= kSwap && p[kOperation] <= kRotm; }
inline bool has_z(const Problem& p) { return p[kOperation] == kRotm || p[kOperation] == kHad; }
inline int64_t vector_count(const Problem& p) { return p[kOperation] == kScal ? 1 : has_z(p) ? 3 : 2; }

const Routine& routine();
const Solver& solver();

inline Family family() { return {"axpy", 1, &routine(), {&solver()}}; }

}  // namespace hone::kernels::axpy
