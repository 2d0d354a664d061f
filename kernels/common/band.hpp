// Describes band.cl: symmetric, triangular and banded matrices in any of BLAS's forms of storage.
#pragma once

#include "core/family.hpp"
#include "kernels/common/fields.hpp"
#include "kernels/common/typed_solver.hpp"

namespace hone::kernels {

enum Storage : int64_t { kFull, kBanded, kPacked };

inline constexpr Field kStorageField =
    layout_field("storage", Field::Role::other, "0 for full, 1 for banded, 2 for packed");
inline constexpr Field kHermitianField = layout_field("hermitian", Field::Role::other, "1 if A is Hermitian");
inline constexpr Field kConjugateField = layout_field("conjugate", Field::Role::other, "1 to work on A's conjugate");

/// The stored part of a column-major m x n matrix: its diagonal, and so many diagonals below and above.
/// A triangle is a band that is full on one side.
struct Band {
  int64_t m, n, below, above;
  int64_t storage, ld;
  /// The diagonal of a Hermitian matrix is real, and a unit diagonal is not read.
  bool hermitian = false, conjugated = false, unit = false;

  [[nodiscard]] int64_t least_ld() const;
  [[nodiscard]] int64_t first_row(int64_t column) const { return std::max<int64_t>(0, column - above); }
  [[nodiscard]] int64_t end_row(int64_t column) const { return std::min(m, column + below + 1); }
  [[nodiscard]] int64_t place(int64_t row, int64_t column) const;
  [[nodiscard]] int64_t extent() const;
  [[nodiscard]] double elements() const;
  [[nodiscard]] Operand operand(Precision precision, int64_t offset, Operand::Access access) const;
  /// For the host's references. A is the first operand.
  [[nodiscard]] Number value(const InputReader& input, int64_t row, int64_t column) const;

  /// BAND_ARGUMENTS, with A as the first operand.
  [[nodiscard]] std::vector<Argument> arguments() const;
  [[nodiscard]] Band transposed() const { return {n, m, above, below}; }
};

/// Throws unless these fields are from 0 to `most`.
void require_flags(const Routine& routine, const Problem& problem, std::initializer_list<size_t> fields,
                   int64_t most = 1);

/// The parameters of a kernel on tiles of a band. A work-item takes `rows` x `columns` of it.
struct BandShape {
  int64_t group_size, lanes, rows, columns;

  static constexpr std::array<Named<BandShape>, 4> names() {
    return {{{"GROUP_SIZE", &BandShape::group_size},
             {"LANES", &BandShape::lanes},
             {"ROWS", &BandShape::rows},
             {"COLUMNS", &BandShape::columns}}};
  }

  static std::vector<Choices<BandShape>> choices(const Device& device, const Problem& problem);
  static BandShape usual(const Device& device, Precision precision);
};

/// How such tiles cover a band.
struct BandTiles : BandShape {
  BandTiles(const Device& device, const BandShape& shape, const Band& band);

  /// The grid, which is empty if the configuration is not valid.
  int64_t down = 0, across = 0;

  [[nodiscard]] int64_t height() const { return lanes * rows; }
  [[nodiscard]] int64_t width() const { return group_size / lanes * columns; }
  [[nodiscard]] ProgramSource program(Precision precision, Source source, Settings macros) const;
};

/// For a kernel that has no tiles.
ProgramSource band_program(Precision precision, std::initializer_list<Source> parts, Settings macros);

}  // namespace hone::kernels
