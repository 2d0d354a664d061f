// CLBlast's C++ routines, served by libhone.
#include <algorithm>
#include <complex>

#include "clblast/dropin/checks.hpp"
#include "clblast/dropin/signatures.hpp"
#include "core/precision.hpp"
#include "runtime/opencl.hpp"

namespace {

using namespace hone::dropin;
using hone::MatrixView;
using hone::VectorView;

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
hone::Layout own(clblast::Layout value) { return static_cast<hone::Layout>(value); }
hone::Transpose own(clblast::Transpose value) { return static_cast<hone::Transpose>(value); }
hone::Triangle own(clblast::Triangle value) { return static_cast<hone::Triangle>(value); }
hone::Diagonal own(clblast::Diagonal value) { return static_cast<hone::Diagonal>(value); }
hone::Side own(clblast::Side value) { return static_cast<hone::Side>(value); }

// In a rank update, CLBlast takes either transposition for the one that the routine has.
hone::Transpose either(clblast::Transpose value, hone::Transpose meant) {
  return value == clblast::Transpose::kNo ? hone::Transpose::no : meant;
}

Shape square_of(clblast::Side side, Shape shape) {
  const size_t order = side == clblast::Side::kLeft ? shape.rows : shape.columns;
  return {order, order};
}

// CLBlast's offset is that of the first element, which with a negative increment is the last in memory. Where the
// vector would begin before its buffer, the offset wraps around, and is refused as too large.
VectorView vector_of(size_t length, VECTOR(x)) {
  const auto increment = static_cast<ptrdiff_t>(x_inc);
  if (increment >= 0 || length == 0) return {x, x_offset, increment};
  const bool fits = length - 1 <= x_offset / (0 - x_inc);
  return {x, fits ? x_offset + (length - 1) * x_inc : SIZE_MAX, increment};
}

// For the routines to which order makes no difference, and which BLAS does not run backwards.
VectorView forwards(VectorView x) {
  return {x.buffer, x.offset,
          x.increment < 0 ? static_cast<ptrdiff_t>(0 - static_cast<size_t>(x.increment)) : x.increment};
}

// BLAS has no answer for a negative increment, so the vector is first copied in its order.
template <typename T>
hone::Status index_of_largest(size_t n, VectorView x, hone::ResultView result, cl_command_queue queue,
                              cl_event* event) {
  if (x.increment > 0) return hone::iamax<T>(n, x, result, queue, event);
  const cl::Buffer copy(cl::CommandQueue(queue, true).getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, n * sizeof(T));
  const hone::Status copied = hone::copy<T>(n, x, copy(), queue);
  clEnqueueBarrier(queue);
  return copied.ok() ? hone::iamax<T>(n, copy(), result, queue, event) : copied;
}

// CLBlast counts the offset of a real result in complex elements.
template <typename T>
hone::ResultView real_result(RESULT) {
  return {result, std::is_arithmetic_v<T> ? result_offset : 2 * result_offset};
}

}  // namespace

