#pragma once

#include <vector>

#include "core/routine.hpp"

namespace hone {

/// An operand at its place in memory, which sub-buffers and buffers on host memory may have in common.
struct PlacedOperand {
  const Operand* operand;
  /// What its bytes are counted from.
  const void* memory;
  int64_t begin, end;
};

/// Throws if one that is written shares memory with another, beyond what its Sharing allows. Reorders them.
void require_apart(std::span<PlacedOperand> operands);

}  // namespace hone
