// What each function of libhone_blas does: pass its call on to the host's BLAS, or offload it.
#pragma once

#include <atomic>

#include "library/host/interface.hpp"

namespace hone::host {

class Route;

/// A function that libhone_blas exports. Its first call fills in the rest.
struct Symbol {
  const char* name;
  /// A call of a smaller volume goes straight to the host.
  std::atomic<uint64_t> least_volume = 0;
  std::atomic<void*> hidden = nullptr;
  std::atomic<Route*> route = nullptr;
};

/// Returned as C and Fortran return a complex number.
template <typename Real>
struct Pair {
  Real real, imaginary;
};

/// False if the call is left to the hidden function. A result that is returned goes to `spare`, and an index is then
/// the interface's own, of 64 bits.
bool offload(Symbol& symbol, uint64_t volume, std::span<const Passed> arguments, Spare& spare) noexcept;

}  // namespace hone::host
