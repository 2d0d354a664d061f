// What only the compiled kernels can tell about a spec.
#pragma once

#include "kernels/spec/spec.hpp"
#include "runtime/programs.hpp"

namespace hone::spec {

/// Throws an error that names the argument, unless each launch passes what its kernel declares.
void check_signatures(Programs& programs, const Spec& spec, const Program& program, const Schedule& schedule);

/// The most local memory that any of its kernels takes for arrays of its own.
int64_t static_local_bytes(Programs& programs, const Schedule& schedule);

}  // namespace hone::spec
