// A BLAS call on host memory, as plain data.
#pragma once

#include <vector>

#include "library/arguments.hpp"
#include "library/shapes.hpp"

namespace hone::host {

/// What an argument is, by its name in routines.toml. The operands come last.
enum class Kind : uint8_t {
  layout,
  side,
  triangle,
  diagonal,
  transa,
  transb,
  trans,
  m,
  n,
  k,
  kl,
  ku,
  alpha,
  beta,
  real_alpha,
  real_beta,
  windows,
  vector,
  matrix,
  array,
  number,
  result,
  total,
  index
};
enum class Use : uint8_t { read, update, set };

struct BlasParameter {
  Kind kind;
  Use use = Use::read;

  [[nodiscard]] bool is_operand() const { return kind >= Kind::vector; }
  /// Of an operand's elements, in a call of this precision.
  [[nodiscard]] ElementType type_in(Precision precision) const {
    return kind == Kind::index ? ElementType::u32
                               : type_of(kind == Kind::total ? real_precision(precision) : precision);
  }
};

/// Where an operand lies on the device.
struct Place {
  Location location;
  /// Its leading dimension or increment.
  int64_t step = 1;

  [[nodiscard]] blas::Matrix matrix() const { return {location.buffer, location.offset, step}; }
  [[nodiscard]] blas::Vector vector() const { return {location.buffer, location.offset, step}; }
};

inline constexpr size_t kMaxOperands = 5;
using Places = std::array<Place, kMaxOperands>;
using Shapes = std::array<shapes::Shape, kMaxOperands>;
inline constexpr std::array<Precision, 4> kBlasPrecisions = {Precision::f32, Precision::f64, Precision::c32,
                                                             Precision::c64};

struct HostCall;

/// A row of routines.toml.
struct HostRoutine {
  std::string_view name;
  /// Such as "scnrm2", for each of kBlasPrecisions. Empty where it does not exist.
  std::array<std::string_view, 4> blas_names;
  bool has_fortran;
  /// Whether it is the Hermitian or conjugated twin of another.
  bool is_conjugated;
  std::vector<BlasParameter> parameters;
  Shapes (*shapes)(const HostCall& given);
  void (*enqueue)(Call& call, const HostCall& given, const Places& on);

  [[nodiscard]] std::string_view blas_name(Precision precision) const {
    return blas_names.at(static_cast<size_t>(precision) - static_cast<size_t>(Precision::f32));
  }
  [[nodiscard]] bool has(Kind kind) const { return std::ranges::count(parameters, kind, &BlasParameter::kind) > 0; }
  /// At level 3, the place of the result, and so the number of other matrices.
  [[nodiscard]] size_t last_operand() const {
    return std::ranges::count_if(parameters, &BlasParameter::is_operand) - 1;
  }
  /// 1 for vectors, 2 for a matrix and vectors, 3 for products of matrices.
  [[nodiscard]] int level() const;
};

std::span<const HostRoutine> routines();
/// Throws if there is none.
const HostRoutine& routine_named(std::string_view name);

struct HostOperand {
  std::byte* data = nullptr;
  /// Its leading dimension or increment.
  int64_t step = 1;
};

/// The elements of an operand, with a line of memory as a column.
struct Block {
  std::byte* data;
  Footprint footprint;
  int64_t element_bytes;
  BlasParameter parameter;
  bool is_read;

  [[nodiscard]] bool is_written() const { return parameter.use != Use::read; }
  [[nodiscard]] int64_t elements() const { return footprint.rows * footprint.columns; }
  [[nodiscard]] int64_t span_bytes() const { return footprint.extent() * element_bytes; }
  [[nodiscard]] Region region() const { return {footprint, reinterpret_cast<intptr_t>(data), element_bytes}; }
};

struct HostCall {
  const HostRoutine* routine;
  Precision precision;
  hone_layout layout = HONE_COLUMN_MAJOR;
  hone_side side = HONE_LEFT;
  hone_triangle triangle = HONE_UPPER;
  hone_diagonal diagonal = HONE_NON_UNIT;
  hone_transpose transa = HONE_NO_TRANSPOSE, transb = HONE_NO_TRANSPOSE;
  /// A size that the routine lacks is 1.
  int64_t m = 1, n = 1, k = 1, kl = 1, ku = 1;
  Number alpha = 1, beta = 1;
  hone_windows windows = {};
  std::array<HostOperand, kMaxOperands> operands = {};

  /// One for each operand.
  [[nodiscard]] std::vector<Block> blocks() const;
  /// Of A, in a routine that has a side.
  [[nodiscard]] int64_t order() const { return side == HONE_LEFT ? m : n; }
  /// For level 3.
  [[nodiscard]] double multiplications() const;
  /// To the device and back.
  [[nodiscard]] double moved_bytes() const;
  /// Whether BLAS gives it a meaning of its own, or none: an empty size, an alpha or an increment of 0, or an output
  /// that overlaps another operand.
  [[nodiscard]] bool is_degenerate() const;
};

/// The call that stands for all of size `n` when a crossover is measured. It has leading dimensions, but no data.
HostCall square_call(const HostRoutine& routine, Precision precision, int64_t n);

}  // namespace hone::host
