#pragma once

#include <cstddef>
#include <functional>

#include "core/platform/surroundings.hpp"

namespace hone {

/// Calls `work` for each index below `count`, on all processors. Rethrows the exception of the lowest index.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

}  // namespace hone
