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
  /// A label of quantized::kFormatLabels. The offset of a quantized factor counts pairs of bytes.
  kFormatA,
  kFormatB,
  /// If not 0, the batch consists of inner batches of this size, which are the outer strides apart.
  kInnerBatch,
  kOuterStrideA,
  kOuterStrideB,
  kOuterStrideC,
  /// Whether each column of B is first divided by its root mean square, and multiplied by the fifth operand.
  kNorm,
  /// Not a field: only the library's own routines and the checks set it. It changes no choice of kernel.
  kShortcut,
  /// Nor is this: the bits of the float that kNorm adds to the mean square.
  kEpsilon,
};

/// How an f32 product may be computed. With kHalf, its f32 factor may be rounded to the precision of the other.
enum Math : int64_t { kPlain, kSplit, kTf32, kHalf };

/// What lets a kernel skip work: only one triangle of C is wanted, or op(A) or op(B) is zero outside one.
/// The first two are the opposite, for verification. With kTwoGroups, groups that stay take many tiles even of a small
/// product. With kEveryStage, the launches before and after the kernel run even if they do not pay.
enum Shortcut : int64_t {
  kTwoGroups = -2,
  kEveryStage,
  kNoShortcut,
  kLowerC,
  kUpperC,
  kLowerA,
  kUpperA,
  kLowerB,
  kUpperB
};

inline constexpr int64_t kMostNormedColumns = 8;

/// The values of kTransA and kTransB.
enum Operation : int64_t { kAsIs, kTransposed, kConjugated };

/// That of kTypeA, kTypeB or kTypeC.
Precision operand_precision(const Problem& problem, Index type);
/// What kHalf rounds to.
Precision rounded_precision(const Problem& problem);
/// The value of those fields that stands for a precision.
constexpr int64_t type_value(Precision precision) { return 1 + static_cast<int64_t>(precision); }

/// Whether its matrices have one type and lie as BLAS has them.
bool has_blas_operands(const Problem& problem);

const Routine& routine();

}  // namespace hone::kernels::gemm
