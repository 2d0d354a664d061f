#pragma once

#include <clblast.h>

#include <initializer_list>

#include "clblast/dropin/real_clblast.hpp"
#include "hone/hone.hpp"

namespace hone::dropin {

using clblast::StatusCode;

/// What CLBlast returns if an operand's buffer is invalid, its step is, or the buffer is too small.
struct Complaints {
  StatusCode buffer, step, memory;
};
inline constexpr Complaints kA = {StatusCode::kInvalidMatrixA, StatusCode::kInvalidLeadDimA,
                                  StatusCode::kInsufficientMemoryA};
inline constexpr Complaints kB = {StatusCode::kInvalidMatrixB, StatusCode::kInvalidLeadDimB,
                                  StatusCode::kInsufficientMemoryB};
inline constexpr Complaints kC = {StatusCode::kInvalidMatrixC, StatusCode::kInvalidLeadDimC,
                                  StatusCode::kInsufficientMemoryC};
inline constexpr Complaints kX = {StatusCode::kInvalidVectorX, StatusCode::kInvalidIncrementX,
                                  StatusCode::kInsufficientMemoryX};
inline constexpr Complaints kY = {StatusCode::kInvalidVectorY, StatusCode::kInvalidIncrementY,
                                  StatusCode::kInsufficientMemoryY};

/// A matrix's rows and columns, before any transposition that the routine applies.
struct Shape {
  size_t rows, columns;

  [[nodiscard]] Shape stored(clblast::Transpose op) const {
    return op == clblast::Transpose::kNo ? *this : Shape{columns, rows};
  }
};

/// Prints the reason of a failure that CLBlast has no code for.
StatusCode translated(Status status);

/// Checks a call as CLBlast does, which refuses more than BLAS and has a code for each fault. The first fault counts.
class Checks {
 public:
  Checks(size_t element_bytes, std::initializer_list<size_t> sizes,
         clblast::Layout layout = clblast::Layout::kColMajor);

  Checks& matrix(const Complaints& complaints, Shape shape, const MatrixView& view, size_t batch = 1);
  /// A matrix whose leading dimension may be anything.
  Checks& factor(const Complaints& complaints, Shape shape, const MatrixView& view);
  Checks& vector(const Complaints& complaints, size_t length, const VectorView& view);
  Checks& packed(size_t order, const ArrayView& view);
  Checks& result(const ResultView& view, size_t element_bytes, size_t count = 1);

  /// Makes the call if no check has failed.
  template <typename Call>
  [[nodiscard]] StatusCode then(const cl_command_queue* queue, const Call& call) const {
    if (status_ != StatusCode::kSuccess) return status_;
    if (queue == nullptr || *queue == nullptr) return StatusCode::kInvalidCommandQueue;
    give_clblast_parameters(*queue);
    return translated(call());
  }

 private:
  Checks& span(const Complaints& complaints, bool step_is_valid, cl_mem buffer, double bytes);

  double element_bytes_;
  bool row_major_;
  StatusCode status_ = StatusCode::kSuccess;
};

}  // namespace hone::dropin
