// Python's routines on a matrix and vectors.
#pragma once

#include <nanobind/stl/optional.h>

#include <tuple>

#include "library/python/call.hpp"

namespace hone::python::forms {

// The three ways to store a triangle. Each gives the arguments that stand for the sizes and for the matrix.

struct Full {
  Array a;
  Layout layout;

  Full(Call& /*call*/, const Array& given, size_t n) : a(given) {
    a.require_shape({n, n});
    layout = a.layout();
  }
  [[nodiscard]] auto sizes() const { return std::tuple(a.rows()); }
  [[nodiscard]] MatrixView view() const { return a.matrix(layout); }
};

// As in LAPACK and SciPy: a row for each diagonal.
struct Banded {
  Array a;
  Layout layout = Layout::column_major;

  Banded(Call& call, const Array& given, size_t n) : a(given) {
    a.require_rank(2, 2);
    a.require_shape({std::max<size_t>(a.rows(), 1), n});
    a = call.in_layout(a, layout);
  }
  [[nodiscard]] auto sizes() const { return std::tuple(a.columns(), a.rows() - 1); }
  [[nodiscard]] MatrixView view() const { return a.matrix(layout); }
};

// The triangle's columns, one after another.
struct Packed {
  Array a;
  size_t order;
  Layout layout = Layout::column_major;

  Packed(Call& call, const Array& given, size_t n) : a(given), order(n) {
    a.require_shape({n * (n + 1) / 2});
    a = call.is_written(a) ? call.output_that(is_packed_by_rows, a) : call.input_that(is_packed_by_rows, a);
  }
  [[nodiscard]] auto sizes() const { return std::tuple(order); }
  [[nodiscard]] ArrayView view() const { return {a.buffer, a.offset}; }
};

template <typename Routine, typename Storage>
nb::object symmetric(Object a_given, Object x_given, bool lower, Object out, Complex alpha, Complex beta, Object queue,
                     Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array stored = call.read(a_given, "a"), x = call.read(x_given, "x");
  const Storage a(call, stored, x.size());
  const Array y = call.result(out, x.shape());
  std::apply(
      [&](auto... sizes) {
        call.run<Routine>(a.layout, triangle_of(lower), sizes..., call.number(alpha, "alpha"), a.view(), x.vector(),
                          call.beta(beta, out), y.vector());
      },
      a.sizes());
  return call.finish(y);
}

template <typename Routine, typename Storage>
nb::object triangular(Object a_given, Object x_given, bool lower, bool unit, bool adjoint, Object queue,
                      Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array stored = call.read(a_given, "a"), x = call.written(x_given, "x");
  const Storage a(call, stored, x.size());
  std::apply(
      [&](auto... sizes) {
        call.run<Routine>(a.layout, triangle_of(lower), adjoint_if(adjoint), diagonal_of(unit), sizes..., a.view(),
                          x.vector());
      },
      a.sizes());
  return call.finish(x);
}

template <typename Routine, typename Storage>
nb::object rank_1(Object x_given, Object a_given, bool lower, typename Routine::Alpha alpha, Object queue,
                  Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array x = call.read(x_given, "x");
  const Storage a(call, call.written(a_given, "a"), x.size());
  call.run<Routine>(a.layout, triangle_of(lower), x.size(), call.number(alpha, "alpha"), x.vector(), a.view());
  return call.finish(a.a);
}

template <typename Routine, typename Storage>
nb::object rank_2(Object x_given, Object y_given, Object a_given, bool lower, Complex alpha, Object queue,
                  Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array x = call.read(x_given, "x"), y = call.read(y_given, "y");
  y.require_shape(x.shape());
  const Storage a(call, call.written(a_given, "a"), x.size());
  call.run<Routine>(a.layout, triangle_of(lower), x.size(), call.number(alpha, "alpha"), x.vector(), y.vector(),
                    a.view());
  return call.finish(a.a);
}

template <typename Routine>
nb::object outer_product(Object x_given, Object y_given, Object a_given, Complex alpha, Object queue, Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array x = call.read(x_given, "x"), y = call.read(y_given, "y"), a = call.written(a_given, "a");
  a.require_shape({x.size(), y.size()});
  call.run<Routine>(a.layout(), x.size(), y.size(), call.number(alpha, "alpha"), x.vector(), y.vector(),
                    a.matrix(a.layout()));
  return call.finish(a);
}

// With no terms to sum, BLAS leaves y alone, and NumPy's users expect zeros.
inline bool scaled_without_terms(Call& call, const Array& x, const Array& y, Number beta) {
  if (x.size() > 0) return false;
  const VectorView view = y.vector_in_memory_order();
  call.run<routines::Gemm>(Layout::row_major, Transpose::no, Transpose::no, y.size(), size_t{1}, size_t{0}, Number{0},
                           MatrixView(nullptr, 1), MatrixView(nullptr, 1), beta,
                           MatrixView(view.buffer, view.increment, view.offset));
  return true;
}

template <typename Routine>
nb::object gemv(Object a_given, Object x_given, bool adjoint, Object out, Complex alpha, Complex beta, Object queue,
                Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array a = call.read_matrix(a_given, "a"), x = call.read(x_given, "x");
  x.require_shape({adjoint ? a.rows() : a.columns()});
  const Array y = call.result(out, {adjoint ? a.columns() : a.rows()});
  if (scaled_without_terms(call, x, y, call.beta(beta, out))) return call.finish(y);
  call.run<Routine>(a.layout(), adjoint_if(adjoint), a.rows(), a.columns(), call.number(alpha, "alpha"),
                    a.matrix(a.layout()), x.vector(), call.beta(beta, out), y.vector());
  return call.finish(y);
}

template <typename Routine>
nb::object gbmv(Object a_given, Object x_given, size_t below, std::optional<size_t> rows, Object out, Complex alpha,
                Complex beta, Object queue, Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array stored = call.read(a_given, "a"), x = call.read(x_given, "x");
  const Banded a(call, stored, x.size());
  if (below >= a.a.rows())
    refuse_value("a has {}, too few for {} below the main one", counted(a.a.rows(), "diagonal"), below);
  const Array y = call.result(out, {rows.value_or(x.size())});
  if (scaled_without_terms(call, x, y, call.beta(beta, out))) return call.finish(y);
  call.run<Routine>(a.layout, Transpose::no, y.size(), x.size(), below, a.a.rows() - 1 - below,
                    call.number(alpha, "alpha"), a.view(), x.vector(), call.beta(beta, out), y.vector());
  return call.finish(y);
}

}  // namespace hone::python::forms
