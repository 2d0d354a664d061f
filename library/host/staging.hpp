// The memory that blocks pass through on their way between the host and a device.
#pragma once

#include <memory>

#include "library/host/host_call.hpp"

namespace hone::host {

/// A block without its gaps, as the device holds it.
class PackedBlock {
 public:
  explicit PackedBlock(const Block& block);

  [[nodiscard]] int64_t ld() const { return ld_; }
  [[nodiscard]] int64_t bytes() const { return ld_ * block_.footprint.columns * block_.element_bytes; }
  /// Copies so many of those bytes from the block, from `first` on.
  void gather(int64_t first, int64_t count, std::byte* packed) const;
  /// Copies them all to the block. Of a triangle, no other element is written.
  void scatter(const std::byte* packed) const;

 private:
  template <typename Copy>
  void for_each_line(int64_t first, int64_t count, const Copy& copy) const;

  Block block_;
  int64_t ld_;
};

class Memory {
 public:
  enum class Where : uint8_t { device, pinned_on_host };

  Memory(const cl::CommandQueue& queue, Where where, int64_t bytes);
  Memory(const Memory&) = delete;
  ~Memory();

  [[nodiscard]] const cl::Buffer& buffer() const { return buffer_; }
  [[nodiscard]] int64_t bytes() const { return bytes_; }
  /// For pinned memory, which a driver can transfer while the host does other work.
  [[nodiscard]] std::byte* address() const { return address_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  int64_t bytes_;
  std::byte* address_ = nullptr;
};

/// Allocating takes longer than many calls, so memory is used again once nobody holds it.
class MemoryPool {
 public:
  MemoryPool(cl::CommandQueue queue, Memory::Where where, int64_t idle_bytes)
      : queue_(std::move(queue)), where_(where), idle_bytes_(idle_bytes) {}

  std::shared_ptr<Memory> take(int64_t bytes);
  /// Frees what nobody holds, down to the limit on idle bytes.
  void trim() { keep_idle(idle_bytes_); }
  void free_idle() { keep_idle(0); }

 private:
  void keep_idle(int64_t bytes);

  cl::CommandQueue queue_;
  Memory::Where where_;
  int64_t idle_bytes_;
  /// The most recently taken last.
  std::vector<std::shared_ptr<Memory>> all_;
};

}  // namespace hone::host
