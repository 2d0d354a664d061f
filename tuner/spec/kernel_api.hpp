// What tuning a user's kernel needs from OpenCL or CUDA.
#pragma once

#include <memory>

#include "core/platform/disk_cache.hpp"
#include "kernels/spec/invocation.hpp"

namespace hone::spec {

/// The runner comes back to a candidate for each further problem.
inline constexpr size_t kKeptSpecPrograms = 4096;

/// Memory on the device, of which a kernel is given only a part.
class DeviceBuffer {
 public:
  struct Layout {
    /// The first is a multiple of 16.
    size_t bytes, part_offset, part_bytes;
  };

  virtual ~DeviceBuffer() = default;

  /// These take all of it, and the other buffer is of the same API and layout.
  virtual void write(std::span<const std::byte> bytes) = 0;
  virtual void read(std::span<std::byte> bytes) const = 0;
  virtual void copy_from(const DeviceBuffer& other) = 0;
  [[nodiscard]] virtual bool equals(const DeviceBuffer& other) const = 0;
};

/// A program's launches with their arguments.
class BoundCall {
 public:
  virtual ~BoundCall() = default;

  virtual void enqueue() = 0;
  /// Brings what was written elsewhere, as into an image, back to the buffers.
  virtual void collect() {}
};

/// One device, for one spec.
class KernelApi {
 public:
  virtual ~KernelApi() = default;

  [[nodiscard]] virtual const Device& device() const = 0;
  [[nodiscard]] virtual bool is_healthy() const = 0;
  virtual void finish() = 0;
  virtual std::unique_ptr<DeviceBuffer> allocate(const DeviceBuffer::Layout& layout) = 0;

  /// Into the disk cache.
  virtual void build(const Program& program, const Invocation& invocation) = 0;
  /// The most that any of its kernels takes for arrays of its own.
  virtual int64_t local_bytes(const Program& program, const Invocation& invocation) = 0;
  /// `buffers` has one for each argument, which is null unless that is a buffer. Images and variables get what their
  /// buffers hold now. Throws an error that names the argument, unless each launch passes what its kernel declares.
  virtual std::unique_ptr<BoundCall> bind(const Program& program, const Invocation& invocation, const Problem& problem,
                                          std::span<DeviceBuffer* const> buffers) = 0;
};

/// `device` is as for --device.
std::unique_ptr<KernelApi> opencl_api(const Spec& spec, std::string_view device, const DiskCache& cache);
std::unique_ptr<KernelApi> cuda_api(const Spec& spec, std::string_view device, const DiskCache& cache);

}  // namespace hone::spec
