// The routines that pass over the rows of an array once or a few times.
#pragma once

#include "core/family.hpp"
#include "kernels/common/tensor_routine.hpp"

namespace hone::kernels::rows {

/// The fields that all begin with: the sizes of the four axes, and the types of the operands. The precision is f64 if
/// any operand is, and otherwise that of z.
enum Index : size_t { kOperation, kN, kM, kBatch, kOuter, kTypeX, kTypeY, kTypeZ, kFirstOwn };
/// The result is z.
enum OperandIndex : size_t { kX, kY, kZ };

// Imported results are of version 1, so those of a user's kernel of the same name keep their own files.
inline constexpr int kVersion = 2;

/// z from the elements of x and y in the same place. To gather or scatter, y has a row of the table for each row.
namespace elementwise {
enum OwnIndex : size_t { kActivation = kFirstOwn, kTableRows };
enum Operation : int64_t { kConvert, kAdd, kMultiply, kActivate, kGate, kGather, kScatter };

const TensorRoutine& routine();
const Solver& solver();
inline Family family() { return {"elementwise", kVersion, &routine(), {&solver()}}; }
}  // namespace elementwise

/// Each row of alpha x + y is normalized, and then takes weights and a bias. beta is added to its mean square.
namespace norm {
enum OwnIndex : size_t { kSumType = kFirstOwn, kWeightsType, kBiasType };
enum OwnOperand : size_t { kSum = kZ + 1, kWeights, kBias };
enum Operation : int64_t { kSoftmax, kRms, kLayer };

const TensorRoutine& routine();
const Solver& solver();
inline Family family() { return {"norm", kVersion, &routine(), {&solver()}}; }
}  // namespace norm

/// Rotary position embedding. Pair j of a row turns by alpha y 2^(-2 beta j / rotated), over any divisor j.
/// With slots, matrix i of x becomes matrix slots[i] of z, which has kCapacity of them. With kIsLayer, each
/// matrix comes with queries, which turn like its first row, and with values, which only go to their slot.
namespace rope {
enum OwnIndex : size_t { kRotated = kFirstOwn, kHasDivisors, kSlotsType, kCapacity, kIsLayer, kQueryHeads };
enum OwnOperand : size_t { kValuesOut = kZ + 1, kDivisors, kSlots, kQueries, kQueriesOut, kValues, kValueSlots };
enum Operation : int64_t { kNeighbours, kHalves };

const TensorRoutine& routine();
const Solver& solver();
inline Family family() { return {"rope", kVersion, &routine(), {&solver()}}; }
}  // namespace rope

}  // namespace hone::kernels::rows
