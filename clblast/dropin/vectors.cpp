// CLBlast's routines on vectors.
#include "clblast/dropin/forwarding.hpp"
#include "runtime/opencl.hpp"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
namespace clblast {

using namespace hone::dropin;
using hone::VectorView;

namespace {

// For the routines to which order makes no difference, and which BLAS does not run backwards.
VectorView forwards(VectorView x) {
  return {x.buffer, x.offset,
          x.increment < 0 ? static_cast<ptrdiff_t>(0 - static_cast<size_t>(x.increment)) : x.increment};
}

// BLAS has no answer for a negative increment, so the vector is first copied in its order.
template <typename T, typename Search>
hone::Status find_index(Search search, size_t n, VectorView x, hone::ResultView result, cl_command_queue queue,
                        cl_event* event) {
  if (x.increment > 0) return search(n, x, result, queue, event);
  const cl::Buffer copy(cl::CommandQueue(queue, true).getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, n * sizeof(T));
  const hone::Status copied = hone::copy<T>(n, x, copy(), queue);
  clEnqueueBarrier(queue);
  return copied.ok() ? search(n, copy(), result, queue, event) : copied;
}

template <typename Real>
hone::Status sum_by_parts(Real /*element*/, size_t n, VectorView x, hone::ResultView result, cl_command_queue queue,
                          cl_event* event) {
  return hone::sum<Real>(n, x, result, queue, event);
}

// CLBlast's sum of complex numbers is complex, where Hone's adds both parts up.
template <typename Real>
hone::Status sum_by_parts(std::complex<Real> /*element*/, size_t n, VectorView x, hone::ResultView result,
                          cl_command_queue queue, cl_event* event) {
  const auto add_up = [&](size_t part, cl_event* done) {
    return hone::sum<Real>(n, {x.buffer, 2 * x.offset + part, 2 * x.increment},
                           {result.buffer, 2 * result.offset + part}, queue, done);
  };
  const hone::Status status = add_up(0, nullptr);
  clEnqueueBarrier(queue);
  return status.ok() ? add_up(1, event) : status;
}

// CLBlast counts the offset of a real result in complex elements.
template <typename T>
hone::ResultView real_result(RESULT) {
  return {result, std::is_arithmetic_v<T> ? result_offset : 2 * result_offset};
}

// Of a batch, the vector that reaches farthest, or one that would begin before its buffer.
VectorView farthest(const hone::VectorList& list, size_t batch) {
  return {list.buffer, *std::max_element(list.offsets, list.offsets + batch), list.increment};
}

std::vector<size_t> own_offsets(size_t n, const size_t* offsets, size_t increment, size_t batch) {
  std::vector<size_t> all(batch);
  std::transform(offsets, offsets + batch, all.begin(),
                 [&](size_t offset) { return vector_of(n, nullptr, offset, increment).offset; });
  return all;
}

}  // namespace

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
StatusCode Sum(size_t n, RESULT, VECTOR(x), QUEUE) {
  return Checks(sizeof(T), {n}).vector(kX, n, V(x)).result({result, result_offset}, sizeof(T)).then(queue, [&] {
    return sum_by_parts(Element<T>(), n, forwards(V(x)), {result, result_offset}, *queue, event);
  });
}

#define DEFINE_INDEX_SEARCH(Name, routine)                                                                           \
  template <typename T>                                                                                              \
  StatusCode Name(size_t n, RESULT, VECTOR(x), QUEUE) {                                                              \
    return Checks(sizeof(T), {n})                                                                                    \
        .vector(kX, n, V(x))                                                                                         \
        .result({result, result_offset}, sizeof(cl_uint))                                                            \
        .then(queue, [&] {                                                                                           \
          return find_index<Element<T>>(hone::routine<Element<T>>, n, V(x), {result, result_offset}, *queue, event); \
        });                                                                                                          \
  }
DEFINE_INDEX_SEARCH(Amax, iamax)
DEFINE_INDEX_SEARCH(Amin, iamin)
DEFINE_INDEX_SEARCH(Max, imax)
DEFINE_INDEX_SEARCH(Min, imin)

// Before 1.7.0, CLBlast has no codes for z, and gives those of y.
template <typename T>
StatusCode Had(size_t n, T alpha, VECTOR(x), VECTOR(y), T beta, VECTOR(z), QUEUE) {
  return Checks(sizeof(T), {n})
      .vector(kX, n, V(x))
      .vector(kY, n, V(y))
      .vector(kY, n, V(z))
      .SERVE(had, T, n, scalar(alpha), V(x), V(y), scalar(beta), V(z));
}

template <typename T>
StatusCode AxpyBatched(size_t n, const T* alphas, cl_mem x, const size_t* x_offsets, size_t x_inc, cl_mem y,
                       const size_t* y_offsets, size_t y_inc, size_t batch, QUEUE) {
  if (batch == 0) return StatusCode::kInvalidBatchCount;
  const std::vector<size_t> of_x = own_offsets(n, x_offsets, x_inc, batch);
  const std::vector<size_t> of_y = own_offsets(n, y_offsets, y_inc, batch);
  const hone::VectorList xs{x, static_cast<ptrdiff_t>(x_inc), of_x.data()};
  const hone::VectorList ys{y, static_cast<ptrdiff_t>(y_inc), of_y.data()};
  return Checks(sizeof(T), {n})
      .vector(kX, n, farthest(xs, batch))
      .vector(kY, n, farthest(ys, batch))
      .SERVE(axpy_batched, T, n, scalars(alphas, batch).data(), xs, ys, batch);
}

template <typename T>
StatusCode Rot(size_t n, VECTOR(x), VECTOR(y), T cosine, T sine, QUEUE) {
  return Checks(sizeof(T), {n}).vector(kX, n, V(x)).vector(kY, n, V(y)).SERVE(rot, T, n, V(x), V(y), cosine, sine);
}

template <typename T>
StatusCode Rotm(size_t n, VECTOR(x), VECTOR(y), ARRAY(rotation), QUEUE) {
  return Checks(sizeof(T), {n})
      .vector(kX, n, V(x))
      .vector(kY, n, V(y))
      .result(A(rotation), sizeof(T), 5)
      .SERVE(rotm, T, n, V(x), V(y), A(rotation));
}

template <typename T>
StatusCode Rotg(ARRAY(a), ARRAY(b), ARRAY(c), ARRAY(s), QUEUE) {
  Checks checks(sizeof(T), {1});
  for (const hone::ArrayView& number : {A(a), A(b), A(c), A(s)}) checks.result(number, sizeof(T));
  return checks.SERVE(rotg, T, A(a), A(b), A(c), A(s));
}

template <typename T>
StatusCode Rotmg(ARRAY(d1), ARRAY(d2), ARRAY(x1), ARRAY(y1), ARRAY(rotation), QUEUE) {
  Checks checks(sizeof(T), {1});
  for (const hone::ArrayView& number : {A(d1), A(d2), A(x1), A(y1)}) checks.result(number, sizeof(T));
  return checks.result(A(rotation), sizeof(T), 5).SERVE(rotmg, T, A(d1), A(d2), A(x1), A(y1), A(rotation));
}

// clang-format off
FOR_ALL(Axpy) FOR_ALL(Scal) FOR_ALL(Copy) FOR_ALL(Swap) FOR_ALL(Had) FOR_ALL(AxpyBatched)
FOR_ALL(Nrm2) FOR_ALL(Asum) FOR_ALL(Sum) FOR_ALL(Amax) FOR_ALL(Amin) FOR_ALL(Max) FOR_ALL(Min)
FOR_REAL(Dot) FOR_COMPLEX(Dotu) FOR_COMPLEX(Dotc)
FOR_PARTS(Rot) FOR_PARTS(Rotm) FOR_PARTS(Rotg) FOR_PARTS(Rotmg)
// clang-format on

}  // namespace clblast
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
