// Routines on symmetric and Hermitian matrices, as one GEMM on a full copy in the workspace.
#include "library/routines.hpp"

namespace hone::blas {

using steps::Triangle;

namespace {

// Two factors as one with twice the depth.
Matrix joined(Call& call, size_t workspace, Shape stored, bool transposed, const Matrix& first, const Matrix& second) {
  const Shape place = transposed ? Shape{stored.rows, 0} : Shape{0, stored.columns};
  const Matrix both = workspace_matrix(call, workspace, {stored.rows + place.rows, stored.columns + place.columns});
  omatcopy(call, false, Transposition::none, stored, 1.0, first, both);
  omatcopy(call, false, Transposition::none, stored, 1.0, second, both.from(place.rows, place.columns));
  return both;
}

// In 16 bits, a part of the sum may overflow or cancel, so one product has to hold all of it.
void update_in_one_sum(Call& call, Product product, Scalars scalars, const Matrix& a, const std::optional<Matrix>& b,
                       const Matrix& c, const Triangle& triangle) {
  const Matrix full = workspace_matrix(call, 0, {product.n, product.n});
  if (scalars.beta != 0.0) call.add_step(steps::expand(triangle, full.ld), {}, locations(c, full));
  product.shortcut = triangle.lower ? kernels::gemm::kLowerC : kernels::gemm::kUpperC;
  if (b && product.k > 0) {
    const bool transposed = product.transa != Transposition::none;
    const Matrix left = joined(call, 1, product.stored_a(), transposed, a, *b);
    const Matrix right = joined(call, 2, product.stored_a(), transposed, *b, a);
    product.k *= 2;
    multiply(call, product, scalars, left, right, full);
  } else {
    multiply(call, product, scalars, a, a, full);
  }
  call.add_step(steps::merge(triangle, full.ld, false), {1.0, 0.0}, locations(full, c));
}

}  // namespace

void symm(Call& call, bool row_major, bool left, Symmetry symmetry, Shape shape, Scalars scalars, const Matrix& a,
          const Matrix& b, const Matrix& c) {
  using enum Transposition;
  shape = shape.transposed_if(row_major);
  left = left != row_major;
  const int64_t order = left ? shape.rows : shape.columns;
  const Triangle triangle{order, a.ld, symmetry.lower != row_major, symmetry.mirror};
  call.require(std::array{bound(call, "A", a, triangle), bound(call, "B", b, shape),
                          bound(call, "C", c, shape, Operand::Access::write)});
  if (shape.empty()) return;

  call.begin_steps(symmetry.mirror == Mirror::hermitian ? "hemm" : "symm");
  const Matrix full = workspace_matrix(call, 0, {order, order});
  call.add_step(steps::expand(triangle, full.ld), {}, locations(a, full));
  multiply(call, {none, none, shape.rows, shape.columns, order}, scalars, left ? full : b, left ? b : full, c);
}

void rank_update(Call& call, bool row_major, Symmetry symmetry, Transposition trans, Shape factor, Scalars scalars,
                 const Matrix& a, const std::optional<Matrix>& b, const Matrix& c) {
  using enum Transposition;
  const bool hermitian = symmetry.mirror == Mirror::hermitian;
  const Transposition mirroring = hermitian ? conjugate : plain;
  if (is_complex(call.precision()) && trans != none && trans != mirroring)
    refuse("trans must be HONE_NO_TRANSPOSE or {}", hermitian ? "HONE_CONJUGATE_TRANSPOSE" : "HONE_TRANSPOSE");
  const bool transposed = (trans != none) != row_major;
  const bool lower = symmetry.lower != row_major;
  if (row_major && hermitian) scalars.alpha = std::conj(scalars.alpha);
  const int64_t n = factor.rows;
  const Triangle triangle{n, c.ld, lower, symmetry.mirror};
  const Shape stored = factor.transposed_if(transposed);
  call.require(std::array{bound(call, "A", a, stored), bound(call, b ? "B" : "A", b.value_or(a), stored),
                          bound(call, "C", c, triangle, Operand::Access::write)});
  if (n == 0 || ((scalars.alpha == 0.0 || factor.columns == 0) && scalars.beta == 1.0)) return;

  constexpr std::array<std::string_view, 4> names = {"syrk", "syr2k", "herk", "her2k"};
  call.begin_steps(names.at((hermitian ? 2 : 0) + (b ? 1 : 0)));
  Product product{transposed ? mirroring : none, transposed ? none : mirroring, n, n, factor.columns};
  if (sum_precision(call.precision()) != call.precision())
    return update_in_one_sum(call, product, scalars, a, b, c, triangle);
  // With two factors, the second product is the mirror image of the first, so all of that is needed.
  if (!b) product.shortcut = lower ? kernels::gemm::kLowerC : kernels::gemm::kUpperC;
  const Matrix full = workspace_matrix(call, 0, {n, n});
  multiply(call, product, {scalars.alpha, 0.0}, a, b.value_or(a), full);
  call.add_step(steps::merge(triangle, full.ld, b.has_value()), scalars, locations(full, c));
}

}  // namespace hone::blas
