#pragma once

#include <span>

#include "runtime/opencl/programs.hpp"

namespace hone {

/// Whether the probe builds, runs and gives the right answer. The verdict is kept in the disk cache,
/// but a refusal to launch it is no verdict.
bool passes(Programs& programs, const Probe& probe);

/// The device with its features, or with those that these precisions can use. Each probe costs a compilation, so one
/// whose features are known already is left out.
Device probed_device(Programs& programs, std::span<const Probe> probes, const std::set<Precision>& precisions = {});

}  // namespace hone
