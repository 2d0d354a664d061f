#pragma once

#include "core/family.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::kernels::gemm {

const Solver& blocked_solver();
const Solver& unpacked_solver();
const Solver& thin_solver();
const Solver& matrix_solver();
const Solver& tiled_solver();
const Solver& direct_solver();
const Solver& warpgroup_solver();
const Solver& parts_solver();
/// One for each matrix instruction.
std::vector<const Solver*> staged_solvers();

inline Family family() {
  std::vector<const Solver*> solvers = staged_solvers();
  solvers.insert(solvers.end(), {&blocked_solver(), &unpacked_solver(), &thin_solver(), &warpgroup_solver(),
                                 &parts_solver(), &matrix_solver(), &direct_solver(), &tiled_solver()});
  return {"gemm", 1, &routine(), solvers};
}

}  // namespace hone::kernels::gemm
