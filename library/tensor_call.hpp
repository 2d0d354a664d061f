#pragma once

#include "kernels/common/tensor_routine.hpp"
#include "library/descriptions.hpp"

namespace hone::blas {

/// A caller's hone_tensor, checked, with its axes counted from the last. It may be absent.
struct GivenTensor {
  enum class Holds : uint8_t {
    reals,
    integers,
    integer_for_each_row  ///< it gets a first axis of one element
  };

  /// Null and a rank of 0 are absent.
  GivenTensor(const hone_tensor* given, std::string_view argument_name, Holds holds = Holds::reals);

  [[nodiscard]] const kernels::PerAxis& sizes() const { return tensor.sizes; }
  /// Throws if it is absent.
  [[nodiscard]] const GivenTensor& required() const;

  std::string_view name;
  std::optional<ElementType> type;
  kernels::Tensor tensor = {{1, 1, 1, 1}, {}};
  /// Of its lowest element.
  Location location = {};
};

/// Gathers a problem of a TensorRoutine and its operands.
class TensorCall {
 public:
  TensorCall(const Family& family, Precision precision);

  /// The problem's own fields, which have to be set before its operands are placed.
  int64_t& operator[](size_t field) { return problem_[field]; }
  void set_type(size_t field, const GivenTensor& operand);
  /// Operands come in the routine's order. This one is repeated to the sizes that the routine gives it.
  void place(const GivenTensor& operand);
  /// This one must have those sizes.
  void place_exact(const GivenTensor& operand);

  void run(const Scalars& scalars, const hone_queueing* queueing, cl_event* event) const;
  [[nodiscard]] size_t scratch_bytes(cl_command_queue queue) const;

 private:
  static constexpr size_t kMostOperands = 10;

  const Family& family_;
  const kernels::TensorRoutine& routine_;
  Problem problem_;
  std::array<Location, kMostOperands> locations_ = {};
  size_t operands_ = 0;
};

}  // namespace hone::blas
