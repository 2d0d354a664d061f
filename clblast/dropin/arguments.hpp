// CLBlast's arguments as Hone takes them.
#pragma once

#include <algorithm>

#include "core/precision.hpp"
#include "hone/hone.hpp"

namespace hone::dropin {

/// CLBlast's half is the integer type that holds its bits.
template <typename T>
using Element = std::conditional_t<std::is_same_v<T, cl_half>, Half, T>;

template <typename T>
Scalar<Element<T>> scalar(T value) {
  if constexpr (std::is_same_v<T, cl_half>) {
    return static_cast<float>(decode(Precision::f16, reinterpret_cast<const std::byte*>(&value)).real());
  } else {
    return value;
  }
}

template <typename T>
auto scalars(const T* values, size_t count) {
  std::vector<Scalar<Element<T>>> all(count);
  std::transform(values, values + count, all.begin(), scalar<T>);
  return all;
}

/// CLBlast's offset is that of the first element, which with a negative increment is the last in memory. Where the
/// vector would begin before its buffer, the offset wraps around, and is refused as too large.
inline VectorView vector_of(size_t length, cl_mem buffer, size_t offset, size_t step) {
  const auto increment = static_cast<ptrdiff_t>(step);
  if (increment >= 0 || length == 0) return {buffer, offset, increment};
  const bool fits = length - 1 <= offset / (0 - step);
  return {buffer, fits ? offset + (length - 1) * step : SIZE_MAX, increment};
}

/// The same for a batch.
class Vectors : public VectorList {
 public:
  Vectors(size_t length, cl_mem memory, const size_t* given, size_t step, size_t batch)
      : VectorList{memory, static_cast<ptrdiff_t>(step), nullptr} {
    for (size_t i = 0; i < batch; ++i) offsets_.push_back(vector_of(length, memory, given[i], step).offset);
    offsets = offsets_.data();
  }
  Vectors(const Vectors&) = delete;

  [[nodiscard]] VectorView farthest() const { return {buffer, std::ranges::max(offsets_), increment}; }

 private:
  std::vector<size_t> offsets_;
};

}  // namespace hone::dropin
