// As much of CUDA's driver API as launching a user's kernel takes.
#pragma once

#include <memory>
#include <optional>

#include "core/device.hpp"
#include "core/error.hpp"
#include "core/schedule.hpp"

namespace hone::cuda {

class DriverError : public Error {
 public:
  DriverError(int status, std::string_view action);
  [[nodiscard]] bool is_out_of_memory() const { return status_ == 2; }

 private:
  int status_;
};

/// In the driver's order. Throws if there is none.
std::vector<Device> all_devices();

/// Makes that device's context this thread's. All below need one.
void use_device(size_t index);
void finish();

using Address = uint64_t;

/// Waits for the work before it.
void copy(Address source, Address target, size_t bytes);

class Buffer {
 public:
  explicit Buffer(size_t bytes);
  Buffer(const Buffer&) = delete;
  ~Buffer();

  [[nodiscard]] Address address() const { return address_; }
  void write(std::span<const std::byte> bytes) const;
  void read(std::span<std::byte> bytes) const;

 private:
  Address address_ = 0;
};

class Kernel {
 public:
  explicit Kernel(void* handle) : handle_(handle) {}

  /// Of its own arrays.
  [[nodiscard]] int64_t static_shared_bytes() const;
  /// Empty if the driver is too old to tell.
  [[nodiscard]] std::optional<std::vector<size_t>> parameter_sizes() const;
  /// More than 48 KB has to be asked for.
  void allow_shared_bytes(int64_t bytes) const;
  void launch(const Extent& blocks, const Extent& threads, int64_t shared_bytes, void** parameters) const;

 private:
  void* handle_;
};

class Module {
 public:
  struct Symbol {
    Address address = 0;
    size_t bytes = 0;
  };

  explicit Module(const std::string& code);
  Module(const Module&) = delete;
  ~Module();

  [[nodiscard]] Kernel kernel(const std::string& symbol) const;
  /// A __constant__ or __device__ variable.
  [[nodiscard]] std::optional<Symbol> variable(const std::string& name) const;

 private:
  void* handle_ = nullptr;
};

}  // namespace hone::cuda
