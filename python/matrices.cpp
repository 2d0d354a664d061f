#include "python/product.hpp"

namespace hone::python {
namespace {

using namespace nb::literals;

Side side_of(bool right) { return right ? Side::right : Side::left; }

struct Factor {
  MatrixView view;
  Transpose transpose;
};

// BLAS cannot conjugate a matrix without transposing it, so that takes a copy.
Factor factor_of(Call& call, const Array& a, Layout layout, bool adjoint) {
  if (!adjoint) return {a.matrix(layout), a.transpose_in(layout)};
  if (a.lies_in(layout)) return {a.matrix(layout), Transpose::conjugate};
  if (!is_complex(a.type)) return {a.matrix(layout), Transpose::no};
  if (a.rank == 3) refuse_value("the adjoint of a batch needs ", a.name, " in the result's layout");
  return {call.in_layout(a, layout).matrix(layout), Transpose::conjugate};
}

nb::object gemm(Object a_given, Object b_given, bool adjoint_a, bool adjoint_b, Object out, Complex alpha, Complex beta,
                Object queue, Object wait_for) {
  Call call(queue, wait_for);
  const Array a = call.read(a_given, "a"), b = call.read(b_given, "b");
  const ProductShape shape(a, b, adjoint_a, adjoint_b);
  const Array c = shape.result(call, out);
  const Layout layout = c.layout();
  const Number product_factor = call.number(alpha, "alpha"), out_factor = call.beta(beta, out);
  shape.for_each_batch({a, b, c}, [&](const Batch& batch) {
    const Factor left = factor_of(call, batch.a, layout, adjoint_a),
                 right = factor_of(call, batch.b, layout, adjoint_b);
    call.run(HONE_ROUTINE(gemm_strided_batched), layout, left.transpose, right.transpose, shape.m, shape.n, shape.k,
             product_factor, left.view, right.view, out_factor, batch.c.matrix(layout), batch.count);
  });
  return c.object;
}

nb::object omatcopy(Object a_given, bool adjoint, Object out, Complex alpha, Object queue, Object wait_for) {
  Call call(queue, wait_for);
  const Array a = call.read_matrix(a_given, "a");
  const Array b = call.result(out, {adjoint ? a.columns() : a.rows(), adjoint ? a.rows() : a.columns()});
  const Factor source = factor_of(call, a, b.layout(), adjoint);
  const bool turns = source.transpose != Transpose::no;
  call.run(HONE_ROUTINE(omatcopy), b.layout(), source.transpose, turns ? b.columns() : b.rows(),
           turns ? b.rows() : b.columns(), call.number(alpha, "alpha"), source.view, b.matrix(b.layout()));
  return b.object;
}

template <typename Routine>
void define_symmetric_product(nb::module_& m, const char* name, const char* about, Routine routine) {
  const auto function = [=](Object a_given, Object b_given, bool right, bool lower, Object out, Complex alpha,
                            Complex beta, Object queue, Object wait_for) {
    Call call(queue, wait_for);
    const Array a = call.read_square(a_given, "a"), b = call.read_matrix(b_given, "b");
    b.require_shape({right ? b.rows() : a.rows(), right ? a.rows() : b.columns()});
    const Array c = call.result(out, b.shape());
    const Layout layout = c.layout();
    call.run(routine, layout, side_of(right), triangle_of(lower), c.rows(), c.columns(), call.number(alpha, "alpha"),
             call.in_layout(a, layout).matrix(layout), call.in_layout(b, layout).matrix(layout), call.beta(beta, out),
             c.matrix(layout));
    return c.object;
  };
  define(m, name, about, function, "a"_a, "b"_a, kKeywords, "right"_a = false, "lower"_a = false, "out"_a = nb::none(),
         "alpha"_a = 1.0, "beta"_a = 0.0);
}

template <typename Scalar, typename Routine>
void define_rank_update(nb::module_& m, const char* name, const char* about, Routine routine) {
  const auto function = [=](Object a_given, Object c_given, bool lower, Scalar alpha, Scalar beta, Object queue,
                            Object wait_for) {
    Call call(queue, wait_for);
    const Array a = call.read_matrix(a_given, "a"), c = call.result(c_given, {a.rows(), a.rows()});
    const Layout layout = c.layout();
    call.run(routine, layout, triangle_of(lower), Transpose::no, a.rows(), a.columns(), call.number(alpha, "alpha"),
             call.in_layout(a, layout).matrix(layout), call.number(beta, "beta"), c.matrix(layout));
    return c.object;
  };
  define(m, name, about, function, "a"_a, "out"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0, "beta"_a = 0.0);
}

template <typename Beta, typename Routine>
void define_double_rank_update(nb::module_& m, const char* name, const char* about, Routine routine) {
  const auto function = [=](Object a_given, Object b_given, Object c_given, bool lower, Complex alpha, Beta beta,
                            Object queue, Object wait_for) {
    Call call(queue, wait_for);
    const Array a = call.read_matrix(a_given, "a"), b = call.read(b_given, "b"),
                c = call.result(c_given, {a.rows(), a.rows()});
    b.require_shape(a.shape());
    const Layout layout = c.layout();
    call.run(routine, layout, triangle_of(lower), Transpose::no, a.rows(), a.columns(), call.number(alpha, "alpha"),
             call.in_layout(a, layout).matrix(layout), call.in_layout(b, layout).matrix(layout),
             call.number(beta, "beta"), c.matrix(layout));
    return c.object;
  };
  define(m, name, about, function, "a"_a, "b"_a, "out"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0,
         "beta"_a = 0.0);
}

template <typename Routine>
void define_triangular_product(nb::module_& m, const char* name, const char* about, Routine routine) {
  const auto function = [=](Object a_given, Object b_given, bool right, bool lower, bool unit, bool adjoint,
                            Complex alpha, Object queue, Object wait_for) {
    Call call(queue, wait_for);
    const Array a = call.read_square(a_given, "a"), b = call.written(b_given, "b");
    b.require_rank(2, 2);
    b.require_shape({right ? b.rows() : a.rows(), right ? a.rows() : b.columns()});
    const Factor triangle = factor_of(call, a, b.layout(), adjoint);
    // Seen in the other layout, its triangle is the other one.
    const bool is_mirrored = (triangle.transpose != Transpose::no) != adjoint;
    call.run(routine, b.layout(), side_of(right), triangle_of(lower != is_mirrored), triangle.transpose,
             diagonal_of(unit), b.rows(), b.columns(), call.number(alpha, "alpha"), triangle.view,
             b.matrix(b.layout()));
    return b.object;
  };
  define(m, name, about, function, "a"_a, "b"_a, kKeywords, "right"_a = false, "lower"_a = false, "unit"_a = false,
         "adjoint"_a = false, "alpha"_a = 1.0);
}

}  // namespace

void define_matrix_routines(nb::module_& m) {
  define(m, "gemm", "alpha a @ b + beta out, for matrices or batches of them.", gemm, "a"_a, "b"_a, kKeywords,
         "adjoint_a"_a = false, "adjoint_b"_a = false, "out"_a = nb::none(), "alpha"_a = 1.0, "beta"_a = 0.0);
  define(m, "omatcopy", "alpha a, by rows or in the layout of out.", omatcopy, "a"_a, kKeywords, "adjoint"_a = false,
         "out"_a = nb::none(), "alpha"_a = 1.0);
  define_symmetric_product(m, "symm", "gemm for a symmetric a, which may stand on the right.", HONE_ROUTINE(symm));
  define_symmetric_product(m, "hemm", "gemm for a Hermitian a, which may stand on the right.", HONE_ROUTINE(hemm));
  define_rank_update<Complex>(m, "syrk", "One triangle of alpha a @ a.T + beta out.", HONE_ROUTINE(syrk));
  define_rank_update<double>(m, "herk", "One triangle of alpha a @ adjoint(a) + beta out.", HONE_ROUTINE(herk));
  define_double_rank_update<Complex>(m, "syr2k", "One triangle of alpha a @ b.T + its transpose + beta out.",
                                     HONE_ROUTINE(syr2k));
  define_double_rank_update<double>(m, "her2k", "One triangle of alpha a @ adjoint(b) + its adjoint + beta out.",
                                    HONE_ROUTINE(her2k));
  define_triangular_product(m, "trmm", "b = alpha a @ b for a triangular a, which may stand on the right. Returns b.",
                            HONE_ROUTINE(trmm));
  define_triangular_product(m, "trsm", "trmm with the inverse of a.", HONE_ROUTINE(trsm));
}

}  // namespace hone::python
