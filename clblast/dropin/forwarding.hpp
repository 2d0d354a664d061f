// What CLBlast's C++ routines need in order to be served by libhone.
#pragma once

#include <algorithm>
#include <complex>

#include "clblast/dropin/checks.hpp"
#include "clblast/dropin/signatures.hpp"
#include "core/precision.hpp"

namespace hone::dropin {

// CLBlast's half is the integer type that holds its bits.
template <typename T>
using Element = std::conditional_t<std::is_same_v<T, cl_half>, hone::Half, T>;

template <typename T>
hone::Scalar<Element<T>> scalar(T value) {
  if constexpr (std::is_same_v<T, cl_half>) {
    return static_cast<float>(hone::decode(hone::Precision::f16, reinterpret_cast<const std::byte*>(&value)).real());
  } else {
    return value;
  }
}

template <typename T>
auto scalars(const T* values, size_t count) {
  std::vector<hone::Scalar<Element<T>>> all(count);
  std::transform(values, values + count, all.begin(), scalar<T>);
  return all;
}

// Both libraries number these as CBLAS does.
inline hone::Layout own(clblast::Layout value) { return static_cast<hone::Layout>(value); }
inline hone::Transpose own(clblast::Transpose value) { return static_cast<hone::Transpose>(value); }
inline hone::Triangle own(clblast::Triangle value) { return static_cast<hone::Triangle>(value); }
inline hone::Diagonal own(clblast::Diagonal value) { return static_cast<hone::Diagonal>(value); }
inline hone::Side own(clblast::Side value) { return static_cast<hone::Side>(value); }

// CLBlast's offset is that of the first element, which with a negative increment is the last in memory. Where the
// vector would begin before its buffer, the offset wraps around, and is refused as too large.
inline VectorView vector_of(size_t length, VECTOR(x)) {
  const auto increment = static_cast<ptrdiff_t>(x_inc);
  if (increment >= 0 || length == 0) return {x, x_offset, increment};
  const bool fits = length - 1 <= x_offset / (0 - x_inc);
  return {x, fits ? x_offset + (length - 1) * x_inc : SIZE_MAX, increment};
}

}  // namespace hone::dropin

#define V(x) vector_of(n, PASS_VECTOR(x))
#define M(a) hone::MatrixView(a, a##_ld, a##_offset)
#define A(a) hone::ArrayView(a, a##_offset)
#define SERVE(routine, Type, ...) then(queue, [&] { return hone::routine<Element<Type>>(__VA_ARGS__, *queue, event); })

#define INSTANTIATE(Name, ...) template decltype(Name<__VA_ARGS__>) Name<__VA_ARGS__>;
// The types of a complex number's parts.
#define FOR_PARTS(Name) INSTANTIATE(Name, float) INSTANTIATE(Name, double)
#define FOR_REAL(Name) INSTANTIATE(Name, cl_half) FOR_PARTS(Name)
#define FOR_COMPLEX(Name) INSTANTIATE(Name, std::complex<float>) INSTANTIATE(Name, std::complex<double>)
#define FOR_ALL(Name) FOR_REAL(Name) FOR_COMPLEX(Name)
