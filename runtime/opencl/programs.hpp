#pragma once

#include <mutex>

#include "core/device.hpp"
#include "core/platform/disk_cache.hpp"
#include "core/schedule.hpp"
#include "runtime/opencl/opencl.hpp"
#include "runtime/opencl/shared_cache.hpp"

namespace hone {

/// How many programs, and how many kernels, stay in memory while no schedule uses them.
inline constexpr size_t kIdlePrograms = 16;

/// The programs of one device in one context. Thread-safe; each is compiled once, however many threads ask.
class Programs {
 public:
  Programs(cl::Context context, cl::Device device, DiskCache cache, size_t idle_limit = kIdlePrograms);

  /// From memory, else from the disk cache, else from the compiler.
  /// It stays in memory while the pointer is held.
  std::shared_ptr<const cl::Program> get(const ProgramSource& source);

  [[nodiscard]] bool is_cached(const ProgramSource& source) const { return cache_.find(cache_key(source)).has_value(); }

  [[nodiscard]] const cl::Context& context() const { return context_; }
  [[nodiscard]] const cl::Device& device() const { return device_; }
  [[nodiscard]] const DiskCache& cache() const { return cache_; }
  /// Changes with the source, the device and the driver.
  [[nodiscard]] std::string cache_key(const ProgramSource& source) const;

 private:
  struct Slot {
    std::mutex mutex;
    cl::Program program;
  };

  [[nodiscard]] cl::Program load(const ProgramSource& source) const;
  [[nodiscard]] cl::Program compile(const ProgramSource& source) const;

  cl::Context context_;
  cl::Device device_;
  DiskCache cache_;
  std::string driver_identity_, driver_options_;
  std::mutex mutex_;
  SharedCache<std::string, Slot> slots_;
};

}  // namespace hone
