// Python's routines on several matrices.
#pragma once

#include "library/python/product.hpp"

namespace hone::python::forms {

inline Side side_of(bool right) { return right ? Side::right : Side::left; }

struct Factor {
  MatrixView view;
  Transpose transpose;
};

// BLAS cannot conjugate a matrix without transposing it, so that takes a copy.
inline Factor factor_of(Call& call, const Array& a, Layout layout, bool adjoint) {
  if (!adjoint) return {a.matrix(layout), a.transpose_in(layout)};
  if (a.lies_in(layout)) return {a.matrix(layout), Transpose::conjugate};
  if (!is_complex(a.type)) return {a.matrix(layout), Transpose::no};
  return {call.in_layout(a, layout).matrix(layout), Transpose::conjugate};
}

template <typename Routine>
nb::object product(Object a_given, Object b_given, bool adjoint_a, bool adjoint_b, Object out, Complex alpha,
                   Complex beta, Object queue, Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array a = call.read(a_given, "a"), b = call.read(b_given, "b");
  const ProductShape shape(a, b, adjoint_a, adjoint_b);
  const Array c = shape.result(call, out);
  const Layout layout = c.layout();
  const Number product_factor = call.number(alpha, "alpha"), out_factor = call.beta(beta, out);
  shape.for_each_batch({a, b, c}, 1, [&](const Batch& batch) {
    const Factor left = factor_of(call, batch.a, layout, adjoint_a),
                 right = factor_of(call, batch.b, layout, adjoint_b);
    call.run<Routine>(layout, left.transpose, right.transpose, shape.m, shape.n, shape.k, product_factor, left.view,
                      right.view, out_factor, batch.c.matrix(layout), batch.count);
  });
  return call.finish(c);
}

template <typename Routine>
nb::object omatcopy(Object a_given, bool adjoint, Object out, Complex alpha, Object queue, Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array a = call.read_matrix(a_given, "a");
  const Array b = call.result(out, {adjoint ? a.columns() : a.rows(), adjoint ? a.rows() : a.columns()});
  const Factor source = factor_of(call, a, b.layout(), adjoint);
  const bool turns = source.transpose != Transpose::no;
  call.run<Routine>(b.layout(), source.transpose, turns ? b.columns() : b.rows(), turns ? b.rows() : b.columns(),
                    call.number(alpha, "alpha"), source.view, b.matrix(b.layout()));
  return call.finish(b);
}

template <typename Routine>
nb::object symmetric_product(Object a_given, Object b_given, bool right, bool lower, Object out, Complex alpha,
                             Complex beta, Object queue, Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array a = call.read_square(a_given, "a"), b = call.read_matrix(b_given, "b");
  b.require_shape({right ? b.rows() : a.rows(), right ? a.rows() : b.columns()});
  const Array c = call.result(out, b.shape());
  const Layout layout = c.layout();
  call.run<Routine>(layout, side_of(right), triangle_of(lower), c.rows(), c.columns(), call.number(alpha, "alpha"),
                    call.in_layout(a, layout).matrix(layout), call.in_layout(b, layout).matrix(layout),
                    call.beta(beta, out), c.matrix(layout));
  return call.finish(c);
}

template <typename Routine>
nb::object rank_k(Object a_given, Object c_given, bool lower, typename Routine::Alpha alpha,
                  typename Routine::Beta beta, Object queue, Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array a = call.read_matrix(a_given, "a"), c = call.result(c_given, {a.rows(), a.rows()});
  const Layout layout = c.layout();
  call.run<Routine>(layout, triangle_of(lower), Transpose::no, a.rows(), a.columns(), call.number(alpha, "alpha"),
                    call.in_layout(a, layout).matrix(layout), call.number(beta, "beta"), c.matrix(layout));
  return call.finish(c);
}

template <typename Routine>
nb::object rank_2k(Object a_given, Object b_given, Object c_given, bool lower, Complex alpha,
                   typename Routine::Beta beta, Object queue, Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array a = call.read_matrix(a_given, "a"), b = call.read(b_given, "b"),
              c = call.result(c_given, {a.rows(), a.rows()});
  b.require_shape(a.shape());
  const Layout layout = c.layout();
  call.run<Routine>(layout, triangle_of(lower), Transpose::no, a.rows(), a.columns(), call.number(alpha, "alpha"),
                    call.in_layout(a, layout).matrix(layout), call.in_layout(b, layout).matrix(layout),
                    call.number(beta, "beta"), c.matrix(layout));
  return call.finish(c);
}

template <typename Routine>
nb::object triangular_product(Object a_given, Object b_given, bool right, bool lower, bool unit, bool adjoint,
                              Complex alpha, Object queue, Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array a = call.read_square(a_given, "a"), b = call.written(b_given, "b");
  b.require_rank(2, 2);
  b.require_shape({right ? b.rows() : a.rows(), right ? a.rows() : b.columns()});
  const Factor triangle = factor_of(call, a, b.layout(), adjoint);
  // Seen in the other layout, its triangle is the other one.
  const bool is_mirrored = (triangle.transpose != Transpose::no) != adjoint;
  call.run<Routine>(b.layout(), side_of(right), triangle_of(lower != is_mirrored), triangle.transpose,
                    diagonal_of(unit), b.rows(), b.columns(), call.number(alpha, "alpha"), triangle.view,
                    b.matrix(b.layout()));
  return call.finish(b);
}

}  // namespace hone::python::forms
