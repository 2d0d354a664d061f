#include <nanobind/stl/optional.h>

#include <tuple>

#include "python/call.hpp"

namespace hone::python {
namespace {

using namespace nb::literals;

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

  Packed(Call& /*call*/, const Array& given, size_t n) : a(given), order(n) { a.require_shape({n * (n + 1) / 2}); }
  [[nodiscard]] auto sizes() const { return std::tuple(order); }
  [[nodiscard]] ArrayView view() const { return a.packed(); }
};

template <typename Storage, typename Routine>
void define_symmetric(nb::module_& m, const char* name, const char* about, Routine routine) {
  const auto function = [=](Object a_given, Object x_given, bool lower, Object out, Complex alpha, Complex beta,
                            Object queue, Object wait_for) {
    Call call(queue, wait_for);
    const Array stored = call.read(a_given, "a"), x = call.read(x_given, "x");
    const Storage a(call, stored, x.size());
    const Array y = call.result(out, x.shape());
    std::apply(
        [&](auto... sizes) {
          call.run(routine, a.layout, triangle_of(lower), sizes..., call.number(alpha, "alpha"), a.view(), x.vector(),
                   call.beta(beta, out), y.vector());
        },
        a.sizes());
    return y.object;
  };
  define(m, name, about, function, "a"_a, "x"_a, kKeywords, "lower"_a = false, "out"_a = nb::none(), "alpha"_a = 1.0,
         "beta"_a = 0.0);
}

template <typename Storage, typename Routine>
void define_triangular(nb::module_& m, const char* name, const char* about, Routine routine) {
  const auto function = [=](Object a_given, Object x_given, bool lower, bool unit, bool adjoint, Object queue,
                            Object wait_for) {
    Call call(queue, wait_for);
    const Array stored = call.read(a_given, "a"), x = call.written(x_given, "x");
    const Storage a(call, stored, x.size());
    std::apply(
        [&](auto... sizes) {
          call.run(routine, a.layout, triangle_of(lower), adjoint_if(adjoint), diagonal_of(unit), sizes..., a.view(),
                   x.vector());
        },
        a.sizes());
    return x.object;
  };
  define(m, name, about, function, "a"_a, "x"_a, kKeywords, "lower"_a = false, "unit"_a = false, "adjoint"_a = false);
}

template <typename Storage, typename Alpha, typename Routine>
void define_update(nb::module_& m, const char* name, const char* about, Routine routine) {
  const auto function = [=](Object x_given, Object a_given, bool lower, Alpha alpha, Object queue, Object wait_for) {
    Call call(queue, wait_for);
    const Array x = call.read(x_given, "x");
    const Storage a(call, call.written(a_given, "a"), x.size());
    call.run(routine, a.layout, triangle_of(lower), x.size(), call.number(alpha, "alpha"), x.vector(), a.view());
    return a.a.object;
  };
  define(m, name, about, function, "x"_a, "a"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0);
}

template <typename Storage, typename Routine>
void define_double_update(nb::module_& m, const char* name, const char* about, Routine routine) {
  const auto function = [=](Object x_given, Object y_given, Object a_given, bool lower, Complex alpha, Object queue,
                            Object wait_for) {
    Call call(queue, wait_for);
    const Array x = call.read(x_given, "x"), y = call.read(y_given, "y");
    y.require_shape(x.shape());
    const Storage a(call, call.written(a_given, "a"), x.size());
    call.run(routine, a.layout, triangle_of(lower), x.size(), call.number(alpha, "alpha"), x.vector(), y.vector(),
             a.view());
    return a.a.object;
  };
  define(m, name, about, function, "x"_a, "y"_a, "a"_a, kKeywords, "lower"_a = false, "alpha"_a = 1.0);
}

template <typename Routine>
void define_outer_product(nb::module_& m, const char* name, const char* about, Routine routine) {
  const auto function = [=](Object x_given, Object y_given, Object a_given, Complex alpha, Object queue,
                            Object wait_for) {
    Call call(queue, wait_for);
    const Array x = call.read(x_given, "x"), y = call.read(y_given, "y"), a = call.written(a_given, "a");
    a.require_shape({x.size(), y.size()});
    call.run(routine, a.layout(), x.size(), y.size(), call.number(alpha, "alpha"), x.vector(), y.vector(),
             a.matrix(a.layout()));
    return a.object;
  };
  define(m, name, about, function, "x"_a, "y"_a, "a"_a, kKeywords, "alpha"_a = 1.0);
}

// With no terms to sum, BLAS leaves y alone, and NumPy's users expect zeros.
bool scaled_without_terms(Call& call, const Array& x, const Array& y, Number beta) {
  if (x.size() > 0) return false;
  const VectorView view = y.vector_in_memory_order();
  call.run(HONE_ROUTINE(gemm), Layout::row_major, Transpose::no, Transpose::no, y.size(), size_t{1}, size_t{0},
           Number{0}, MatrixView(nullptr, 1), MatrixView(nullptr, 1), beta,
           MatrixView(view.buffer, view.increment, view.offset));
  return true;
}

nb::object gemv(Object a_given, Object x_given, bool adjoint, Object out, Complex alpha, Complex beta, Object queue,
                Object wait_for) {
  Call call(queue, wait_for);
  const Array a = call.read_matrix(a_given, "a"), x = call.read(x_given, "x");
  x.require_shape({adjoint ? a.rows() : a.columns()});
  const Array y = call.result(out, {adjoint ? a.columns() : a.rows()});
  if (scaled_without_terms(call, x, y, call.beta(beta, out))) return y.object;
  call.run(HONE_ROUTINE(gemv), a.layout(), adjoint_if(adjoint), a.rows(), a.columns(), call.number(alpha, "alpha"),
           a.matrix(a.layout()), x.vector(), call.beta(beta, out), y.vector());
  return y.object;
}

nb::object gbmv(Object a_given, Object x_given, size_t below, std::optional<size_t> rows, Object out, Complex alpha,
                Complex beta, Object queue, Object wait_for) {
  Call call(queue, wait_for);
  const Array stored = call.read(a_given, "a"), x = call.read(x_given, "x");
  const Banded a(call, stored, x.size());
  if (below >= a.a.rows())
    refuse_value("a has ", counted(a.a.rows(), "diagonal"), ", too few for ", below, " below the main one");
  const Array y = call.result(out, {rows.value_or(x.size())});
  if (scaled_without_terms(call, x, y, call.beta(beta, out))) return y.object;
  call.run(HONE_ROUTINE(gbmv), a.layout, Transpose::no, y.size(), x.size(), below, a.a.rows() - 1 - below,
           call.number(alpha, "alpha"), a.view(), x.vector(), call.beta(beta, out), y.vector());
  return y.object;
}

}  // namespace

