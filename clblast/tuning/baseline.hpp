#pragma once

#include "core/routine.hpp"
#include "runtime/opencl/launcher.hpp"

namespace hone::tuner::clblast {

/// Enqueues a problem of one of Hone's BLAS families through CLBlast. False if CLBlast lacks or refuses it.
bool call_as_baseline(const Routine& routine, const Problem& problem, const Bindings& bindings, cl_command_queue queue);

}  // namespace hone::tuner::clblast
