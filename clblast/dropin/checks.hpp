#pragma once

#include <clblast.h>

#include <initializer_list>

#include "clblast/dropin/arguments.hpp"
#include "library/shapes.hpp"

namespace hone::dropin {

using clblast::StatusCode;
using namespace shapes;

/// What CLBlast returns if an operand's buffer is invalid, its step is, or the buffer is too small.
struct StatusCodes {
  StatusCode buffer, step, memory;
};
inline constexpr StatusCodes kA = {StatusCode::kInvalidMatrixA, StatusCode::kInvalidLeadDimA,
                                   StatusCode::kInsufficientMemoryA};
inline constexpr StatusCodes kB = {StatusCode::kInvalidMatrixB, StatusCode::kInvalidLeadDimB,
                                   StatusCode::kInsufficientMemoryB};
inline constexpr StatusCodes kC = {StatusCode::kInvalidMatrixC, StatusCode::kInvalidLeadDimC,
                                   StatusCode::kInsufficientMemoryC};
inline constexpr StatusCodes kX = {StatusCode::kInvalidVectorX, StatusCode::kInvalidIncrementX,
                                   StatusCode::kInsufficientMemoryX};
inline constexpr StatusCodes kY = {StatusCode::kInvalidVectorY, StatusCode::kInvalidIncrementY,
                                   StatusCode::kInsufficientMemoryY};
inline constexpr StatusCodes kScalar = {StatusCode::kInvalidVectorScalar, {}, StatusCode::kInsufficientMemoryScalar};

/// Prints the reason of a failure that CLBlast has no code for.
StatusCode translated(Status status);

/// Checks a call as CLBlast does, which refuses more than BLAS and has a code for each fault. The first fault counts.
class Checks {
 public:
  Checks(size_t element_bytes, std::initializer_list<size_t> sizes,
         clblast::Layout layout = clblast::Layout::kColMajor);

  Checks& operand(const StatusCodes& codes, Shape shape, const MatrixView& view, size_t batch = 1);
  /// Only C's leading dimension has to hold a line.
  Checks& operand(const StatusCodes& codes, Shape shape, const MatrixList& list, size_t batch);
  Checks& operand(const StatusCodes& codes, size_t length, const VectorView& view);
  Checks& operand(const StatusCodes& codes, size_t length, const Vectors& vectors);
  Checks& operand(const StatusCodes& codes, double elements, const ArrayView& view);
  Checks& index(const ResultView& view);

  /// Makes the call if no check has failed.
  template <typename Call>
  [[nodiscard]] StatusCode then(const cl_command_queue* queue, const Call& call) const {
    if (status_ != StatusCode::kSuccess) return status_;
    if (queue == nullptr || *queue == nullptr) return StatusCode::kInvalidCommandQueue;
    return translated(call());
  }

 private:
  Checks& span(const StatusCodes& codes, bool step_is_valid, cl_mem buffer, double bytes);
  [[nodiscard]] double bytes_of(Shape shape, const MatrixView& view, size_t batch) const;

  double element_bytes_;
  clblast::Layout layout_;
  StatusCode status_ = StatusCode::kSuccess;
};

}  // namespace hone::dropin