#define V(x) vector_of(n, PASS_VECTOR(x))
#define M(a) MatrixView(a, a##_ld, a##_offset)
#define STRIDED(a) MatrixView(a, a##_ld, a##_offset, a##_stride)
#define FARTHEST(a) MatrixView(a, a##_ld, *std::max_element(a##_offsets, a##_offsets + batch))
#define SERVE(routine, Type, ...) then(queue, [&] { return hone::routine<Element<Type>>(__VA_ARGS__, *queue, event); })

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, bugprone-easily-swappable-parameters)
namespace clblast {

template <typename T>
StatusCode Axpy(size_t n, T alpha, VECTOR(x), VECTOR(y), QUEUE) {
  return Checks(sizeof(T), {n}).vector(kX, n, V(x)).vector(kY, n, V(y)).SERVE(axpy, T, n, scalar(alpha), V(x), V(y));
}

template <typename T>
StatusCode Scal(size_t n, T alpha, VECTOR(x), QUEUE) {
  return Checks(sizeof(T), {n}).vector(kX, n, V(x)).SERVE(scal, T, n, scalar(alpha), forwards(V(x)));
}

#define DEFINE_MOVE(Name, routine)                                                                          \
  template <typename T>                                                                                     \
  StatusCode Name(size_t n, VECTOR(x), VECTOR(y), QUEUE) {                                                  \
    return Checks(sizeof(T), {n}).vector(kX, n, V(x)).vector(kY, n, V(y)).SERVE(routine, T, n, V(x), V(y)); \
  }
DEFINE_MOVE(Copy, copy)
DEFINE_MOVE(Swap, swap)

#define DEFINE_INNER_PRODUCT(Name, routine)                         \
  template <typename T>                                             \
  StatusCode Name(size_t n, RESULT, VECTOR(x), VECTOR(y), QUEUE) {  \
    return Checks(sizeof(T), {n})                                   \
        .vector(kX, n, V(x))                                        \
        .vector(kY, n, V(y))                                        \
        .result({result, result_offset}, sizeof(T))                 \
        .SERVE(routine, T, n, V(x), V(y), {result, result_offset}); \
  }
DEFINE_INNER_PRODUCT(Dot, dot)
DEFINE_INNER_PRODUCT(Dotu, dot)
DEFINE_INNER_PRODUCT(Dotc, dotc)

#define DEFINE_NORM(Name, routine)                                                    \
  template <typename T>                                                               \
  StatusCode Name(size_t n, RESULT, VECTOR(x), QUEUE) {                               \
    return Checks(sizeof(T), {n})                                                     \
        .vector(kX, n, V(x))                                                          \
        .result({result, result_offset}, sizeof(T))                                   \
        .SERVE(routine, T, n, forwards(V(x)), real_result<T>(result, result_offset)); \
  }
DEFINE_NORM(Nrm2, nrm2)
DEFINE_NORM(Asum, asum)

template <typename T>
StatusCode Amax(size_t n, RESULT, VECTOR(x), QUEUE) {
  return Checks(sizeof(T), {n}).vector(kX, n, V(x)).result({result, result_offset}, sizeof(cl_uint)).then(queue, [&] {
    return index_of_largest<Element<T>>(n, V(x), {result, result_offset}, *queue, event);
  });
}

template <typename T>
StatusCode Gemv(Layout layout, Transpose transa, size_t m, size_t n, T alpha, MATRIX(a), VECTOR(x), T beta, VECTOR(y),
                QUEUE) {
  const Shape applied = Shape{m, n}.stored(transa);
  const VectorView input = vector_of(applied.columns, PASS_VECTOR(x));
  const VectorView output = vector_of(applied.rows, PASS_VECTOR(y));
  return Checks(sizeof(T), {m, n}, layout)
      .matrix(kA, {m, n}, M(a))
      .vector(kX, applied.columns, input)
      .vector(kY, applied.rows, output)
      .SERVE(gemv, T, own(layout), own(transa), m, n, scalar(alpha), M(a), input, scalar(beta), output);
}

#define DEFINE_OUTER_PRODUCT(Name, routine)                                                             \
  template <typename T>                                                                                 \
  StatusCode Name(Layout layout, size_t m, size_t n, T alpha, VECTOR(x), VECTOR(y), MATRIX(a), QUEUE) { \
    return Checks(sizeof(T), {m, n}, layout)                                                            \
        .matrix(kA, {m, n}, M(a))                                                                       \
        .vector(kX, m, vector_of(m, PASS_VECTOR(x)))                                                    \
        .vector(kY, n, V(y))                                                                            \
        .SERVE(routine, T, own(layout), m, n, scalar(alpha), vector_of(m, PASS_VECTOR(x)), V(y), M(a)); \
  }
DEFINE_OUTER_PRODUCT(Ger, ger)
DEFINE_OUTER_PRODUCT(Geru, ger)
DEFINE_OUTER_PRODUCT(Gerc, gerc)

template <typename T>
StatusCode Trsv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, MATRIX(a), VECTOR(x),
                QUEUE) {
  return Checks(sizeof(T), {n})
      .matrix(kA, {n, n}, M(a))
      .vector(kX, n, V(x))
      .SERVE(trsv, T, own(layout), own(triangle), own(transa), own(diagonal), n, M(a), V(x));
}

