// A launch's arguments as OpenCL takes them.
#pragma once

#include <span>
#include <vector>

#include "core/problem.hpp"
#include "core/schedule.hpp"
#include "runtime/opencl/opencl.hpp"

namespace hone {

/// Where an operand lies. The offset counts elements.
struct Location {
  cl_mem buffer = nullptr;
  int64_t offset = 0;
};

/// One for each parameter of the kernel, with the numbers laid out as it receives them.
class KernelArguments {
 public:
  /// Memory of the argument's kind, or for a scalar `value` bytes of the numbers.
  struct Entry {
    Argument::Kind kind;
    size_t value;
    size_t first_byte = 0;
    /// The bytes at the end of a struct that no member has.
    size_t padding = 0;
  };

  KernelArguments(const Launch& launch, Precision precision);

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  /// With those that the call supplies.
  void write_numbers(std::span<const Location> operands, const Scalars& scalars, std::vector<std::byte>& numbers) const;

 private:
  void add_memory(std::span<const Argument> arguments);
  void add_numbers(std::span<const Argument> arguments);
  [[nodiscard]] size_t bytes_of(const Argument& argument) const;

  Precision factor_precision_;
  std::vector<Entry> entries_;
  std::vector<std::byte> numbers_;
  /// The offsets and factors among them.
  std::vector<Entry> supplied_;
};

}  // namespace hone
