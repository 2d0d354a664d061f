// Python's routines on batches whose members have their own scalars.
#pragma once

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "library/python/forms/matrices.hpp"

namespace hone::python::forms {

/// Scalars that turn into an array of whatever type a routine takes.
class NumberList {
 public:
  NumberList(const Call& call, const std::vector<Complex>& values, const char* name, size_t count) {
    if (values.size() != count) refuse_value("{} has {} numbers, not {}", name, values.size(), count);
    for (const Complex value : values) {
      const Number number = call.number(value, name);
      std::apply([&](auto&... list) { (append(list, number), ...); }, lists_);
    }
  }

  template <typename Scalar>
  operator const Scalar*() const {  // NOLINT(google-explicit-constructor)
    return std::get<std::vector<Scalar>>(lists_).data();
  }

 private:
  template <typename Scalar>
  static void append(std::vector<Scalar>& list, Number number) {
    list.push_back(number.operator Scalar());
  }

  std::tuple<std::vector<float>, std::vector<double>, std::vector<std::complex<float>>, std::vector<Complex>> lists_;
};

/// Of its members along the first axis.
inline std::vector<size_t> offsets_of(const Array& batch) {
  std::vector<size_t> offsets(batch.sizes[0]);
  for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = batch.offset + i * batch.strides[0];
  return offsets;
}

template <typename Routine>
nb::object axpy_batched(Object x_given, Object y_given, const std::vector<Complex>& alphas, Object queue,
                        Object wait_for) {
  Call call(queue, wait_for, is_packed_by_rows);
  const Array x = call.read_matrix(x_given, "x"), y = call.written(y_given, "y");
  y.require_shape(x.shape());
  const std::vector<size_t> of_x = offsets_of(x), of_y = offsets_of(y);
  call.run<Routine>(x.columns(), NumberList(call, alphas, "alphas", x.rows()), VectorList{x.buffer, 1, of_x.data()},
                    VectorList{y.buffer, 1, of_y.data()}, x.rows());
  return call.finish(y);
}

template <typename Routine>
nb::object gemm_batched(Object a_given, Object b_given, const std::vector<Complex>& alphas,
                        const std::optional<std::vector<Complex>>& betas, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, suits_blas);
  const Array a = call.read(a_given, "a"), b = call.read(b_given, "b");
  a.require_rank(3, 3);
  b.require_rank(3, 3);
  const size_t batch = a.sizes[0];
  b.require_shape({batch, a.columns(), b.columns()});
  if (betas && out.is_none()) refuse_value("betas multiply out, which was not given");
  const Array c = call.result(out, {batch, a.rows(), b.columns()});
  const Layout layout = c.layout();
  const std::array offsets = {offsets_of(a), offsets_of(b), offsets_of(c)};
  const auto listed = [&](const Array& each, size_t which) {
    return MatrixList{each.buffer, each.matrix(layout).ld, offsets.at(which).data()};
  };
  call.run<Routine>(layout, a.transpose_in(layout), b.transpose_in(layout), a.rows(), b.columns(), a.columns(),
                    NumberList(call, alphas, "alphas", batch), listed(a, 0), listed(b, 1),
                    NumberList(call, betas.value_or(std::vector<Complex>(batch)), "betas", batch), listed(c, 2), batch);
  return call.finish(c);
}

}  // namespace hone::python::forms
