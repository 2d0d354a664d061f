// Routines on symmetric and Hermitian matrices, as one GEMM on a full copy in the workspace.
#include "blas/routines.hpp"

namespace hone::blas {

using kernels::steps::Steps;

void symm(Call& call, bool row_major, bool left, Symmetry symmetry, Shape shape, Scalars scalars, const Matrix& a,
          const Matrix& b, const Matrix& c) {
  using enum Transposition;
  shape = shape.transposed_if(row_major);
  left = left != row_major;
  const int64_t order = left ? shape.rows : shape.columns;
  require_matrix(call, "A", a, {order, order});
  require_matrix(call, "B", b, shape);
  require_matrix(call, "C", c, shape, Operand::Access::write);
  if (shape.empty()) return;

  const Steps steps = call.begin_steps(symmetry.mirror == Mirror::hermitian ? "hemm" : "symm");
  const Matrix full = workspace_matrix(call, 0, {order, order});
  call.add(steps.expand({order, a.ld, symmetry.lower != row_major, symmetry.mirror}, full.ld), {}, locations(a, full));
  multiply(call, {none, none, shape.rows, shape.columns, order}, scalars, left ? full : b, left ? b : full, c);
}

void rank_update(Call& call, bool row_major, Symmetry symmetry, Transposition trans, Shape factor, Scalars scalars,
                 const Matrix& a, const std::optional<Matrix>& b, const Matrix& c) {
  using enum Transposition;
  const bool hermitian = symmetry.mirror == Mirror::hermitian;
  const Transposition mirroring = hermitian ? conjugate : plain;
  if (is_complex(call.precision()) && trans != none && trans != mirroring)
    refuse("trans must be HONE_NO_TRANSPOSE or ", hermitian ? "HONE_CONJUGATE_TRANSPOSE" : "HONE_TRANSPOSE");
  const bool transposed = (trans != none) != row_major;
  const bool lower = symmetry.lower != row_major;
  if (row_major && hermitian) scalars.alpha = std::conj(scalars.alpha);
  const int64_t n = factor.rows;
  require_matrix(call, "A", a, factor.transposed_if(transposed));
  if (b) require_matrix(call, "B", *b, factor.transposed_if(transposed));
  require_matrix(call, "C", c, {n, n}, Operand::Access::write);
  if (n == 0 || ((scalars.alpha == 0.0 || factor.columns == 0) && scalars.beta == 1.0)) return;

  constexpr std::array<std::string_view, 4> names = {"syrk", "syr2k", "herk", "her2k"};
  const Steps steps = call.begin_steps(names.at((hermitian ? 2 : 0) + (b ? 1 : 0)));
  Product product{transposed ? mirroring : none, transposed ? none : mirroring, n, n, factor.columns};
  // With two factors, the second product is the mirror image of the first, so all of that is needed.
  if (!b) product.shortcut = lower ? kernels::gemm::kLowerC : kernels::gemm::kUpperC;
  const Matrix full = workspace_matrix(call, 0, {n, n});
  multiply(call, product, {scalars.alpha, 0.0}, a, b.value_or(a), full);
  call.add(steps.merge({n, c.ld, lower, symmetry.mirror}, full.ld, b.has_value()), scalars, locations(full, c));
}

}  // namespace hone::blas
