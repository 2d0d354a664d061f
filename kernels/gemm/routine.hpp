#pragma once

#include "kernels/gemm/epilogue.hpp"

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
  kBias,
  kActivation,
  kTypeA,
  kTypeB,
  kTypeC,
  kMath,
  kStrideBias,
  /// The rest are not fields: only the library's own routines and families set them. This one changes no choice of
  /// kernel.
  kShortcut,
  kGathered,
  /// If not 0, C is folded as epilogue.cl describes, and its images are this far apart.
  kImageStride,
};

/// How an f32 product may be computed.
enum Math : int64_t { kPlain, kSplit, kTf32 };

/// The factor that gather.cl fetches from images. Its leading dimension is then the channels of a group.
enum Gathered : int64_t { kNeither, kGatheredA, kGatheredB };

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
  int64_t element_bytes;
  bool gathered;

  /// Whether every line starts at a multiple of this many elements.
  [[nodiscard]] bool starts_aligned(int64_t run) const {
    return gathered && !along_k ? run == 1 : (ld | stride | offset) % run == 0;
  }
  /// Whether every line can be read in aligned runs of this many elements.
  [[nodiscard]] bool aligned(int64_t run) const { return starts_aligned(run) && line_length % run == 0; }
};

Factor factor_a(const Problem& problem);
Factor factor_b(const Problem& problem);

/// That of kTypeA, kTypeB or kTypeC.
Precision operand_precision(const Problem& problem, Index type);
/// The value of those fields that stands for a precision.
constexpr int64_t type_value(Precision precision) { return 1 + static_cast<int64_t>(precision); }

const Routine& routine();

}  // namespace hone::kernels::gemm
