#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "runtime/opencl/opencl.hpp"

namespace hone {

struct BufferFacts {
  size_t bytes = 0;
  /// False for the application's own memory at an address that the kernels' widest loads would fault on.
  bool aligned = true;
  /// The buffer that it is a part of, or itself, or null for the host's memory; and where in that it begins.
  const void* memory = nullptr;
  size_t origin = 0;
};

/// Remembers each buffer until it is released, so that a warm call asks the driver nothing. Thread-safe.
class KnownBuffers {
 public:
  /// The buffers that one caller asked about last, for which it then needs no lock.
  class Recent {
    friend KnownBuffers;
    std::array<std::pair<cl_mem, BufferFacts>, 8> buffers_{};
    size_t next_ = 0;
    uint64_t releases_ = 0;
  };

  /// A size below `needed` always comes fresh from the driver.
  BufferFacts facts_of(cl_mem buffer, size_t needed, Recent& recent);

 private:
  struct Known {
    std::mutex mutex;
    std::unordered_map<cl_mem, BufferFacts> buffers;
    /// After a release, a handle may stand for another buffer.
    std::atomic<uint64_t> releases = 0;
  };
  static void CL_CALLBACK forget(cl_mem buffer, void* known);

  /// Shared with the drivers' callbacks, which may come after this object is gone.
  std::shared_ptr<Known> known_ = std::make_shared<Known>();
};

}  // namespace hone
