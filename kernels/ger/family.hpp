#pragma once

#include "core/family.hpp"

/// The rank-1 update A = alpha x y' + A, where A is m x n and column-major.
namespace hone::kernels::ger {

enum Index : size_t { kOperation, kM, kN, kLda, kIncX, kIncY, kOffsetX, kOffsetY, kOffsetA };
/// The last serves row-major calls.
enum Operation : int64_t { kPlain, kConjugateY, kConjugateX };

const Routine& routine();
const Solver& solver();

inline Family family() { return {"ger", 1, &routine(), {&solver()}}; }

}  // namespace hone::kernels::ger
