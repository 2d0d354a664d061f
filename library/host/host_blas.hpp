// The BLAS that a program would use without Hone.
#pragma once

#include "kernels/offload/family.hpp"
#include "library/host/interface.hpp"

namespace hone::host {

inline constexpr const char* kSystemBlas = "libblas.so.3";

/// The definition that Hone's hides: in a library that the program has loaded, in any way, or else in the system's
/// BLAS. Null if there is none.
void* hidden_function(const char* name);

/// What a crossover was measured against.
struct HostKind {
  kernels::offload::Blas blas;
  int64_t threads;
  /// Of its library, if that is of no known kind: it may be the reference BLAS, or fifty times as fast.
  int64_t file_bytes = 0;
};

class HostBlas {
 public:
  /// Loads the library if need be.
  HostBlas(Path library, Spelling spelling);

  [[nodiscard]] const Path& library() const { return library_; }
  /// With the threads that it may use at the moment.
  [[nodiscard]] HostKind kind() const;

  /// Whether it has the routine's Fortran function, through which run() makes a column-major call.
  [[nodiscard]] bool can_run(const HostRoutine& routine, Precision precision) const;
  void run(const HostCall& call) const;

 private:
  [[nodiscard]] void* find(const std::string& name) const;

  Path library_;
  Spelling spelling_;
  kernels::offload::Blas kind_ = kernels::offload::kOtherBlas;
  int64_t file_bytes_ = 0;
  int (*count_threads_)() = nullptr;
};

}  // namespace hone::host
