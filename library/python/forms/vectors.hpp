// Python's routines on vectors. library/routines.toml says which routine has which form.
#pragma once

#include "library/python/call.hpp"

namespace hone::python::forms {

template <typename Routine>
nb::object inner_product(Object x_given, Object y_given, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x = call.read(x_given, "x"), y = call.read(y_given, "y");
  y.require_shape(x.shape());
  const auto result = call.number_result(out, call.dtype());
  call.run<Routine>(x.size(), x.vector(), y.vector(), result.second);
  return result.first;
}

template <typename Routine>
nb::object real_total(Object x_given, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x = call.read(x_given, "x");
  const auto result =
      call.number_result(out, is_complex(x.type) ? Object(imports().dtypes.at(real_type(x.type))) : call.dtype());
  call.run<Routine>(x.size(), x.vector_in_memory_order(), result.second);
  return result.first;
}

template <typename Routine>
nb::object index_search(Object x_given, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x =
      call.input_that([](const Array& each) { return each.vector().increment > 0; }, call.read(x_given, "x"));
  if (x.size() == 0) refuse_value("x is empty");
  const auto result = call.number_result(out, imports().dtype_of("uint32"));
  call.run<Routine>(x.size(), x.vector(), result.second);
  return result.first;
}

// Element-wise routines take arrays of any shape.
inline Array flat(const Array& array) { return array.joined(array.rank).value(); }

// The plain routines take a scalar as a Number, and all else as it is.
inline Number directly(const hone_scalar& scalar) { return {{scalar.scale, scalar.imaginary_scale}}; }
inline const VectorView& directly(const VectorView& vector) { return vector; }
inline bool is_in_buffer(const hone_scalar& scalar) { return scalar.numerator.buffer != nullptr; }
inline bool is_in_buffer(const VectorView& /*vector*/) { return false; }

template <typename Routine, typename Indirect, typename... Arguments>
void update(Call& call, size_t n, const Arguments&... arguments) {
  if ((is_in_buffer(arguments) || ...)) return call.run<Indirect>(n, arguments...);
  call.run<Routine>(n, directly(arguments)...);
}

template <typename Routine, typename Indirect>
nb::object axpy(Object x_given, Object y_given, Object alpha, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.read(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  update<Routine, Indirect>(call, x.size(), call.scalar(alpha, "alpha"), flat(x).vector(), flat(y).vector());
  return call.finish(y);
}

template <typename Routine, typename Indirect>
nb::object axpby(Object alpha, Object x_given, Object beta, Object y_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.read(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  update<Routine, Indirect>(call, x.size(), call.scalar(alpha, "alpha"), flat(x).vector(), call.scalar(beta, "beta"),
                            flat(y).vector());
  return call.finish(y);
}

template <typename Routine, typename Indirect>
nb::object scal(Object alpha, Object x_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.written(x_given, "x");
  update<Routine, Indirect>(call, x.size(), call.scalar(alpha, "alpha"), flat(x).vector_in_memory_order());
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

template <typename Routine, typename Indirect>
void rot(Object x_given, Object y_given, Object cosine_given, Object sine_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.written(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  const hone_scalar cosine = call.scalar(cosine_given, "cosine"), sine = call.scalar(sine_given, "sine");
  for (const hone_scalar& each : {cosine, sine}) {
    if (each.imaginary_scale != 0 || (is_complex(x.type) && is_in_buffer(each) && each.numerator.is_real == 0))
      refuse_type("cosine and sine must be real");
  }
  update<Routine, Indirect>(call, x.size(), flat(x).vector(), flat(y).vector(), cosine, sine);
  call.finish(x);
}

template <typename Routine, typename Indirect>
nb::object had(Object x_given, Object y_given, Object out, Object alpha, Object beta_given, Object queue,
               Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.read(x_given, "x"), y = call.read(y_given, "y"), z = call.result(out, x.shape());
  y.require_shape(x.shape());
  const hone_scalar beta = call.scalar(beta_given, "beta");
  static_cast<void>(call.beta(directly(beta).value, out));
  update<Routine, Indirect>(call, x.size(), call.scalar(alpha, "alpha"), flat(x).vector(), flat(y).vector(), beta,
                            flat(z).vector());
  return call.finish(z);
}

inline ArrayView numbers(const Array& array, size_t count = 1) {
  if (array.size() != count) refuse_value("{} has {} elements, not {}", array.name, array.size(), count);
  return {array.buffer, array.offset};
}

inline constexpr size_t kRotationNumbers = 5;

template <typename Routine>
void rotg(Object a_given, Object b, Object cosine, Object sine, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array a = call.written(a_given, "a");
  call.run<Routine>(numbers(a), numbers(call.written(b, "b")), numbers(call.written(cosine, "cosine")),
                    numbers(call.written(sine, "sine")));
}

template <typename Routine>
void rotm(Object x_given, Object y_given, Object rotation_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_one_vector);
  const Array x = call.written(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  const Array rotation = call.input_that(is_packed_by_rows, call.read(rotation_given, "rotation"));
  call.run<Routine>(x.size(), flat(x).vector(), flat(y).vector(), numbers(rotation, kRotationNumbers));
  call.finish(x);
}

template <typename Routine>
void rotmg(Object d1_given, Object d2, Object x1, Object y1, Object rotation_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_packed_by_rows);
  const Array d1 = call.written(d1_given, "d1"), rotation = call.written(rotation_given, "rotation");
  call.run<Routine>(numbers(d1), numbers(call.written(d2, "d2")), numbers(call.written(x1, "x1")),
                    numbers(call.read(y1, "y1")), numbers(rotation, kRotationNumbers));
  call.finish(rotation);
}

}  // namespace hone::python::forms
