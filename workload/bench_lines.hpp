#pragma once

#include <optional>
#include <string_view>

#include "workload/record.hpp"

namespace hone::workload {

/// Reads a HONE_LOG record, a rocblas-bench, hipblas-bench or hipblaslt-bench command, or a line of a
/// rocBLAS profile, with or without a count from `uniq -c`. Empty for any other line.
std::optional<Record> logged_call(std::string_view line);

}  // namespace hone::workload
