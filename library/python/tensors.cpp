// The routines on rows, and attention.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include "library/python/call.hpp"

namespace hone::python {
namespace {

using namespace nb::literals;

hone_tensor optional_tensor(Call& call, Object given, const char* name, Call::Suits suits = is_any_layout) {
  return given.is_none() ? hone_tensor{} : call.input_that(suits, call.read_any_type(given, name)).tensor();
}

// `out` in its own type, or a new array in that of the first one.
Array result_like(Call& call, Object out, Shape shape) {
  return call.result(out, shape, Layout::row_major, out.is_none() ? nb::object() : Array(out, "out").dtype());
}

// Where sizes differ otherwise, the library refuses them.
std::vector<size_t> broadcast(Shape one, Shape other) {
  if (one.size() < other.size()) std::swap(one, other);
  std::vector<size_t> sizes(one.begin(), one.end());
  for (size_t axis = 0; axis < other.size(); ++axis) {
    size_t& size = sizes[one.size() - other.size() + axis];
    if (size == 1) size = other[axis];
  }
  return sizes;
}

// To the library, 0 stands for the default.
template <typename Value>
Value unless_default(std::optional<Value> given, const char* name) {
  if (given == 0) refuse_value("{} is 0", name);
  return given.value_or(0);
}

nb::object copy_array(Object x_given, Object dtype, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x = call.read(x_given, "x");
  const Array z =
      call.result(out, x.shape(), Layout::row_major, dtype.is_none() ? x.dtype() : imports().dtype_of(dtype));
  copy_elements(call, x, z);
  return z.object;
}

template <auto Operation>
nb::object binary(Object x_given, Object y_given, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x = call.read(x_given, "x"), y = call.read_any_type(y_given, "y");
  const Array z = result_like(call, out, broadcast(x.shape(), y.shape()));
  const std::array tensors = {x.tensor(), y.tensor(), z.tensor()};
  call.submit([&](cl_command_queue on, cl_event* event) {
    return Operation(tensors[0], tensors[1], tensors[2], on, event, {});
  });
  return z.object;
}

nb::object activate_array(Object x_given, Word activation, Object times, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x = call.read(x_given, "x");
  const hone_tensor y = optional_tensor(call, times, "times");
  const Array z = result_like(call, out, broadcast(x.shape(), times.is_none() ? Shape() : Shape(y.shape, y.rank)));
  const std::array tensors = {x.tensor(), z.tensor()};
  const hone_activation kind = activation_of(activation);
  call.submit(
      [&](cl_command_queue on, cl_event* event) { return activate(kind, tensors[0], &y, tensors[1], on, event); });
  return z.object;
}

nb::object gather(Object table_given, Object indices_given, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array table = call.read(table_given, "table"),
              indices = call.read_as_is(Array::integers(indices_given, "indices"));
  table.require_rank(2, 4);
  indices.require_rank(1, 3);
  std::vector<size_t> sizes = broadcast(table.shape().first(table.rank - 2), indices.shape().first(indices.rank - 1));
  sizes.insert(sizes.end(), {indices.shape().back(), table.columns()});
  const Array z = result_like(call, out, sizes);
  const std::array tensors = {table.tensor(), indices.tensor(), z.tensor()};
  call.submit(
      [&](cl_command_queue on, cl_event* event) { return gather_rows(tensors[0], tensors[1], tensors[2], on, event); });
  return z.object;
}

nb::object scatter(Object rows_given, Object indices_given, Object table_given, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array rows = call.read(rows_given, "rows"),
              indices = call.read_as_is(Array::integers(indices_given, "indices"));
  const Array given(table_given, "table");
  given.require_rank(2, 4);
  const std::array tensors = {rows.tensor(), indices.tensor(), call.written_as_is(given).tensor()};
  call.submit([&](cl_command_queue on, cl_event* event) {
    return scatter_rows(tensors[0], tensors[1], tensors[2], on, event);
  });
  return given.object;
}

nb::object softmax_of(Object x_given, double scale, Object mask_given, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x = call.read(x_given, "x");
  const hone_tensor mask = optional_tensor(call, mask_given, "mask");
  const Array z = result_like(call, out, x.shape());
  const std::array tensors = {x.tensor(), z.tensor()};
  call.submit(
      [&](cl_command_queue on, cl_event* event) { return softmax(tensors[0], scale, &mask, tensors[1], on, event); });
  return z.object;
}

template <hone_norm_kind Kind>
nb::object norm_of(Object x_given, Object weights, Object bias, double eps, Object residual, Object sum, Object out,
                   Object queue, Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x = call.read(x_given, "x");
  const Array z = result_like(call, out, x.shape());
  const hone_norm_description description = {
      Kind,
      eps,
      x.tensor(),
      z.tensor(),
      optional_tensor(call, weights, "weights", is_packed_by_rows),
      optional_tensor(call, bias, "bias", is_packed_by_rows),
      optional_tensor(call, residual, "residual"),
      sum.is_none() ? hone_tensor{} : call.written_as_is(Array(sum, "sum")).tensor()};
  call.submit([&](cl_command_queue on, cl_event* event) { return norm(description, on, event); });
  return z.object;
}

nb::object rope_of(Object x_given, Object positions, double base, bool halves, std::optional<size_t> rotated,
                   std::optional<double> scale, Object divisors, Object slots, Object out, Object queue,
                   Object wait_for) {
  Call call(queue, wait_for, is_any_layout);
  const Array x = call.read(x_given, "x");
  if (!slots.is_none() && out.is_none()) refuse_value("slots are places in out, which was not given");
  const Array z = slots.is_none() ? result_like(call, out, x.shape()) : call.written_as_is(Array(out, "out"));
  const hone_rope_description description = {
      halves ? HONE_ROPE_HALVES : HONE_ROPE_NEIGHBOURS,
      base,
      unless_default(scale, "scale"),
      unless_default(rotated, "rotated"),
      x.tensor(),
      z.tensor(),
      call.read_as_is(Array::integers(positions, "positions")).tensor(),
      optional_tensor(call, divisors, "divisors", is_packed_by_rows),
      slots.is_none() ? hone_tensor{} : call.read_as_is(Array::integers(slots, "slots")).tensor()};
  call.submit([&](cl_command_queue on, cl_event* event) { return rope(description, on, event); });
  return z.object;
}

bool has_contiguous_rows(const Array& array) { return array.rank == 0 || array.strides.at(array.rank - 1) == 1; }

nb::object attention_of(Object q_given, Object k_given, Object v_given, bool causal, Object mask,
                        std::optional<double> scale, Word math, Object out, Object queue, Object wait_for) {
  Call call(queue, wait_for, has_contiguous_rows);
  const Array q = call.read(q_given, "q"), k = call.read_any_type(k_given, "k"), v = call.read_any_type(v_given, "v");
  for (const Array* each : {&q, &k, &v}) each->require_rank(2, 4);
  const Array z = call.result(out, q.shape());
  const hone_attention_description description = {
      q.tensor(),
      k.tensor(),
      v.tensor(),
      z.tensor(),
      mask.is_none() ? hone_tensor{} : call.read_as_is(Array(mask, "mask")).tensor(),
      causal ? 1 : 0,
      unless_default(scale, "scale"),
      math_of(math)};
  call.submit([&](cl_command_queue on, cl_event* event) { return attention(description, on, event); });
  return call.finish(z);
}

}  // namespace

void define_tensors(nb::module_& m) {
  const auto optional = [](const char* name) { return nb::arg(name) = nb::none(); };
  define(m, "copy", "A copy of x, which is packed by rows unless out lies otherwise. dtype converts it.", copy_array,
         "x"_a, kKeywords, optional("dtype"), optional("out"));
  define(m, "add", "x + y, which broadcast as in NumPy.", binary<hone::add>, "x"_a, "y"_a, kKeywords, optional("out"));
  define(m, "multiply", "x * y, which broadcast as in NumPy.", binary<hone::multiply>, "x"_a, "y"_a, kKeywords,
         optional("out"));
  define(m, "activate", "activation(x) * times, as in SwiGLU.", activate_array, "x"_a, "activation"_a.none(), kKeywords,
         optional("times"), optional("out"));
  define(m, "gather_rows", "The rows of the table at these indices. An index outside it gives NaN.", gather, "table"_a,
         "indices"_a, kKeywords, optional("out"));
  define(m, "scatter_rows", "Writes the rows to the table at these indices, except at those outside it.", scatter,
         "rows"_a, "indices"_a, "table"_a, kKeywords);
  define(m, "softmax", "The softmax of scale * x + mask along the last axis.", softmax_of, "x"_a, kKeywords,
         "scale"_a = 1.0, optional("mask"), optional("out"));
  const auto define_norm = [&](const char* name, auto function) {
    define(m, name, "norm(x + residual) * weights + bias along the last axis. sum gets x + residual.", function, "x"_a,
           optional("weights"), optional("bias"), kKeywords, "eps"_a = 1e-5, optional("residual"), optional("sum"),
           optional("out"));
  };
  define_norm("rms_norm", norm_of<HONE_RMS_NORM>);
  define_norm("layer_norm", norm_of<HONE_LAYER_NORM>);
  define(m, "rope", "Rotary position embedding. The positions broadcast against all axes of x but the last.", rope_of,
         "x"_a, "positions"_a, kKeywords, "base"_a = 10000.0, "halves"_a = false, optional("rotated"),
         optional("scale"), optional("divisors"), optional("slots"), optional("out"));
  define(m, "attention", "softmax(scale q @ k.T + mask) @ v, for arrays of (batch, heads, positions, head size).",
         attention_of, "q"_a, "k"_a, "v"_a, kKeywords, "causal"_a = false, optional("mask"), optional("scale"),
         optional("math"), optional("out"));
}

}  // namespace hone::python
