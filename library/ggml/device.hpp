#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <span>

#include "runtime/opencl/devices.hpp"

namespace hone::ggml {

/// The OpenCL device that the back end offers. Its one queue keeps transfers and graphs in order.
class Accelerator {
 public:
  /// The one that HONE_DEVICE names, or else the first GPU. Null, after a message, if there is none.
  static Accelerator* chosen();

  /// Empty if it does not fit.
  std::optional<cl::Buffer> reserve(size_t bytes);
  void release(size_t bytes) { reserved_ -= bytes; }

  /// The bytes are not needed once it returns.
  void write(const cl::Buffer& target, size_t offset, std::span<const std::byte> bytes);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const cl::CommandQueue& queue() const { return session_.queue; }
  [[nodiscard]] const char* description() const { return description_.c_str(); }
  /// OpenCL does not tell what other programs use.
  [[nodiscard]] size_t free_bytes() const;

 private:
  explicit Accelerator(const cl::Device& handle);

  struct Write {
    std::vector<std::byte> bytes;
    cl::Event done;
  };

  Session session_;
  Device device_;
  std::string description_;
  std::atomic<size_t> reserved_ = 0;
  std::mutex writing_;
  std::deque<Write> writes_;
};

/// ggml's transfers cannot report a failure, so one ends the program, as in its own back ends.
void require_success(cl_int status, const char* action);

}  // namespace hone::ggml
