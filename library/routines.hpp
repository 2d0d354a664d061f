// The routines behind the C API, which hone.h describes. Each turns a row-major call into a
// column-major one, applies BLAS's quick returns, and submits problems of the tuned families.
#pragma once

#include "kernels/axpy/family.hpp"
#include "kernels/dot/family.hpp"
#include "kernels/gemm/routine.hpp"
#include "kernels/ger/family.hpp"
#include "kernels/steps/steps.hpp"
#include "kernels/syr/family.hpp"
#include "library/arguments.hpp"

namespace hone {
class Submission;
}

namespace hone::blas {

namespace steps = kernels::steps;
using steps::Mirror;

// vectors.cpp. A routine with one vector gets it twice.
void update_vector(Call& call, kernels::axpy::Operation operation, int64_t n, Number alpha, const Vector& x,
                   const Vector& y);
void reduce(Call& call, kernels::dot::Operation operation, int64_t n, const Vector& x, const Vector& y,
            const Vector& result);
/// The operations from kRot on. `z` is kRotm's rotation, or kHad's result.
void update_vectors(Call& call, kernels::axpy::Operation operation, int64_t n, Scalars scalars, const Vector& x,
                    const Vector& y, const Vector& z);
/// A number, times one in a buffer and over another.
struct Ratio {
  Number scale;
  std::array<hone_number, 2> terms;
};
Ratio ratio_from(const hone_scalar* given);
void update_vectors(Call& call, kernels::axpy::Operation operation, int64_t n, const Ratio& alpha, const Ratio& beta,
                    const Vector& x, const Vector& y, const Vector& z);
/// rotg for four numbers, and rotmg for five.
void find_rotation(Call& call, std::initializer_list<Vector> numbers);
struct ListedVectors {
  cl_mem buffer;
  std::span<const size_t> offsets;
  ptrdiff_t increment;
};
void axpy_batched(Call& call, int64_t n, std::span<const Scalars> scalars, const ListedVectors& x,
                  const ListedVectors& y);

// matrix_vector.cpp
struct Operator {
  bool transposed, conjugated;

  /// The same operator for the column-major view of a matrix.
  static Operator of(Transposition transposition, bool row_major = false) {
    return {(transposition != Transposition::none) != row_major, transposition == Transposition::conjugate};
  }
};
/// Column-major. `shape` is that of A as it is stored.
void multiply_vector(Call& call, Operator op, Shape shape, Scalars scalars, const Matrix& a, const Vector& x,
                     const Vector& y);
void gemv(Call& call, bool row_major, Transposition transa, Shape shape, Scalars scalars, const Matrix& a,
          const Vector& x, const Vector& y);
void ger(Call& call, bool row_major, kernels::ger::Operation operation, Shape shape, Number alpha, Vector x, Vector y,
         const Matrix& a);
void omatcopy(Call& call, bool row_major, Transposition transa, Shape shape, Number alpha, const Matrix& a,
              const Matrix& b);

// gemm.cpp
const Family& product_family();
struct Product {
  Transposition transa, transb;
  int64_t m, n, k, batch = 1;
  kernels::gemm::Shortcut shortcut = kernels::gemm::kNoShortcut;

  /// A row-major product is the column-major product of the same matrices in the other order.
  [[nodiscard]] Product swapped_if(bool wanted) const {
    return wanted ? Product{transb, transa, n, m, k, batch} : *this;
  }
  [[nodiscard]] Shape stored_a() const { return Shape{m, k}.transposed_if(transa != Transposition::none); }
  [[nodiscard]] Shape stored_b() const { return Shape{k, n}.transposed_if(transb != Transposition::none); }
};
/// Column-major.
void multiply(Call& call, Product product, Scalars scalars, const Matrix& a, const Matrix& b, const Matrix& c);
void gemm(Call& call, bool row_major, const Product& product, Scalars scalars, const Matrix& a, const Matrix& b,
          const Matrix& c);
std::string_view gemm_kernel(Submission& call, bool row_major, const Product& product);

// gemm_batched.cpp
struct ListedMatrices {
  cl_mem buffer;
  std::span<const size_t> offsets;
  int64_t ld;
};
void gemm_batched(Call& call, bool row_major, Product product, std::span<const Scalars> scalars,
                  std::array<ListedMatrices, 3> matrices);

// symmetric.cpp
struct Symmetry {
  Mirror mirror;
  bool lower;
};
void symm(Call& call, bool row_major, bool left, Symmetry symmetry, Shape shape, Scalars scalars, const Matrix& a,
          const Matrix& b, const Matrix& c);
/// syrk and herk, or with `b`, syr2k and her2k. `factor` is n x k.
void rank_update(Call& call, bool row_major, Symmetry symmetry, Transposition trans, Shape factor, Scalars scalars,
                 const Matrix& a, const std::optional<Matrix>& b, const Matrix& c);

// triangular.cpp
struct Triangular {
  Matrix a;
  bool lower;
  Transposition trans;
  bool unit_diagonal;

  [[nodiscard]] kernels::steps::Triangle stored(int64_t order) const {
    return {order, a.ld, lower, Mirror::none, unit_diagonal};
  }
};

void trmm(Call& call, bool row_major, bool left, Triangular t, Shape shape, Number alpha, const Matrix& b);
void trsm(Call& call, bool row_major, bool left, Triangular t, Shape shape, Number alpha, const Matrix& b);
void trsv(Call& call, bool row_major, Triangular t, int64_t n, const Vector& x);

// bands.cpp
struct Stored {
  Matrix a;
  kernels::Storage storage = kernels::kFull;
  /// Of a banded triangle, beside the main one.
  std::optional<int64_t> diagonals = {};

  static Stored banded(const Matrix& a, int64_t diagonals) { return {a, kernels::kBanded, diagonals}; }
  static Stored packed(const Vector& a) { return {{a.buffer, a.offset, 1}, kernels::kPacked}; }
};
struct StoredTriangle {
  Stored a;
  bool lower;
  Transposition trans;
  bool unit_diagonal;
};
/// `diagonals` has those below and those above the main one.
void gbmv(Call& call, bool row_major, Transposition transa, Shape shape, Shape diagonals, Scalars scalars,
          const Matrix& a, const Vector& x, const Vector& y);
void symv(Call& call, bool row_major, Symmetry symmetry, int64_t n, Scalars scalars, const Stored& a, const Vector& x,
          const Vector& y);
void trmv(Call& call, bool row_major, const StoredTriangle& t, int64_t n, const Vector& x);
/// And tpsv.
void tbsv(Call& call, bool row_major, const StoredTriangle& t, int64_t n, const Vector& x);
/// With `y`, syr2.
void syr(Call& call, bool row_major, Symmetry symmetry, int64_t n, Number alpha, const Vector& x,
         const std::optional<Vector>& y, const Stored& a);

// windows.cpp
kernels::Windows windows_from(const hone_windows* given);
/// im2col or col2im.
void move_windows(Call& call, const kernels::Windows& windows, bool to_matrix, const Vector& image,
                  const Vector& matrix);
void convgemm(Call& call, const kernels::Windows& windows, int64_t kernel_count, int64_t batch, const Vector& images,
              const Vector& weights, const Vector& result);

}  // namespace hone::blas
