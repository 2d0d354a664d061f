#pragma once

#include "core/routine.hpp"

namespace hone::kernels::gemm {

/// The fields of a problem: C = alpha op(A) op(B) + beta C, column-major, `batch` times.
enum Index : size_t {
  kTransA,
  kTransB,
  kM,
  kN,
  kK,
  kBatch,
  kLda,
  kLdb,
  kLdc,
  kStrideA,
  kStrideB,
  kStrideC,
  kOffsetA,
  kOffsetB,
  kOffsetC,
  /// Not a field: only the library's own routines set it, and it changes no choice of kernel.
  kShortcut,
};

/// What lets a kernel skip work: only one triangle of C is wanted, or op(A) or op(B) is zero outside one.
/// kEveryStage is the opposite, for verification: the launches before and after the kernel run even if they do not pay.
enum Shortcut : int64_t { kEveryStage = -1, kNoShortcut, kLowerC, kUpperC, kLowerA, kUpperA, kLowerB, kUpperB };

/// The values of kTransA and kTransB.
enum Operation : int64_t { kAsIs, kTransposed, kConjugated };

/// How A or B lies in memory.
struct Factor {
  bool along_k;  ///< whether consecutive elements differ in k
  bool conjugated;
  int64_t line_length;  ///< the stored rows
  int64_t lines;        ///< the stored columns
  int64_t ld, stride, offset;

  /// Whether every line starts at a multiple of this many elements.
  [[nodiscard]] bool starts_aligned(int64_t run) const { return (ld | stride | offset) % run == 0; }
  /// Whether every line can be read in aligned runs of this many elements.
  [[nodiscard]] bool aligned(int64_t run) const { return starts_aligned(run) && line_length % run == 0; }
};

Factor factor_a(const Problem& problem);
Factor factor_b(const Problem& problem);

const Routine& routine();

}  // namespace hone::kernels::gemm
