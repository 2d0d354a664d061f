// What the routines on strided arrays share. It also describes tensors.cl.
#pragma once

#include <deque>

#include "core/device.hpp"
#include "core/schedule.hpp"
#include "kernels/common/reference.hpp"
#include "kernels/common/tensor.hpp"

namespace hone::kernels {

/// A field that gives an operand's type, or says that there is no such operand.
constexpr Field tensor_type_field(std::string_view name, std::string_view help) {
  return {.name = name, .kind = Field::Kind::option, .help = help, .labels = "same f16 bf16 f32 i32 i64 none"};
}
inline constexpr int64_t kSameType = 0, kInt32Type = 4, kInt64Type = 5, kAbsent = 6;
std::optional<ElementType> labelled_type(const Problem& problem, size_t field);
/// The inverse. It throws for a type that no label has.
int64_t type_label(Precision precision, std::optional<ElementType> type);

constexpr Field switch_field(std::string_view name, std::string_view help) {
  return {.name = name,
          .kind = Field::Kind::option,
          .help = help,
          .labels = "no yes",
          .synonyms = "0=no false=no 1=yes true=yes"};
}

/// A routine whose operands have up to four axes. After its own fields come one offset, which stands for those of all
/// operands, and the four strides of each operand that has any. An operand that a problem lacks keeps its place.
class TensorRoutine : public Routine {
 public:
  struct Role {
    std::string_view name;
    /// Begins its fields, its macro and its arguments.
    std::string_view letter;
    Operand::Access access = Operand::Access::read;
    /// If not, it is a packed vector. Those come last.
    bool is_strided = true;
  };

  TensorRoutine(std::string_view name, std::span<const Field> own_fields, std::span<const Role> roles);

  [[nodiscard]] std::string_view name() const override { return name_; }
  [[nodiscard]] std::span<const Field> fields() const override { return fields_; }
  [[nodiscard]] std::optional<Precision> precision_for(Precision wanted) const override;
  [[nodiscard]] int64_t default_value(const Problem& problem, size_t field) const final;
  /// Checks the layouts, so a routine calls it after checking its own fields.
  void normalize(Problem& problem) const override;
  [[nodiscard]] std::vector<Operand> operands(const Problem& problem) const override;
  [[nodiscard]] double bytes(const Problem& problem) const override;
  [[nodiscard]] std::string brief(const Problem& problem) const override;

  [[nodiscard]] virtual PerAxis sizes_of(const Problem& problem, size_t operand) const = 0;
  /// Empty if the problem lacks it.
  [[nodiscard]] virtual std::optional<ElementType> type_of(const Problem& problem, size_t operand) const = 0;
  [[nodiscard]] Tensor tensor(const Problem& problem, size_t operand) const;
  [[nodiscard]] size_t offset_field() const { return own_fields_; }
  void set_strides(Problem& problem, size_t operand, const PerAxis& strides) const;

  /// Whether these operands have contiguous rows, which begin at multiples of so many elements.
  [[nodiscard]] bool are_aligned(const Problem& problem, std::initializer_list<size_t> which, int64_t multiple) const;
  /// tensors.cl, with the types of all operands, and then the kernel's own sources.
  [[nodiscard]] ProgramSource program(const Problem& problem, Precision precision, Settings macros,
                                      std::initializer_list<Source> own) const;
  /// Adds the TENSOR arguments of all operands.
  [[nodiscard]] std::vector<Argument> with_tensors(const Problem& problem, std::vector<Argument> arguments) const;

 protected:
  [[nodiscard]] virtual int64_t own_default(const Problem& problem, size_t field) const = 0;
  /// Whether a result may take the place of an input that lies like it.
  [[nodiscard]] virtual bool works_in_place(const Problem& /*problem*/) const { return true; }

  /// Those that differ from their defaults, each after a blank.
  [[nodiscard]] std::string set_options(const Problem& problem) const;
  /// For ragged problems: every operand gets this gap after each row and each matrix, and a like offset.
  [[nodiscard]] Problem with_slack(Problem problem, int64_t slack) const;
  /// Throws unless each of these type fields names a real type or none, and spells the precision as `same`.
  void require_real(Problem& problem, std::initializer_list<size_t> types) const;
  void require_present(const Problem& problem, std::initializer_list<size_t> types) const;

 private:
  [[nodiscard]] size_t stride_field(size_t operand) const { return own_fields_ + 1 + 4 * operand; }

  std::string_view name_;
  size_t own_fields_;
  std::span<const Role> roles_;
  /// Fields only refer to their text.
  std::deque<std::string> texts_;
  std::vector<Field> fields_;
};

}  // namespace hone::kernels
