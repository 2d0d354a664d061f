#pragma once

#include "core/family.hpp"
#include "kernels/common/tensor_routine.hpp"

/// out = softmax(alpha q k' + mask) v for each head. The precision is that of k and v, and `out` has the type of q.
/// The axes of each are along a head, positions, heads and the batch; the mask's first is along the keys.
namespace hone::kernels::attention {

enum Index : size_t { kHeadSize, kQueries, kKeys, kHeads, kKvHeads, kBatch, kTypeQ, kMaskType, kCausal, kMath };
enum OperandIndex : size_t { kQ, kK, kV, kOut, kMask };
/// With kHalf, f32 queries may be rounded to the type of the keys.
enum Math : int64_t { kPlain, kHalf };

inline constexpr int64_t kLargestHead = 256;
/// The elements of a head that a work-item moves at once.
inline constexpr int64_t kChunk = 8;

/// The queries of all heads that share their keys.
inline int64_t rows_of(const Problem& p) { return p[kQueries] * (p[kHeads] / std::max<int64_t>(p[kKvHeads], 1)); }

const TensorRoutine& routine();
const Solver& tiled_solver();
const Solver& warpgroup_solver();
/// One for each matrix instruction that has 16-bit factors.
std::vector<const Solver*> staged_solvers();

inline Family family() {
  // Imported results are of version 1, so those of a user's kernel of this name keep their own files.
  Family all{"attention", 2, &routine(), staged_solvers()};
  all.solvers.insert(all.solvers.end(), {&warpgroup_solver(), &tiled_solver()});
  for (const Solver* staged : staged_solvers())
    all.precedence.push_back({"warpgroup", staged->name(), Precedence::Among::searches});
  return all;
}

}  // namespace hone::kernels::attention
