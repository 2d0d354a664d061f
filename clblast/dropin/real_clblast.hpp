// What the drop-in does with the real CLBlast beside it. Under CLBlast's own name there is none.
#pragma once

#include <CL/cl.h>

namespace hone::dropin {

/// Once for each device, overrides the real CLBlast's parameters with those that the database has for it.
void give_clblast_parameters(cl_command_queue queue) noexcept;

/// Null unless the program has loaded the real CLBlast, in any way.
void* find_in_clblast(const char* mangled_name);

}  // namespace hone::dropin
