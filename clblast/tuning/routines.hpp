#pragma once

#include "core/routine.hpp"

/// The routines besides GEMM through which CLBlast's kernels are reached. All are column-major with unit
/// strides; an offset, which all operands share, keeps CLBlast off its fast kernels.
namespace hone::tuner::clblast {

const Routine& axpy();
const Routine& dot();
const Routine& gemv();
const Routine& ger();
const Routine& omatcopy();
const Routine& convgemm();
/// Lower triangular.
const Routine& trsv();

/// The value of a problem's field, by name.
int64_t field(const Routine& routine, const Problem& problem, std::string_view name);

}  // namespace hone::tuner::clblast
