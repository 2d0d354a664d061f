#pragma once

#include <string>
#include <vector>

#include "core/platform/files.hpp"
#include "tuner/workload/input_format.hpp"

namespace hone::workload {

/// Adds the problems of a file, or of every file in a folder. Without a format, each file's content tells it.
/// Returns notes on the lines that were skipped and the columns and options that were ignored,
/// and throws if there is no problem at all.
std::vector<std::string> read_problems(const Path& path, const Context& context, Workload& workload,
                                       std::optional<InputFormat> format = {});

}  // namespace hone::workload
