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

/// Why none of the times that Hone took of a library's kernels counts; empty if some do, or it took none.
std::string_view why_withheld(const Results& results);

/// Whether the winners come from times, rather than from rows read from headers.
bool has_measurements(const Results& results);

}  // namespace hone
