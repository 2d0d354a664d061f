// Where CLBlast's routines mean something other than Hone's. served::NAME is the one here, or else Hone's own.
#pragma once

#include "clblast/dropin/arguments.hpp"
#include "library/shapes.hpp"
#include "runtime/opencl/opencl.hpp"

namespace hone::dropin::served {

using namespace ::hone;

// For the routines to which order makes no difference, and which BLAS does not run backwards.
inline VectorView forwards(VectorView x) {
  return {x.buffer, x.offset,
          x.increment < 0 ? static_cast<ptrdiff_t>(0 - static_cast<size_t>(x.increment)) : x.increment};
}

template <typename T>
Status scal(size_t n, Scalar<T> alpha, VectorView x, cl_command_queue queue, cl_event* event) {
  return hone::scal<T>(n, alpha, forwards(x), queue, event);
}

template <typename T>
inline constexpr size_t kParts = std::is_same_v<Scalar<T>, Real<T>> ? 1 : 2;

// CLBlast counts the offset of a real result in complex elements.
template <typename T>
Status nrm2(size_t n, VectorView x, ResultView result, cl_command_queue queue, cl_event* event) {
  return hone::nrm2<T>(n, forwards(x), {result.buffer, kParts<T> * result.offset}, queue, event);
}

template <typename T>
Status asum(size_t n, VectorView x, ResultView result, cl_command_queue queue, cl_event* event) {
  return hone::asum<T>(n, forwards(x), {result.buffer, kParts<T> * result.offset}, queue, event);
}

// CLBlast's sum of complex numbers is complex, where Hone's adds both parts up.
template <typename T>
Status sum(size_t n, VectorView x, ResultView result, cl_command_queue queue, cl_event* event) {
  if (kParts<T> == 1) return hone::sum<T>(n, forwards(x), result, queue, event);
  const auto add_up = [&](size_t part, cl_event* done) {
    return hone::sum<Real<T>>(n, {x.buffer, 2 * x.offset + part, 2 * forwards(x).increment},
                              {result.buffer, 2 * result.offset + part}, queue, done);
  };
  const Status status = add_up(0, nullptr);
  clEnqueueBarrier(queue);
  return status.ok() ? add_up(1, event) : status;
}

// BLAS has no answer for a negative increment, so the vector is first copied in its order.
template <typename T, auto search>
Status find_index(size_t n, VectorView x, ResultView result, cl_command_queue queue, cl_event* event) {
  if (x.increment > 0) return search(n, x, result, queue, event);
  const cl::Buffer copy(cl::CommandQueue(queue, true).getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, n * sizeof(T));
  const Status copied = hone::copy<T>(n, x, copy(), queue);
  clEnqueueBarrier(queue);
  return copied.ok() ? search(n, copy(), result, queue, event) : copied;
}

template <typename T>
inline constexpr auto iamax = find_index<T, hone::iamax<T>>;
template <typename T>
inline constexpr auto iamin = find_index<T, hone::iamin<T>>;
template <typename T>
inline constexpr auto imax = find_index<T, hone::imax<T>>;
template <typename T>
inline constexpr auto imin = find_index<T, hone::imin<T>>;

// In a rank update, CLBlast takes either transposition for the one that the routine has.
template <Transpose meant, auto update, typename... Rest>
Status either_transposition(Layout layout, Triangle triangle, Transpose trans, const Rest&... rest) {
  return update(layout, triangle, trans == Transpose::no ? trans : meant, rest...);
}

template <typename T, typename... Arguments>
Status syrk(const Arguments&... arguments) {
  return either_transposition<Transpose::yes, hone::syrk<T>>(arguments...);
}

template <typename T, typename... Arguments>
Status syr2k(const Arguments&... arguments) {
  return either_transposition<Transpose::yes, hone::syr2k<T>>(arguments...);
}

template <typename T, typename... Arguments>
Status herk(const Arguments&... arguments) {
  return either_transposition<Transpose::conjugate, hone::herk<T>>(arguments...);
}

template <typename T, typename... Arguments>
Status her2k(const Arguments&... arguments) {
  return either_transposition<Transpose::conjugate, hone::her2k<T>>(arguments...);
}

// GemmBatched lets a factor's lines overlap, as those of a sliding window do. BLAS does not, so they are copied apart.
template <typename Element>
class SeparateLines {
 public:
  SeparateLines(Shape shape, const MatrixList& given, size_t batch, cl_command_queue queue) : matrices(given) {
    if (given.ld >= shape.rows) return;
    std::vector<size_t> sources;
    std::vector<size_t> targets;
    for (size_t i = 0; i < batch; ++i) {
      offsets_.push_back(targets.size() * shape.rows);
      for (size_t line = 0; line < shape.columns; ++line) {
        sources.push_back(given.offsets[i] + line * given.ld);
        targets.push_back(targets.size() * shape.rows);
      }
    }
    const size_t bytes = targets.size() * shape.rows * sizeof(Element);
    copy_ = cl::Buffer(cl::CommandQueue(queue, true).getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes);
    const cl_uchar zero = 0;
    clEnqueueFillBuffer(queue, copy_(), &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr);
    clEnqueueBarrier(queue);
    const std::vector<Scalar<Element>> ones(targets.size(), 1);
    status = hone::axpy_batched<Element>(shape.rows, ones.data(), {given.buffer, 1, sources.data()},
                                         {copy_(), 1, targets.data()}, targets.size(), queue);
    clEnqueueBarrier(queue);
    matrices = {copy_(), shape.rows, offsets_.data()};
  }
  SeparateLines(const SeparateLines&) = delete;

  MatrixList matrices;
  Status status = {HONE_SUCCESS};

 private:
  cl::Buffer copy_;
  std::vector<size_t> offsets_;
};

template <typename T>
Status gemm_batched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k,
                    const Scalar<T>* alphas, const MatrixList& a, const MatrixList& b, const Scalar<T>* betas,
                    const MatrixList& c, size_t batch, cl_command_queue queue, cl_event* event) {
  const auto stored = [&](size_t height, size_t width, Transpose op) {
    return matrix(height, width, static_cast<clblast::Transpose>(op)).in_layout(static_cast<clblast::Layout>(layout));
  };
  const SeparateLines<T> left(stored(m, k, transa), a, batch, queue);
  const SeparateLines<T> right(stored(k, n, transb), b, batch, queue);
  if (!left.status.ok() || !right.status.ok()) return left.status.ok() ? right.status : left.status;
  return hone::gemm_batched<T>(layout, transa, transb, m, n, k, alphas, left.matrices, right.matrices, betas, c, batch,
                               queue, event);
}

}  // namespace hone::dropin::served
