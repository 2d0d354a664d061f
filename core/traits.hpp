#pragma once

#include "core/device.hpp"

namespace hone {

/// What decides which kernels are fast on a device: what its driver says, completed by what its vendor publishes.
struct Traits {
  explicit Traits(const Device& device);

  /// The places where a work-group runs. A driver may report more.
  int64_t compute_units;
  /// The work-items that run in lockstep.
  int64_t simd_width;
  /// The 32-bit registers that one work-item can have.
  int64_t registers;
  /// Whether staging data in local memory pays.
  bool fast_local_memory;
  /// Whether a compute unit has several times what one work-group may take.
  bool ample_local_memory;
};

/// The reals of a sum in this precision that fit one of a CPU's vector registers.
int64_t vector_width(const Device& device, Precision precision);

/// Those traits and the features as words, such as "simd=32 registers=255 local=fast async_copy".
std::string trait_words(const Device& device);

/// Whether the device has all that the words say, so that what won on a device with those words is plausible on it.
bool has_traits(const Device& device, std::string_view words);

}  // namespace hone
