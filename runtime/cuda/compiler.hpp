// Compiles CUDA C++ with NVRTC.
#pragma once

#include <map>

#include "core/device.hpp"
#include "core/platform/disk_cache.hpp"

namespace hone::cuda {

struct Binary {
  std::string code;
  /// The symbol of each kernel that was asked for.
  std::map<std::string, std::string> symbols;
};

/// From the cache if it is there. A kernel's name may have template arguments. Throws the compiler's first complaint.
Binary compiled(const Device& device, std::string_view source, std::string_view options,
                const std::vector<std::string>& kernels, const DiskCache& cache);

}  // namespace hone::cuda
