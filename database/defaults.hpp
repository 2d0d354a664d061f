#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/settings.hpp"
#include "database/ranking.hpp"

namespace hone {

using Acceptable = std::function<bool(const Settings&)>;

/// One set of parameters for all sizes on these devices: the measured configuration with the least
/// geometric-mean slowdown. A library's family runs all of its kernels, so their winners are joined.
std::optional<Settings> best_parameters(std::span<const Results* const> devices, const Acceptable& acceptable = {});

/// Whether the results hold any time, rather than only rows read from headers.
bool has_measurements(const Results& results);

}  // namespace hone
