#pragma once

#include "core/routine.hpp"
#include "runtime/opencl/launcher.hpp"

namespace hone::tuner::clblast {

/// Enqueues a problem of GEMM or of a routine in routines.hpp through CLBlast's public API, and returns its status.
int call(const Routine& routine, const Problem& problem, const Bindings& bindings, cl_command_queue queue);

/// The parameters that CLBlast uses for a family on a device, and their replacement for this process. Both throw.
Settings retrieve_parameters(cl_device_id device, std::string_view family, Precision precision);
void override_parameters(cl_device_id device, std::string_view family, Precision precision, const Settings& parameters);

}  // namespace hone::tuner::clblast
