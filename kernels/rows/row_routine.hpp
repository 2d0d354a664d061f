// What the routines and solvers of this folder share.
#pragma once

#include "kernels/rows/families.hpp"

namespace hone::kernels::rows {

class RowRoutine : public TensorRoutine {
 public:
  RowRoutine(std::string_view name, std::string_view operations, std::initializer_list<Field> own_fields,
             std::span<const Role> roles);

  void normalize(Problem& p) const override;
  [[nodiscard]] double flops(const Problem& p) const override { return Tensor{shape_of(p), {}}.count(); }
  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override;
  [[nodiscard]] std::optional<ElementType> type_of(const Problem& p, size_t operand) const override {
    return labelled_type(p, kTypeX + operand);
  }

  static PerAxis shape_of(const Problem& p) { return {p[kN], p[kM], p[kBatch], p[kOuter]}; }

 protected:
  [[nodiscard]] int64_t own_default(const Problem& p, size_t field) const override;
  /// Sets the fields of a ragged problem that depend on its sizes.
  virtual void fit_to_sizes(Problem& /*p*/) const {}
  /// Throws unless y is of an integer type.
  void require_integer_y(const Problem& p) const;
};

/// How work-items lie along the rows of a problem.
struct RowLayout {
  /// Each lane gets about so many vectors, while the group has more lanes to give.
  RowLayout(const Problem& p, int64_t group_size, int64_t vector_length, int64_t vectors);

  int64_t rows, vector, lanes, rows_in_group;

  /// Those of ROW_ARGUMENTS in rows.cl.
  [[nodiscard]] std::vector<Argument> arguments(const Problem& p) const;
};

/// The longest vector of numbers that these operands allow on the device.
int64_t longest_vector(const Device& device, const TensorRoutine& routine, const Problem& p,
                       std::initializer_list<size_t> operands);
/// f64, or f32 for all other types.
inline Precision arithmetic_of(const Problem& p) {
  return p.precision == Precision::f64 ? p.precision : Precision::f32;
}

}  // namespace hone::kernels::rows
