#pragma once

#include <random>

#include "core/text.hpp"

namespace hone {

/// 16 hex digits that no other process is likely to draw, for the name of a file, a folder or a pipe.
inline std::string random_name() {
  std::random_device random;
  return hex(uint64_t{random()} << 32U | random());
}

}  // namespace hone
