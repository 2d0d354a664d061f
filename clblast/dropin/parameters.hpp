#pragma once

#include <CL/cl.h>

namespace hone::dropin {

/// Once for each device, overrides the real CLBlast's parameters with those that the database has for it.
void give_clblast_parameters(cl_command_queue queue) noexcept;

}  // namespace hone::dropin
