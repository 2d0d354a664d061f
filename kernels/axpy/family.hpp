#pragma once

#include "core/family.hpp"

/// Vector updates: y = alpha x + y, y = alpha y, y = x, and the exchange of x and y.
namespace hone::kernels::axpy {

enum Index : size_t { kOperation, kN, kIncX, kIncY, kOffsetX, kOffsetY };
/// kScal has one operand, which is called y here.
enum Operation : int64_t { kAxpy, kScal, kCopy, kSwap };

const Routine& routine();
const Solver& solver();

inline Family family() { return {"axpy", 1, &routine(), {&solver()}}; }

}  // namespace hone::kernels::axpy