void define_matrix_vector_routines(nb::module_& m) {
  define(m, "gemv", "alpha a @ x + beta out.", gemv, "a"_a, "x"_a, kKeywords, "adjoint"_a = false, "out"_a = nb::none(),
         "alpha"_a = 1.0, "beta"_a = 0.0);
  define(m, "gbmv", "gemv for a band with so many diagonals below the main one. It is square unless rows is given.",
         gbmv, "a"_a, "x"_a, "below"_a, kKeywords, "rows"_a = nb::none(), "out"_a = nb::none(), "alpha"_a = 1.0,
         "beta"_a = 0.0);
  define_outer_product(m, "ger", "a += alpha outer(x, y). Returns a.", HONE_ROUTINE(ger));
  define_outer_product(m, "gerc", "a += alpha outer(x, conj(y)). Returns a.", HONE_ROUTINE(gerc));

  define_symmetric<Full>(m, "symv", "gemv for a symmetric matrix.", HONE_ROUTINE(symv));
  define_symmetric<Banded>(m, "sbmv", "gemv for a symmetric band.", HONE_ROUTINE(sbmv));
  define_symmetric<Packed>(m, "spmv", "gemv for a packed symmetric matrix.", HONE_ROUTINE(spmv));
  define_symmetric<Full>(m, "hemv", "gemv for a Hermitian matrix.", HONE_ROUTINE(hemv));
  define_symmetric<Banded>(m, "hbmv", "gemv for a Hermitian band.", HONE_ROUTINE(hbmv));
  define_symmetric<Packed>(m, "hpmv", "gemv for a packed Hermitian matrix.", HONE_ROUTINE(hpmv));

  define_triangular<Full>(m, "trmv", "x = a @ x for a triangular matrix. Returns x.", HONE_ROUTINE(trmv));
  define_triangular<Banded>(m, "tbmv", "trmv for a band.", HONE_ROUTINE(tbmv));
  define_triangular<Packed>(m, "tpmv", "trmv for a packed triangle.", HONE_ROUTINE(tpmv));
  define_triangular<Full>(m, "trsv", "x = inverse(a) @ x for a triangular matrix. Returns x.", HONE_ROUTINE(trsv));
  define_triangular<Banded>(m, "tbsv", "trsv for a band.", HONE_ROUTINE(tbsv));
  define_triangular<Packed>(m, "tpsv", "trsv for a packed triangle.", HONE_ROUTINE(tpsv));

  define_update<Full, Complex>(m, "syr", "Adds alpha outer(x, x) to a triangle of a. Returns a.", HONE_ROUTINE(syr));
  define_update<Packed, Complex>(m, "spr", "syr for a packed triangle.", HONE_ROUTINE(spr));
  define_update<Full, double>(m, "her", "Adds alpha outer(x, conj(x)) to a triangle of a. Returns a.",
                              HONE_ROUTINE(her));
  define_update<Packed, double>(m, "hpr", "her for a packed triangle.", HONE_ROUTINE(hpr));
  define_double_update<Full>(m, "syr2", "Adds alpha outer(x, y) and its transpose to a triangle of a. Returns a.",
                             HONE_ROUTINE(syr2));
  define_double_update<Packed>(m, "spr2", "syr2 for a packed triangle.", HONE_ROUTINE(spr2));
  define_double_update<Full>(m, "her2", "Adds alpha outer(x, conj(y)) and its adjoint to a triangle of a. Returns a.",
                             HONE_ROUTINE(her2));
  define_double_update<Packed>(m, "hpr2", "her2 for a packed triangle.", HONE_ROUTINE(hpr2));
}

}  // namespace hone::python
