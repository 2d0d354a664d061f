#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "runtime/opencl.hpp"

namespace hone {

/// Remembers each buffer's size until it is released, so that a warm call asks the driver nothing. Thread-safe.
class BufferSizes {
 public:
  /// The buffer's size in bytes. An answer below `needed` always comes fresh from the driver.
  size_t size_of(cl_mem buffer, size_t needed);

 private:
  struct Known {
    std::mutex mutex;
    std::unordered_map<cl_mem, size_t> sizes;
  };
  static void CL_CALLBACK forget(cl_mem buffer, void* known);

  /// Shared with the drivers' callbacks, which may come after this object is gone.
  std::shared_ptr<Known> known_ = std::make_shared<Known>();
};

}  // namespace hone
