// The matrix-vector routines on symmetric, triangular and banded matrices, in any storage.
#include "kernels/band/family.hpp"
#include "kernels/catalogue.hpp"
#include "library/routines.hpp"

namespace hone::blas {
namespace {

// A stored matrix in its column-major view.
struct PlacedBand {
  kernels::Band band;
  Matrix a;

  // Diagonals that lie outside the matrix still take their rows of a band's storage.
  PlacedBand(const Stored& stored, Shape shape, int64_t below, int64_t above)
      : band{shape.rows, shape.columns, below, above, stored.storage, stored.a.ld}, a(stored.a) {
    if (a.ld < band.least_ld())
      refuse("the leading dimension of A is {}, and must be at least {}", a.ld, band.least_ld());
    band.below = std::clamp<int64_t>(shape.rows - 1, 0, below);
    band.above = std::clamp<int64_t>(shape.columns - 1, 0, above);
    if (stored.storage == kernels::kBanded) a.offset += above - band.above;
  }
  PlacedBand(const Stored& stored, int64_t n, bool lower)
      : PlacedBand(stored, {n, n}, lower ? stored.diagonals.value_or(n) : 0, lower ? 0 : stored.diagonals.value_or(n)) {
  }

  void submit(Call& call, kernels::band::Form form, Scalars scalars, const Vector& x, const Vector& y,
              bool in_place = false) const {
    static const Family& family = kernels::catalogue().named("band");
    const Problem problem{
        {},
        {form, band.m, band.n, band.below, band.above, band.storage, band.ld, band.hermitian, band.conjugated,
         band.unit, x.increment, y.increment, phase(a), phase(x), phase(y), in_place}};
    if (form >= kernels::band::kSolve) return call.add(family, problem, scalars, locations(a, y));
    if (scalars.alpha != 0.0 || scalars.beta != 1.0) call.add(family, problem, scalars, locations(a, x, y));
  }
};

PlacedBand placed_triangle(bool row_major, const StoredTriangle& t, int64_t n) {
  PlacedBand placed(t.a, n, t.lower != row_major);
  placed.band.conjugated = t.trans == Transposition::conjugate;
  placed.band.unit = t.unit_diagonal;
  return placed;
}

}  // namespace

void gbmv(Call& call, bool row_major, Transposition transa, Shape shape, Shape diagonals, Scalars scalars,
          const Matrix& a, const Vector& x, const Vector& y) {
  diagonals = diagonals.transposed_if(row_major);
  PlacedBand placed({a, kernels::kBanded}, shape.transposed_if(row_major), diagonals.rows, diagonals.columns);
  const Operator op = Operator::of(transa, row_major);
  placed.band.conjugated = op.conjugated;
  placed.submit(call, op.transposed ? kernels::band::kTransposed : kernels::band::kAsIs, scalars, x, y);
}

void symv(Call& call, bool row_major, Symmetry symmetry, int64_t n, Scalars scalars, const Stored& a, const Vector& x,
          const Vector& y) {
  PlacedBand placed(a, n, symmetry.lower != row_major);
  placed.band.hermitian = symmetry.mirror == Mirror::hermitian;
  // The transpose of a Hermitian matrix is its conjugate.
  placed.band.conjugated = placed.band.hermitian && row_major;
  placed.submit(call, kernels::band::kMirrored, scalars, x, y);
}

void trmv(Call& call, bool row_major, const StoredTriangle& t, int64_t n, const Vector& x) {
  const PlacedBand placed = placed_triangle(row_major, t, n);
  if (x.increment == 0) refuse("incx is 0");
  if (n == 0) return;
  call.begin_steps("trmv");
  placed.submit(call, Operator::of(t.trans, row_major).transposed ? kernels::band::kTransposed : kernels::band::kAsIs,
                {}, x, x, true);
}

void tbsv(Call& call, bool row_major, const StoredTriangle& t, int64_t n, const Vector& x) {
  const bool transposed = Operator::of(t.trans, row_major).transposed;
  placed_triangle(row_major, t, n)
      .submit(call, transposed ? kernels::band::kSolveTransposed : kernels::band::kSolve, {}, x, x);
}

void syr(Call& call, bool row_major, Symmetry symmetry, int64_t n, Number alpha, const Vector& x,
         const std::optional<Vector>& y, const Stored& a) {
  using namespace kernels::syr;
  static const Family& family = kernels::catalogue().named("syr");
  const bool hermitian = symmetry.mirror == Mirror::hermitian;
  const Vector second = y.value_or(x);
  const Problem problem{
      {},
      {y ? kRankTwo : kRankOne, symmetry.lower != row_major ? kLower : kUpper, alpha == 0.0 ? 0 : n, a.storage, a.a.ld,
       hermitian, hermitian && row_major, x.increment, second.increment, phase(a.a), phase(x), phase(second)}};
  const auto operands = locations(a.a, x, second);
  call.add(family, problem, {alpha}, std::span(operands).first(y ? 3 : 2));
}

}  // namespace hone::blas
