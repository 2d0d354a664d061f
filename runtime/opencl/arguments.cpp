#include "runtime/opencl/arguments.hpp"

#include <algorithm>

namespace hone {

KernelArguments::KernelArguments(const Launch& launch, Precision precision)
    : factor_precision_(sum_precision(precision)) {
  for (size_t first = 0; first < launch.arguments.size();) {
    const auto packed = std::ranges::find(launch.structs, first, &Launch::Struct::first);
    const auto arguments =
        std::span(launch.arguments).subspan(first, packed != launch.structs.end() ? packed->count : 1);
    add_memory(arguments);
    add_numbers(arguments);
    first += arguments.size();
  }
}

// 0 for memory.
size_t KernelArguments::bytes_of(const Argument& argument) const {
  switch (argument.kind) {
    using enum Argument::Kind;
    case scalar: return static_cast<size_t>(argument.value);
    case offset: return sizeof(cl_long);
    case alpha:
    case beta: return element_bytes(factor_precision_);
    default: return 0;
  }
}

void KernelArguments::add_memory(std::span<const Argument> arguments) {
  for (const Argument& argument : arguments) {
    if (bytes_of(argument) == 0) entries_.push_back({argument.kind, static_cast<size_t>(argument.value)});
  }
}

// OpenCL C aligns each type to its size, and a struct to its largest member.
void KernelArguments::add_numbers(std::span<const Argument> arguments) {
  const size_t start = numbers_.size();
  const auto align_to = [&](size_t bytes) {
    numbers_.resize(start + round_up(static_cast<int64_t>(numbers_.size() - start), static_cast<int64_t>(bytes)));
  };
  size_t largest = 0;
  for (const Argument& argument : arguments) {
    const size_t bytes = bytes_of(argument);
    if (bytes == 0) continue;
    align_to(bytes);
    if (argument.kind != Argument::Kind::scalar)
      supplied_.push_back({argument.kind, static_cast<size_t>(argument.value), numbers_.size()});
    std::ranges::copy(std::span(argument.bytes).first(bytes), std::back_inserter(numbers_));
    largest = std::max(largest, bytes);
  }
  if (largest == 0) return;
  const size_t end = numbers_.size();
  align_to(largest);
  entries_.push_back({Argument::Kind::scalar, numbers_.size() - start, start, numbers_.size() - end});
}

void KernelArguments::write_numbers(std::span<const Location> operands, const Scalars& scalars,
                                    std::vector<std::byte>& numbers) const {
  numbers = numbers_;
  for (const Entry& entry : supplied_) {
    std::byte* const place = &numbers[entry.first_byte];
    if (entry.kind == Argument::Kind::offset) {
      std::memcpy(place, &operands[entry.value].offset, sizeof(cl_long));
    } else {
      encode(factor_precision_, entry.kind == Argument::Kind::alpha ? scalars.alpha : scalars.beta, place);
    }
  }
}

}  // namespace hone
