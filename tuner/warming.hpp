#pragma once

#include "tuner/verification.hpp"

namespace hone::tuner {

struct Warmed {
  Device device;
  size_t programs;
  std::vector<std::string> notes;
};

/// Compiles, side by side, into the caches of the library and the driver: the programs of these items, and
/// all that the selector chooses for the families and precisions.
Warmed warm(VerifyOptions options, std::span<const workload::Item> items,
            const DiskCache& cache = DiskCache::for_user());

}  // namespace hone::tuner
