#include "kernels/common/tensor.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace hone::kernels {
namespace {

struct Repetition {
  int64_t step, count;

  auto operator<=>(const Repetition&) const = default;
};

// The axes that have several elements, the finest first.
std::vector<Repetition> repetitions_of(const Tensor& tensor) {
  std::vector<Repetition> all;
  for (size_t axis = 0; axis < tensor.sizes.size(); ++axis) {
    if (tensor.sizes[axis] > 1) all.push_back({std::abs(tensor.strides[axis]), tensor.sizes[axis]});
  }
  std::ranges::sort(all);
  return all;
}

}  // namespace

Tensor Tensor::packed(const PerAxis& sizes) {
  Tensor tensor{sizes, {1}};
  for (size_t axis = 1; axis < sizes.size(); ++axis) {
    const int64_t finer = tensor.strides[axis - 1];
    const int64_t size = std::max<int64_t>(sizes[axis - 1], 1);
    tensor.strides[axis] = finer > (INT64_MAX >> 2U) / size ? INT64_MAX >> 2U : finer * size;
  }
  return tensor;
}

double Tensor::count() const {
  double product = 1;
  for (const int64_t size : sizes) product *= static_cast<double>(size);
  return product;
}

double Tensor::span() const {
  double reach = 1;
  for (size_t axis = 0; axis < sizes.size(); ++axis)
    reach += std::abs(static_cast<double>(strides[axis])) * static_cast<double>(std::max<int64_t>(sizes[axis] - 1, 0));
  return reach;
}

int64_t Tensor::place(const PerAxis& index) const {
  int64_t sum = 0;
  for (size_t axis = 0; axis < sizes.size(); ++axis)
    sum += (strides[axis] < 0 ? index[axis] + 1 - sizes[axis] : index[axis]) * strides[axis];
  return sum;
}

PerAxis Tensor::row(int64_t number) const {
  return {0, number % sizes[1], number / sizes[1] % sizes[2], number / sizes[1] / sizes[2]};
}

bool Tensor::is_nested() const {
  int64_t reach = 1;
  for (const Repetition& each : repetitions_of(*this)) {
    if (each.step < reach) return count() == 0;
    reach += each.step * (each.count - 1);
  }
  return true;
}

bool Tensor::has_rows_aligned(int64_t multiple) const {
  for (size_t axis = 1; axis < sizes.size(); ++axis) {
    if (sizes[axis] > 1 && strides[axis] % multiple != 0) return false;
  }
  return strides[0] == 1;
}

bool Tensor::lies_like(const Tensor& other) const {
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] > 1 && strides[axis] != other.strides[axis]) return false;
  }
  return sizes == other.sizes;
}

Footprint Tensor::footprint() const {
  if (count() == 0) return {};
  std::vector<Repetition> joined = {{1, 1}};
  for (const Repetition& each : repetitions_of(*this)) {
    if (each.step == joined.back().step * joined.back().count) {
      joined.back().count *= each.count;
    } else if (each.step != 0) {
      joined.push_back(each);
    }
  }
  for (; joined.size() > 3; joined.erase(joined.begin() + 1)) joined[0].count += joined[1].step * (joined[1].count - 1);
  joined.resize(3, {0, 1});
  return {joined[0].count, joined[1].count, joined[1].step, joined[2].count, joined[2].step};
}

}  // namespace hone::kernels
