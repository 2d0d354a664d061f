#pragma once

#include "core/device.hpp"
#include "core/schedule.hpp"
#include "kernels/conv/windows.hpp"

/// The small, untuned kernels around which the library builds routines from tuned families.
namespace hone::kernels::steps {

/// What the triangle that is not stored holds.
enum class Mirror : uint8_t { none, symmetric, hermitian };

/// A square matrix of which one triangle is stored.
struct Triangle {
  int64_t order, ld;
  bool lower;
  Mirror mirror = Mirror::none;
  bool unit_diagonal = false;
};

/// The distances between a matrix's neighbouring elements.
struct Strides {
  int64_t down, across;
};

/// A lower-triangular system with `columns` right-hand sides.
struct System {
  int64_t size, columns;
  Strides a, b;
  bool conjugated, unit_diagonal;
};

struct View {
  int64_t rows, columns;
  Strides strides;
};

/// C = alpha op(A) B or alpha B op(A), where op(A) is a triangle with these strides.
struct TriangularProduct {
  int64_t m, n;
  bool left, lower, conjugated;
  Strides a;
  int64_t ldb, ldc;
};

/// The matrices of one operand of a batched GEMM, whose offsets are listed.
struct Listed {
  int64_t rows, columns, ld, batch;
};

class Steps {
 public:
  Steps(const Device& device, Precision precision, int64_t largest_group = INT64_MAX);

  /// Operands: the triangle, and the full matrix at offset 0.
  [[nodiscard]] Launch expand(const Triangle& triangle, int64_t full_ld) const;
  /// Operands: the product at offset 0, and the triangle. With `twice`, the product's mirror image is added too.
  [[nodiscard]] Launch merge(const Triangle& triangle, int64_t product_ld, bool twice) const;

  /// Computes those elements of C again that are not finite, from the triangle alone. Operands: A and B at offset 0,
  /// and C.
  [[nodiscard]] Launch repair(const TriangularProduct& product) const;

  /// To the precision of sums, and back. Operands: the view's first element, and the wide matrix at offset 0.
  [[nodiscard]] Launch widen(const View& view, int64_t wide_ld) const;
  [[nodiscard]] Launch narrow(const View& view, int64_t wide_ld) const;

  /// The largest system with so many right-hand sides that substitute() takes.
  [[nodiscard]] int64_t block(int64_t columns) const;
  /// Operands: the triangle and the right-hand sides, each at its first element.
  [[nodiscard]] Launch substitute(const System& system) const;

  /// Operands: the offsets, the listed matrices at offset 0, and the packed ones.
  [[nodiscard]] Launch gather(const Listed& listed) const;
  /// Operands: the same, and then an alpha and a beta for each matrix.
  [[nodiscard]] Launch scatter(const Listed& listed) const;
  /// Operands: two offsets for each pair of vectors, the alphas, and the buffers of x and y.
  [[nodiscard]] Launch axpy_batch(int64_t n, int64_t batch, int64_t incx, int64_t incy) const;

  /// Operands: the image, and the matrix of its windows.
  [[nodiscard]] Launch im2col(const Windows& windows) const;
  [[nodiscard]] Launch col2im(const Windows& windows) const;

  /// rotg with its four operands, or rotmg with its five. For f32 and f64.
  [[nodiscard]] Launch rotation(bool modified) const;

 private:
  [[nodiscard]] ProgramSource tile_program(Source source) const;

  Precision precision_;
  int64_t group_size_;
  int64_t block_ = 64;
  /// As in sweep.cl; 0 where substitute.cl serves.
  int64_t chunk_ = 0;
  /// Whether chain.cl can run.
  bool chains_ = false;
};

}  // namespace hone::kernels::steps
