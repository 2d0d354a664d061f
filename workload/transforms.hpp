// rocFFT's ways of writing FFT problems.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "workload/record.hpp"

namespace hone::workload {

inline constexpr std::string_view kTransformFamily = "fft";

/// Whether this plain key's value has a number for each axis, as in "length=48,48,20". The last axis is x.
bool lists_axes(std::string_view key);

/// The fields of the axes that such a value names, with their numbers.
std::vector<std::pair<std::string, std::string_view>> axis_values(std::string_view key, std::string_view value);

/// Reads a line of a problem file, such as "48, 48, 20,nbatch=6". Empty for any other line.
std::optional<Record> listed_transform(std::string_view line);

}  // namespace hone::workload
