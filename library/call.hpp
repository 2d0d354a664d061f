#pragma once

#include <utility>

#include "core/family.hpp"
#include "hone/hone.h"
#include "kernels/gemm/routine.hpp"
#include "kernels/steps/steps.hpp"
#include "runtime/opencl/launcher.hpp"

namespace hone {

/// A failure with the status that the C API returns for it.
class StatusError : public Error {
 public:
  StatusError(hone_status status, std::string_view message) : Error(message), status_(status) {}

  [[nodiscard]] hone_status status() const { return status_; }

 private:
  hone_status status_;
};

/// No kernel's choice depends on more of an offset than its remainder by this.
inline constexpr int64_t kOffsetPeriod = 8;

/// An operand with the caller's buffer that it lies in.
struct BoundOperand {
  Operand operand;
  cl_mem buffer;
};

/// Receives the work of one call of the API. A routine only describes that work, and may be asked to do so again.
class Call {
 public:
  explicit Call(Precision precision) : precision_(precision) {}
  virtual ~Call() = default;

  [[nodiscard]] Precision precision() const { return precision_; }

  /// How f32 products are computed, unless they say otherwise.
  [[nodiscard]] virtual kernels::gemm::Math math() const { return kernels::gemm::kPlain; }

  /// Throws if it lacks the precision.
  [[nodiscard]] virtual const Device& device() const = 0;

  /// Adds a problem. It may leave fields unset, and its precision is ignored. Its offsets need only be right modulo
  /// kOffsetPeriod.
  virtual void add(const Family& family, Problem problem, const Scalars& scalars,
                   std::span<const Location> operands) = 0;
  void add_step(const kernels::steps::Posed& step, const Scalars& scalars, std::span<const Location> operands) {
    add(step.family, step.problem, scalars, operands);
  }

  /// Announces a routine of several problems, which then keep their order on any queue.
  virtual void begin_steps(std::string_view routine) = 0;

  /// Throws unless the caller's buffers hold the operands, and none that is written overlaps another. Notes that the
  /// call uses them.
  virtual void require(std::span<const BoundOperand> operands) = 0;

  /// One of the queue's three buffers for intermediate results, with room for this many elements. They are separate
  /// because each may need all that the device allows in one buffer.
  virtual cl_mem workspace(size_t which, int64_t elements) = 0;
  /// A buffer with these bytes, for this call alone.
  virtual cl_mem upload(std::span<std::byte> bytes) = 0;

 private:
  friend class InSumPrecision;

  Precision precision_;
};

/// While it lives, a call's work is in the precision of its sums: f32 for the 16-bit types.
class InSumPrecision {
 public:
  explicit InSumPrecision(Call& call)
      : call_(call), own_(std::exchange(call.precision_, sum_precision(call.precision_))) {}
  InSumPrecision(const InSumPrecision&) = delete;
  ~InSumPrecision() { call_.precision_ = own_; }

 private:
  Call& call_;
  Precision own_;
};

}  // namespace hone
