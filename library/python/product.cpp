#include "library/python/product.hpp"

#include <algorithm>

namespace hone::python {
namespace {

// An axis of the result, with how far it moves in a, b and c.
struct Axis {
  size_t size;
  std::array<ptrdiff_t, 3> steps;
};

// Axes are matched from the last one. 0 where the array repeats along it.
ptrdiff_t step_along(const Array& array, size_t from_last) {
  const bool repeats = from_last + 2 >= array.rank || array.sizes.at(array.rank - 3 - from_last) == 1;
  return repeats ? 0 : array.strides.at(array.rank - 3 - from_last);
}

// The fastest first.
std::vector<Axis> joined_axes(const Batch& whole, Shape leading) {
  std::vector<Axis> axes;
  for (size_t from_last = 0; from_last < leading.size(); ++from_last) {
    const Axis axis{leading[leading.size() - 1 - from_last],
                    {step_along(whole.a, from_last), step_along(whole.b, from_last), step_along(whole.c, from_last)}};
    if (axis.size == 1) continue;
    const auto continues = [&](ptrdiff_t outer, ptrdiff_t inner) {
      return outer == inner * static_cast<ptrdiff_t>(axes.back().size);
    };
    if (!axes.empty() && std::ranges::equal(axis.steps, axes.back().steps, continues)) {
      axes.back().size *= axis.size;
    } else {
      axes.push_back(axis);
    }
  }
  return axes;
}

Array matrices_of(Array array, size_t count, ptrdiff_t step) {
  if (array.rank == 2) return array;
  array.strides = {step, array.strides.at(array.rank - 2), array.strides.at(array.rank - 1)};
  array.sizes = {count, array.rows(), array.columns()};
  array.rank = 3;
  return array;
}

}  // namespace

ProductShape::ProductShape(const Array& a, const Array& b, bool adjoint_a, bool adjoint_b) {
  for (const Array* factor : {&a, &b}) factor->require_rank(2, Array::kMaxRank);
  leading.assign(std::max(a.rank, b.rank) - 2, 1);
  for (const Array* factor : {&a, &b}) {
    for (size_t axis = 0; axis + 2 < factor->rank; ++axis) {
      size_t& size = leading[leading.size() + 2 - factor->rank + axis];
      if (factor->sizes[axis] == 1) continue;
      if (size != 1 && size != factor->sizes[axis]) refuse_value("a holds {} matrices, but b {}", size, b.sizes[axis]);
      size = factor->sizes[axis];
    }
  }
  m = adjoint_a ? a.columns() : a.rows();
  k = adjoint_a ? a.rows() : a.columns();
  n = adjoint_b ? b.rows() : b.columns();
  if (const size_t depth = adjoint_b ? b.columns() : b.rows(); depth != k)
    refuse_value("a is {} x {} and b is {} x {}, so they cannot be multiplied", m, k, depth, n);
}

Array ProductShape::result(Call& call, Object out, Object dtype) const {
  std::vector<size_t> sizes = leading;
  sizes.insert(sizes.end(), {m, n});
  return call.result(out, sizes, Layout::row_major, dtype);
}

void ProductShape::for_each_batch(const Batch& whole, size_t dimensions,
                                  const std::function<void(const Batch&)>& multiply) const {
  if (whole.c.size() == 0) return;
  if (leading.empty()) return multiply(whole);
  std::vector<Axis> axes = joined_axes(whole, leading);
  if (axes.empty()) axes.push_back({1, {}});
  std::ranges::sort(axes, {}, &Axis::size);
  const Axis longest = axes.back();
  axes.pop_back();
  hone_outer_batch outer = {.count = 1};
  if (dimensions == 2 && !axes.empty()) {
    const auto step = [&](size_t operand) { return static_cast<size_t>(axes.back().steps.at(operand)); };
    outer = {axes.back().size, step(0), step(1), step(2)};
    axes.pop_back();
  }
  size_t calls = 1;
  for (const Axis& axis : axes) calls *= axis.size;
  if (calls > 1) {
    whole.c.require_apart_from(whole.a);
    whole.c.require_apart_from(whole.b);
  }
  for (size_t call = 0; call < calls; ++call) {
    Batch batch{matrices_of(whole.a, longest.size, longest.steps[0]),
                matrices_of(whole.b, longest.size, longest.steps[1]),
                matrices_of(whole.c, longest.size, longest.steps[2]), longest.size, outer};
    size_t rest = call;
    for (const Axis& axis : axes) {
      batch.a.offset += rest % axis.size * axis.steps[0];
      batch.b.offset += rest % axis.size * axis.steps[1];
      batch.c.offset += rest % axis.size * axis.steps[2];
      rest /= axis.size;
    }
    multiply(batch);
  }
}

}  // namespace hone::python
