#include "python/call.hpp"

namespace hone::python {
namespace {

using namespace nb::literals;

template <typename Routine>
auto inner_product(Routine routine) {
  return [=](Object x_given, Object y_given, Object queue, Object wait_for) {
    Call call(queue, wait_for);
    const Array x = call.read(x_given, "x"), y = call.read(y_given, "y");
    y.require_shape(x.shape());
    const auto result = call.new_number(call.dtype());
    call.run(routine, x.size(), x.vector(), y.vector(), result.second);
    return result.first;
  };
}

template <typename Routine>
auto real_total(Routine routine) {
  return [=](Object x_given, Object queue, Object wait_for) {
    Call call(queue, wait_for);
    const Array x = call.read(x_given, "x");
    const auto result =
        call.new_number(is_complex(x.type) ? Object(imports().dtypes.at(real_type(x.type))) : call.dtype());
    call.run(routine, x.size(), x.vector_in_memory_order(), result.second);
    return result.first;
  };
}

template <typename Routine>
auto index_search(Routine routine) {
  return [=](Object x_given, Object queue, Object wait_for) {
    Call call(queue, wait_for);
    const Array x = call.rising(call.read(x_given, "x"));
    if (x.size() == 0) refuse_value("x is empty");
    const auto result = call.new_number(imports().dtype_of("uint32"));
    call.run(routine, x.size(), x.vector(), result.second);
    return result.first;
  };
}

nb::object axpy(Object x_given, Object y_given, Complex alpha, Object queue, Object wait_for) {
  Call call(queue, wait_for);
  const Array x = call.read(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  call.run(HONE_ROUTINE(axpy), x.size(), call.number(alpha, "alpha"), x.vector(), y.vector());
  return y.object;
}

nb::object scal(Complex alpha, Object x_given, Object queue, Object wait_for) {
  Call call(queue, wait_for);
  const Array x = call.written(x_given, "x");
  call.run(HONE_ROUTINE(scal), x.size(), call.number(alpha, "alpha"), x.vector_in_memory_order());
  return x.object;
}

nb::object copy(Object x_given, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for);
  const Array x = call.read_vector(x_given, "x"), y = call.result(out, x.shape());
  call.run(HONE_ROUTINE(copy), x.size(), x.vector(), y.vector());
  return y.object;
}

void swap_vectors(Object x_given, Object y_given, Object queue, Object wait_for) {
  Call call(queue, wait_for);
  const Array x = call.written(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  call.run(HONE_ROUTINE(swap), x.size(), x.vector(), y.vector());
}

void rot(Object x_given, Object y_given, double cosine, double sine, Object queue, Object wait_for) {
  Call call(queue, wait_for);
  const Array x = call.written(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  call.run(HONE_ROUTINE(rot), x.size(), x.vector(), y.vector(), Number{cosine}, Number{sine});
}

nb::object had(Object x_given, Object y_given, Object out, Complex alpha, Complex beta, Object queue, Object wait_for) {
  Call call(queue, wait_for);
  const Array x = call.read_vector(x_given, "x"), y = call.read(y_given, "y"), z = call.result(out, x.shape());
  y.require_shape(x.shape());
  call.run(HONE_ROUTINE(had), x.size(), call.number(alpha, "alpha"), x.vector(), y.vector(), call.beta(beta, out),
           z.vector());
  return z.object;
}

}  // namespace

void define_vector_routines(nb::module_& m) {
  define(m, "axpy", "y += alpha x. Returns y.", axpy, "x"_a, "y"_a, kKeywords, "alpha"_a = 1.0);
  define(m, "scal", "x *= alpha. Returns x.", scal, "alpha"_a, "x"_a, kKeywords);
  define(m, "copy", "A copy of the vector x.", copy, "x"_a, kKeywords, "out"_a = nb::none());
  define(m, "swap", "Exchanges the elements of x and y.", swap_vectors, "x"_a, "y"_a, kKeywords);
  define(m, "rot", "x, y = cosine x + sine y, cosine y - sine x.", rot, "x"_a, "y"_a, "cosine"_a, "sine"_a, kKeywords);
  define(m, "had", "alpha x y + beta out, element by element.", had, "x"_a, "y"_a, kKeywords, "out"_a = nb::none(),
         "alpha"_a = 1.0, "beta"_a = 0.0);
  define(m, "dot", "The sum of x[i] y[i].", inner_product(HONE_ROUTINE(dot)), "x"_a, "y"_a, kKeywords);
  define(m, "dotc", "The sum of conj(x[i]) y[i].", inner_product(HONE_ROUTINE(dotc)), "x"_a, "y"_a, kKeywords);
  define(m, "nrm2", "The Euclidean length of x.", real_total(HONE_ROUTINE(nrm2)), "x"_a, kKeywords);
  define(m, "asum", "The sum of |re| + |im| over x.", real_total(HONE_ROUTINE(asum)), "x"_a, kKeywords);
  define(m, "iamax", "The first index of the largest |re| + |im|.", index_search(HONE_ROUTINE(iamax)), "x"_a,
         kKeywords);
  define(m, "iamin", "The first index of the least |re| + |im|.", index_search(HONE_ROUTINE(iamin)), "x"_a, kKeywords);
}

}  // namespace hone::python
