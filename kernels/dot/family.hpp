#pragma once

#include "core/family.hpp"

/// Reductions of one or two vectors to a value.
namespace hone::kernels::dot {

enum Index : size_t { kOperation, kN, kIncX, kIncY, kOffsetX, kOffsetY, kOffsetResult };
/// From kNrm2 on there is no y.
enum Operation : int64_t { kDot, kDotc, kNrm2, kAsum, kIamax, kIamin, kImax, kImin, kSum };

inline bool finds_index(const Problem& p) { return p[kOperation] >= kIamax && p[kOperation] <= kImin; }

const Routine& routine();
const Solver& solver();

inline Family family() { return {"dot", 1, &routine(), {&solver()}}; }

}  // namespace hone::kernels::dot