template <typename T>
StatusCode Omatcopy(Layout layout, Transpose transa, size_t m, size_t n, T alpha, MATRIX(a), MATRIX(b), QUEUE) {
  return Checks(sizeof(T), {m, n}, layout)
      .matrix(kA, {m, n}, M(a))
      .matrix(kB, Shape{m, n}.stored(transa), M(b))
      .SERVE(omatcopy, T, own(layout), own(transa), m, n, scalar(alpha), M(a), M(b));
}

template <typename T>
StatusCode GemmStridedBatched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, T alpha,
                              MATRIX(a), size_t a_stride, MATRIX(b), size_t b_stride, T beta, MATRIX(c),
                              size_t c_stride, size_t batch, QUEUE) {
  if (batch == 0) return StatusCode::kInvalidBatchCount;
  return Checks(sizeof(T), {m, n, k}, layout)
      .matrix(kA, Shape{m, k}.stored(transa), STRIDED(a), batch)
      .matrix(kB, Shape{k, n}.stored(transb), STRIDED(b), batch)
      .matrix(kC, {m, n}, STRIDED(c), batch)
      .SERVE(gemm_strided_batched, T, own(layout), own(transa), own(transb), m, n, k, scalar(alpha), STRIDED(a),
             STRIDED(b), scalar(beta), STRIDED(c), batch);
}

template <typename T>
StatusCode Gemm(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, T alpha, MATRIX(a),
                MATRIX(b), T beta, MATRIX(c), QUEUE, cl_mem /*temp_buffer*/) {
  return GemmStridedBatched(layout, transa, transb, m, n, k, alpha, PASS_MATRIX(a), 0, PASS_MATRIX(b), 0, beta,
                            PASS_MATRIX(c), 0, 1, queue, event);
}

template <typename T>
StatusCode GemmBatched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, const T* alphas,
                       cl_mem a, const size_t* a_offsets, size_t a_ld, cl_mem b, const size_t* b_offsets, size_t b_ld,
                       const T* betas, cl_mem c, const size_t* c_offsets, size_t c_ld, size_t batch, QUEUE) {
  if (batch == 0) return StatusCode::kInvalidBatchCount;
  return Checks(sizeof(T), {m, n, k}, layout)
      .matrix(kA, Shape{m, k}.stored(transa), FARTHEST(a))
      .matrix(kB, Shape{k, n}.stored(transb), FARTHEST(b))
      .matrix(kC, {m, n}, FARTHEST(c))
      .SERVE(gemm_batched, T, own(layout), own(transa), own(transb), m, n, k, scalars(alphas, batch).data(),
             {a, a_ld, a_offsets}, {b, b_ld, b_offsets}, scalars(betas, batch).data(), {c, c_ld, c_offsets}, batch);
}

#define DEFINE_SYMMETRIC_PRODUCT(Name, routine)                                                                   \
  template <typename T>                                                                                           \
  StatusCode Name(Layout layout, Side side, Triangle triangle, size_t m, size_t n, T alpha, MATRIX(a), MATRIX(b), \
                  T beta, MATRIX(c), QUEUE) {                                                                     \
    return Checks(sizeof(T), {m, n}, layout)                                                                      \
        .matrix(kA, square_of(side, {m, n}), M(a))                                                                \
        .matrix(kB, {m, n}, M(b))                                                                                 \
        .matrix(kC, {m, n}, M(c))                                                                                 \
        .SERVE(routine, T, own(layout), own(side), own(triangle), m, n, scalar(alpha), M(a), M(b), scalar(beta),  \
               M(c));                                                                                             \
  }
DEFINE_SYMMETRIC_PRODUCT(Symm, symm)
DEFINE_SYMMETRIC_PRODUCT(Hemm, hemm)

#define DEFINE_RANK_K(Name, routine, Type, meant)                                                                     \
  template <typename T>                                                                                               \
  StatusCode Name(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, T alpha, MATRIX(a), T beta,  \
                  MATRIX(c), QUEUE) {                                                                                 \
    return Checks(sizeof(Type), {n, k}, layout)                                                                       \
        .matrix(kA, Shape{n, k}.stored(trans), M(a))                                                                  \
        .matrix(kC, {n, n}, M(c))                                                                                     \
        .SERVE(routine, Type, own(layout), own(triangle), either(trans, hone::Transpose::meant), n, k, scalar(alpha), \
               M(a), scalar(beta), M(c));                                                                             \
  }
