// Python's routines on vectors. library/routines.toml says which routine has which form.
#pragma once

#include "library/python/call.hpp"

namespace hone::python::forms {

template <typename Routine>
nb::object inner_product(Object x_given, Object y_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x = call.read(x_given, "x"), y = call.read(y_given, "y");
  y.require_shape(x.shape());
  const auto result = call.new_number(call.dtype());
  call.run<Routine>(x.size(), x.vector(), y.vector(), result.second);
  return result.first;
}

template <typename Routine>
nb::object real_total(Object x_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x = call.read(x_given, "x");
  const auto result =
      call.new_number(is_complex(x.type) ? Object(imports().dtypes.at(real_type(x.type))) : call.dtype());
  call.run<Routine>(x.size(), x.vector_in_memory_order(), result.second);
  return result.first;
}

template <typename Routine>
nb::object index_search(Object x_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x =
      call.input_that([](const Array& each) { return each.vector().increment > 0; }, call.read(x_given, "x"));
  if (x.size() == 0) refuse_value("x is empty");
  const auto result = call.new_number(imports().dtype_of("uint32"));
  call.run<Routine>(x.size(), x.vector(), result.second);
  return result.first;
}

// Element-wise routines take arrays of any shape.
inline Array flat(const Array& array) { return array.joined(array.rank).value(); }

template <typename Routine>
nb::object axpy(Object x_given, Object y_given, Complex alpha, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.read(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  call.run<Routine>(x.size(), call.number(alpha, "alpha"), flat(x).vector(), flat(y).vector());
  return call.finish(y);
}

template <typename Routine>
nb::object scal(Complex alpha, Object x_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.written(x_given, "x");
  call.run<Routine>(x.size(), call.number(alpha, "alpha"), flat(x).vector_in_memory_order());
  return call.finish(x);
}

template <typename Routine>
void update_both(Object x_given, Object y_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.written(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  call.run<Routine>(x.size(), flat(x).vector(), flat(y).vector());
  call.finish(x);
}

template <typename Routine>
void rot(Object x_given, Object y_given, double cosine, double sine, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.written(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  call.run<Routine>(x.size(), flat(x).vector(), flat(y).vector(), Number{cosine}, Number{sine});
  call.finish(x);
}

template <typename Routine>
nb::object had(Object x_given, Object y_given, Object out, Complex alpha, Complex beta, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.read(x_given, "x"), y = call.read(y_given, "y"), z = call.result(out, x.shape());
  y.require_shape(x.shape());
  call.run<Routine>(x.size(), call.number(alpha, "alpha"), flat(x).vector(), flat(y).vector(), call.beta(beta, out),
                    flat(z).vector());
  return call.finish(z);
}

}  // namespace hone::python::forms
