#pragma once

#include "core/family.hpp"

/// B = alpha op(A), where A is m x n and both are column-major.
namespace hone::kernels::omatcopy {

enum Index : size_t { kTransA, kM, kN, kLda, kLdb, kOffsetA, kOffsetB };
enum Operation : int64_t { kAsIs, kTransposed, kConjugated };

const Routine& routine();
const Solver& copy_solver();
const Solver& transpose_solver();

inline Family family() { return {"omatcopy", 1, &routine(), {&copy_solver(), &transpose_solver()}}; }

}  // namespace hone::kernels::omatcopy
