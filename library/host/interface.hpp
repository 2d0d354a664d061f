// How Fortran and CBLAS pass a call's arguments.
#pragma once

#include "library/host/host_call.hpp"

namespace hone::host {

/// What sets the names of one library apart, as in scipy_cblas_dgemm64_ and scipy_dgemm_64_.
struct Spelling {
  std::string_view prefix;
  /// Whether its integers have 64 bits.
  bool is_wide = false;

  [[nodiscard]] std::string fortran_name(std::string_view name) const {
    return formatted("{}{}_{}", prefix, name, is_wide ? "64_" : "");
  }
};

/// What the name of a BLAS function says.
struct Function {
  /// Throws if libhone_blas has no such function.
  explicit Function(std::string_view name);

  const HostRoutine* routine = nullptr;
  Precision precision = Precision::f32;
  Spelling spelling;
  bool is_cblas = false;
};

/// An argument as it came in a register.
struct Passed {
  intptr_t word = 0;
  double real = 0;
};

/// Room for a number that a function returns, or takes by value.
struct alignas(Number) Spare {
  std::array<std::byte, sizeof(Number)> bytes = {};
};

struct Decoded {
  HostCall call;
  /// The place of the first argument that BLAS refuses, from 1; 0 if there is none.
  int32_t invalid_argument = 0;
};

/// The call points to `spare`.
Decoded decoded(const Function& function, std::span<const Passed> arguments, Spare& spare);

/// Makes a column-major call through a Fortran function, with integers of either width.
void call_fortran(void* function, const HostCall& call);

}  // namespace hone::host
