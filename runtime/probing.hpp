#pragma once

#include <span>

#include "runtime/programs.hpp"

namespace hone {

/// Whether the probe builds, runs and gives the right answer. The verdict is kept in the disk cache,
/// but a refusal to launch it is no verdict.
bool passes(Programs& programs, const Probe& probe);

/// The description of the programs' device, with the features whose probes pass.
Device probed_device(Programs& programs, std::span<const Probe> probes);

}  // namespace hone
