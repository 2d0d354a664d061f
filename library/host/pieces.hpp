// Cuts a product of matrices into smaller BLAS calls, whose transfers overlap with work and which fit the device.
#pragma once

#include "library/host/host_call.hpp"

namespace hone::host {

/// In bytes.
struct PieceLimits {
  /// A larger result is cut, where that costs no efficiency.
  int64_t tile;
  /// No operand of a piece is larger. At least `tile`.
  int64_t operand;
};

/// Column-major calls that do the work of one of level 3, if they are made in this order.
std::vector<HostCall> pieces_of(const HostCall& call, const PieceLimits& limits);

}  // namespace hone::host
