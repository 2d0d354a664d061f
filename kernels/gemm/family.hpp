#pragma once

#include "core/family.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::kernels::gemm {

const Solver& blocked_solver();
const Solver& thin_solver();
const Solver& matrix_solver();
const Solver& tiled_solver();

inline Family family() {
  return {"gemm", 1, &routine(), {&blocked_solver(), &thin_solver(), &matrix_solver(), &tiled_solver()}};
}

}  // namespace hone::kernels::gemm
