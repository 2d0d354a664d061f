// What only the compiled OpenCL kernels can tell about a spec.
#pragma once

#include "kernels/spec/spec.hpp"
#include "runtime/opencl/programs.hpp"

namespace hone::spec {

cl::Kernel kernel_of(Programs& programs, const ProgramSource& source, std::string_view name);

/// Throws an error that names the argument, unless each launch passes what its kernel declares.
void check_signatures(Programs& programs, const Spec& spec, const Program& program, ProgramSource source);

}  // namespace hone::spec
