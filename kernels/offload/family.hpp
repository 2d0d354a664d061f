#pragma once

#include "core/family.hpp"

/// Where a BLAS call on host memory is faster. The family has no kernels: its configurations are the two places, and
/// its problems square calls against one host's BLAS.
namespace hone::kernels::offload {

enum Index : size_t { kOperation, kBlas, kThreads, kN, kFileBytes };
enum Blas : int64_t { kOtherBlas, kOpenBlas, kMkl, kBlis };

inline constexpr std::string_view kOnHost = "host", kOnDevice = "device";

const Family& family();

}  // namespace hone::kernels::offload
