// The caller's arguments, checked and in the types that the routines work with.
#pragma once

#include "kernels/common/reference.hpp"
#include "library/call.hpp"

namespace hone::blas {

template <typename... Values>
[[noreturn]] void refuse(fmt::format_string<const Values&...> pattern, const Values&... values) {
  throw StatusError(HONE_INVALID_ARGUMENT, formatted(pattern, values...));
}

/// An offset or stride from the caller. One that would overflow later is refused here.
inline int64_t checked(size_t value, std::string_view name) {
  if (value > size_t{1} << 56U) refuse("{} is {}, which is too large", name, value);
  return static_cast<int64_t>(value);
}

inline int64_t checked_size(size_t value, std::string_view name) {
  if (value > Routine::kMaxSize) refuse("{} is {}, outside the range from 0 to {}", name, value, Routine::kMaxSize);
  return static_cast<int64_t>(value);
}

/// The place of a C enumerator among the `count` that begin at `first`.
inline int64_t enumerator(int value, int first, int count, std::string_view type) {
  if (value < first || value >= first + count) refuse("{} is not a {}", value, type);
  return value - first;
}

enum class Transposition : uint8_t { none, plain, conjugate };

inline Transposition transposition(hone_transpose value) {
  return static_cast<Transposition>(enumerator(value, HONE_NO_TRANSPOSE, 3, "hone_transpose"));
}
inline bool is_row_major(hone_layout value) { return enumerator(value, HONE_ROW_MAJOR, 2, "hone_layout") == 0; }
inline bool is_lower(hone_triangle value) { return enumerator(value, HONE_UPPER, 2, "hone_triangle") == 1; }
inline bool is_unit(hone_diagonal value) { return enumerator(value, HONE_NON_UNIT, 2, "hone_diagonal") == 1; }
inline bool is_left(hone_side value) { return enumerator(value, HONE_LEFT, 2, "hone_side") == 0; }

/// A column-major matrix, or the first of a batch.
struct Matrix {
  cl_mem buffer;
  int64_t offset, ld, stride = 0;

  [[nodiscard]] Matrix from(int64_t row, int64_t column) const { return {buffer, offset + column * ld + row, ld}; }
};

struct Vector {
  cl_mem buffer;
  int64_t offset, increment = 1;
};

struct Shape {
  int64_t rows, columns;

  [[nodiscard]] Shape transposed_if(bool wanted) const { return wanted ? Shape{columns, rows} : *this; }
  [[nodiscard]] bool empty() const { return rows == 0 || columns == 0; }
};

inline Matrix matrix(cl_mem buffer, size_t offset, size_t ld, size_t stride = 0) {
  return {buffer, checked(offset, "an offset"), checked_size(ld, "a leading dimension"), checked(stride, "a stride")};
}

inline Vector vector(cl_mem buffer, size_t offset, ptrdiff_t increment = 1) {
  if (increment < -Routine::kMaxSize || increment > Routine::kMaxSize)
    refuse("an increment is {}, which is too large", increment);
  return {buffer, checked(offset, "an offset"), increment};
}

/// For Call::require. Throws unless the leading dimension suits the shape.
inline BoundOperand bound(const Call& call, std::string_view name, const Matrix& a, Shape shape,
                          Operand::Access access = Operand::Access::read) {
  if (const int64_t least = std::max<int64_t>(1, shape.rows); a.ld < least)
    refuse("the leading dimension of {} is {}, and must be at least {}", name, a.ld, least);
  const Footprint footprint{shape.rows, shape.columns, a.ld};
  return {
      {name, type_of(call.precision()), access, a.offset, checked(footprint.extent(), "a matrix's span"), footprint},
      a.buffer};
}

inline BoundOperand bound(const Call& call, std::string_view name, const Vector& x, int64_t length,
                          Operand::Access access) {
  const Footprint footprint = Footprint::vector(length, x.increment);
  return {
      {name, type_of(call.precision()), access, x.offset, checked(footprint.extent(), "a vector's span"), footprint},
      x.buffer};
}

/// The same for a square matrix of which only a triangle is used.
inline BoundOperand bound(const Call& call, std::string_view name, const Matrix& a,
                          const kernels::steps::Triangle& triangle, Operand::Access access = Operand::Access::read) {
  BoundOperand square = bound(call, name, a, Shape{triangle.order, triangle.order}, access);
  square.operand.footprint = Footprint::triangle(triangle.order, a.ld, triangle.lower, triangle.unit_diagonal);
  return square;
}

/// The part of a buffer in which listed operands lie.
struct Spread {
  Location lowest;
  int64_t extent;
};

/// For offsets that Call::require has accepted, of operands that each span `extent`.
inline Spread spread_of(cl_mem buffer, std::span<const size_t> offsets, int64_t extent) {
  const auto [least, most] = std::ranges::minmax(offsets);
  return {{buffer, static_cast<int64_t>(least)}, static_cast<int64_t>(most - least) + extent};
}

/// A matrix in one of the queue's workspaces, whose columns are aligned for every kernel.
inline Matrix workspace_matrix(Call& call, size_t which, Shape shape) {
  const int64_t ld = round_up(shape.rows, kOffsetPeriod);
  return {call.workspace(which, ld * shape.columns), 0, ld};
}

template <typename... Operands>
std::array<Location, sizeof...(Operands)> locations(const Operands&... operands) {
  return {Location{operands.buffer, operands.offset}...};
}

/// What a problem holds of an operand's offset.
template <typename Placed>
int64_t phase(const Placed& operand) {
  return operand.offset % kOffsetPeriod;
}

/// Runs a row-major call as the column-major one on the transposes. Messages speak of the latter.
template <typename Action>
void explaining_layout(bool row_major, const Action& action) {
  try {
    action();
  } catch (const StatusError& failure) {
    if (!row_major || failure.status() == HONE_UNSUPPORTED_PRECISION) throw;
    throw StatusError(failure.status(),
                      formatted("{} (in a row-major call, m and n, and the two factors, trade names)", failure.what()));
  }
}

}  // namespace hone::blas