DEFINE_RANK_K(Syrk, syrk, T, yes)
DEFINE_RANK_K(Herk, herk, std::complex<T>, conjugate)

#define DEFINE_RANK_2K(Name, routine, Beta, meant)                                                                 \
  StatusCode Name(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, T alpha, MATRIX(a),       \
                  MATRIX(b), Beta beta, MATRIX(c), QUEUE) {                                                        \
    return Checks(sizeof(T), {n, k}, layout)                                                                       \
        .matrix(kA, Shape{n, k}.stored(trans), M(a))                                                               \
        .matrix(kB, Shape{n, k}.stored(trans), M(b))                                                               \
        .matrix(kC, {n, n}, M(c))                                                                                  \
        .SERVE(routine, T, own(layout), own(triangle), either(trans, hone::Transpose::meant), n, k, scalar(alpha), \
               M(a), M(b), scalar(beta), M(c));                                                                    \
  }
template <typename T>
DEFINE_RANK_2K(Syr2k, syr2k, T, yes)
template <typename T, typename U>
DEFINE_RANK_2K(Her2k, her2k, U, conjugate)

#define DEFINE_TRIANGULAR_PRODUCT(Name, routine)                                                                   \
  template <typename T>                                                                                            \
  StatusCode Name(Layout layout, Side side, Triangle triangle, Transpose transa, Diagonal diagonal, size_t m,      \
                  size_t n, T alpha, MATRIX(a), MATRIX(b), QUEUE) {                                                \
    return Checks(sizeof(T), {m, n}, layout)                                                                       \
        .matrix(kA, square_of(side, {m, n}), M(a))                                                                 \
        .matrix(kB, {m, n}, M(b))                                                                                  \
        .SERVE(routine, T, own(layout), own(side), own(triangle), own(transa), own(diagonal), m, n, scalar(alpha), \
               M(a), M(b));                                                                                        \
  }
DEFINE_TRIANGULAR_PRODUCT(Trmm, trmm) DEFINE_TRIANGULAR_PRODUCT(Trsm, trsm)

#define INSTANTIATE(Name, ...) template decltype(Name<__VA_ARGS__>) Name<__VA_ARGS__>;
#define FOR_REAL(Name) INSTANTIATE(Name, cl_half) INSTANTIATE(Name, float) INSTANTIATE(Name, double)
#define FOR_COMPLEX(Name) INSTANTIATE(Name, std::complex<float>) INSTANTIATE(Name, std::complex<double>)
#define FOR_ALL(Name) FOR_REAL(Name) FOR_COMPLEX(Name)

    // clang-format off
FOR_ALL(Axpy) FOR_ALL(Scal) FOR_ALL(Copy) FOR_ALL(Swap) FOR_ALL(Nrm2) FOR_ALL(Asum) FOR_ALL(Amax)
FOR_ALL(Gemv) FOR_ALL(Trsv) FOR_ALL(Omatcopy) FOR_ALL(Gemm) FOR_ALL(GemmStridedBatched) FOR_ALL(GemmBatched)
FOR_ALL(Symm) FOR_ALL(Syrk) FOR_ALL(Syr2k) FOR_ALL(Trmm) FOR_ALL(Trsm)
FOR_REAL(Dot) FOR_REAL(Ger)
FOR_COMPLEX(Dotu) FOR_COMPLEX(Dotc) FOR_COMPLEX(Geru) FOR_COMPLEX(Gerc) FOR_COMPLEX(Hemm)
INSTANTIATE(Herk, float) INSTANTIATE(Her2k, std::complex<float>, float)
INSTANTIATE(Herk, double) INSTANTIATE(Her2k, std::complex<double>, double)
// clang-format on

}  // namespace clblast
// NOLINTEND(readability-inconsistent-declaration-parameter-name, bugprone-easily-swappable-parameters)
