#pragma once

#include "core/family.hpp"
#include "runtime/opencl/programs.hpp"

namespace hone {

/// Launches a program's kernels once and waits, as some drivers finish compiling only then. It takes a ragged problem
/// that runs the same program as `like`, with a queue and buffers of its own. A refusal is left for a real call to
/// meet.
void rehearse(Programs& programs, const Family& family, const Device& device, const Problem& like, const Config& config,
              const ProgramSource& program);

}  // namespace hone
