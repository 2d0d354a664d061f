#pragma once

#include "core/device.hpp"
#include "runtime/opencl/programs.hpp"

namespace hone::tuner {

/// Runs the benchmarks of kernels/speeds, which takes a fraction of a second besides compiling them. The results are
/// rounded to steps of 9%, so that most runs on one device agree.
Speeds measure_speeds(const Session& session, const Device& device, Programs& programs);

}  // namespace hone::tuner
