// Hone's BLAS and FFT, for C++11 and later. hone.h describes the routines.
#ifndef HONE_HONE_HPP
#define HONE_HONE_HPP

#include <complex>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "hone/hone.h"

namespace hone {

enum class Layout { row_major = HONE_ROW_MAJOR, column_major = HONE_COLUMN_MAJOR };
enum class Transpose { no = HONE_NO_TRANSPOSE, yes = HONE_TRANSPOSE, conjugate = HONE_CONJUGATE_TRANSPOSE };
enum class Triangle { upper = HONE_UPPER, lower = HONE_LOWER };
enum class Diagonal { non_unit = HONE_NON_UNIT, unit = HONE_UNIT };
enum class Side { left = HONE_LEFT, right = HONE_RIGHT };

/// Element types that name the 16-bit precisions.
struct Half {
  std::uint16_t bits;
};
struct BFloat16 {
  std::uint16_t bits;
};

struct Status {
  hone_status code;

  bool ok() const { return code == HONE_SUCCESS; }
  /// Valid until this thread's next failed call.
  const char* message() const { return ok() ? "success" : hone_last_error(); }
};

/// A matrix in a buffer; `stride` leads to the next one of a batch. All count elements.
struct MatrixView {
  // NOLINTNEXTLINE(bugprone-easily-swappable-parameters)
  MatrixView(cl_mem memory, size_t leading_dimension, size_t first_element = 0, size_t batch_stride = 0)
      : buffer(memory), ld(leading_dimension), offset(first_element), stride(batch_stride) {}

  cl_mem buffer;
  size_t ld, offset, stride;
};

/// A vector in a buffer.
struct VectorView {
  // NOLINTNEXTLINE(bugprone-easily-swappable-parameters, google-explicit-constructor)
  VectorView(cl_mem memory, size_t first_element = 0, ptrdiff_t step = 1)
      : buffer(memory), offset(first_element), increment(step) {}

  cl_mem buffer;
  size_t offset;
  ptrdiff_t increment;
};

/// Where a reduction writes its value.
struct ResultView {
  // NOLINTNEXTLINE(google-explicit-constructor)
  ResultView(cl_mem memory, size_t element = 0) : buffer(memory), offset(element) {}

  cl_mem buffer;
  size_t offset;
};

/// Matrices in one buffer, with an offset for each of a batch.
struct MatrixList {
  cl_mem buffer;
  size_t ld;
  const size_t* offsets;
};

namespace detail {

template <typename Element>
struct Routines;

#define HONE_FORWARD(name, function)           \
  template <typename... Arguments>             \
  static Status name(Arguments... arguments) { \
    return {function(arguments...)};           \
  }
#define HONE_SAME(P, name) HONE_FORWARD(name, hone_##P##name)
// In a real precision, the conjugating routines are the plain ones.
#define HONE_DEFINE_ROUTINES(Element, ScalarType, RealType, P, plain, conjugating, he) \
  template <>                                                                          \
  struct Routines<Element> {                                                           \
    using Scalar = ScalarType;                                                         \
    using Real = RealType;                                                             \
    HONE_SAME(P, axpy)                                                                 \
    HONE_SAME(P, scal)                                                                 \
    HONE_SAME(P, copy)                                                                 \
    HONE_SAME(P, swap)                                                                 \
    HONE_SAME(P, nrm2)                                                                 \
    HONE_SAME(P, asum)                                                                 \
    HONE_SAME(P, iamax)                                                                \
    HONE_SAME(P, gemv)                                                                 \
    HONE_SAME(P, trsv)                                                                 \
    HONE_SAME(P, omatcopy)                                                             \
    HONE_SAME(P, gemm_strided_batched)                                                 \
    HONE_SAME(P, gemm_batched)                                                         \
    HONE_SAME(P, trmm)                                                                 \
    HONE_SAME(P, trsm)                                                                 \
    HONE_SAME(P, symm)                                                                 \
    HONE_SAME(P, syrk)                                                                 \
    HONE_SAME(P, syr2k)                                                                \
    HONE_FORWARD(dot, hone_##P##dot##plain)                                            \
    HONE_FORWARD(dotc, hone_##P##dot##conjugating)                                     \
    HONE_FORWARD(ger, hone_##P##ger##plain)                                            \
    HONE_FORWARD(gerc, hone_##P##ger##conjugating)                                     \
    HONE_FORWARD(hemm, hone_##P##he##mm)                                               \
    HONE_FORWARD(herk, hone_##P##he##rk)                                               \
    HONE_FORWARD(her2k, hone_##P##he##r2k)                                             \
  };
HONE_DEFINE_ROUTINES(Half, float, float, h, , , sy)
HONE_DEFINE_ROUTINES(BFloat16, float, float, b, , , sy)
HONE_DEFINE_ROUTINES(float, float, float, s, , , sy)
HONE_DEFINE_ROUTINES(double, double, double, d, , , sy)
HONE_DEFINE_ROUTINES(std::complex<float>, std::complex<float>, float, c, u, c, he)
HONE_DEFINE_ROUTINES(std::complex<double>, std::complex<double>, double, z, u, c, he)
#undef HONE_DEFINE_ROUTINES
#undef HONE_SAME
#undef HONE_FORWARD

inline float plain(float value) { return value; }
inline double plain(double value) { return value; }
inline cl_float2 plain(std::complex<float> value) { return {{value.real(), value.imag()}}; }
inline cl_double2 plain(std::complex<double> value) { return {{value.real(), value.imag()}}; }
inline hone_layout plain(Layout value) { return static_cast<hone_layout>(value); }
inline hone_transpose plain(Transpose value) { return static_cast<hone_transpose>(value); }
inline hone_triangle plain(Triangle value) { return static_cast<hone_triangle>(value); }
inline hone_diagonal plain(Diagonal value) { return static_cast<hone_diagonal>(value); }
inline hone_side plain(Side value) { return static_cast<hone_side>(value); }

// OpenCL's vector types are aligned more strictly than std::complex, so an array has to be copied.
template <typename Value>
auto plain(const Value* values, size_t count) -> std::vector<decltype(plain(*values))> {
  std::vector<decltype(plain(*values))> copies;
  for (size_t i = 0; values != nullptr && i < count; ++i) copies.push_back(plain(values[i]));
  return copies;
}

}  // namespace detail

template <typename Element>
using Scalar = typename detail::Routines<Element>::Scalar;
template <typename Element>
using Real = typename detail::Routines<Element>::Real;

template <typename Element>
Status axpy(size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::axpy(n, detail::plain(alpha), x.buffer, x.offset, x.increment, y.buffer, y.offset,
                                         y.increment, queue, event);
}

template <typename Element>
Status scal(size_t n, Scalar<Element> alpha, const VectorView& x, cl_command_queue queue, cl_event* event = nullptr) {
  return detail::Routines<Element>::scal(n, detail::plain(alpha), x.buffer, x.offset, x.increment, queue, event);
}

template <typename Element>
Status copy(size_t n, const VectorView& x, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  return detail::Routines<Element>::copy(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, queue,
                                         event);
}

template <typename Element>
Status swap(size_t n, const VectorView& x, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  return detail::Routines<Element>::swap(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, queue,
                                         event);
}

/// In a complex precision this is dotu.
template <typename Element>
Status dot(size_t n, const VectorView& x, const VectorView& y, const ResultView& result, cl_command_queue queue,
           cl_event* event = nullptr) {
  return detail::Routines<Element>::dot(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment,
                                        result.buffer, result.offset, queue, event);
}

template <typename Element>
Status dotc(size_t n, const VectorView& x, const VectorView& y, const ResultView& result, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::dotc(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment,
                                         result.buffer, result.offset, queue, event);
}

template <typename Element>
Status nrm2(size_t n, const VectorView& x, const ResultView& result, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::nrm2(n, x.buffer, x.offset, x.increment, result.buffer, result.offset, queue,
                                         event);
}

template <typename Element>
Status asum(size_t n, const VectorView& x, const ResultView& result, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::asum(n, x.buffer, x.offset, x.increment, result.buffer, result.offset, queue,
                                         event);
}

template <typename Element>
Status iamax(size_t n, const VectorView& x, const ResultView& result, cl_command_queue queue,
             cl_event* event = nullptr) {
  return detail::Routines<Element>::iamax(n, x.buffer, x.offset, x.increment, result.buffer, result.offset, queue,
                                          event);
}

template <typename Element>
Status gemv(Layout layout, Transpose transa, size_t m, size_t n, Scalar<Element> alpha, const MatrixView& a,
            const VectorView& x, Scalar<Element> beta, const VectorView& y, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::gemv(detail::plain(layout), detail::plain(transa), m, n, detail::plain(alpha),
                                         a.buffer, a.offset, a.ld, x.buffer, x.offset, x.increment, detail::plain(beta),
                                         y.buffer, y.offset, y.increment, queue, event);
}

/// In a complex precision this is geru.
template <typename Element>
Status ger(Layout layout, size_t m, size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y,
           const MatrixView& a, cl_command_queue queue, cl_event* event = nullptr) {
  return detail::Routines<Element>::ger(detail::plain(layout), m, n, detail::plain(alpha), x.buffer, x.offset,
                                        x.increment, y.buffer, y.offset, y.increment, a.buffer, a.offset, a.ld, queue,
                                        event);
}

template <typename Element>
Status gerc(Layout layout, size_t m, size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y,
            const MatrixView& a, cl_command_queue queue, cl_event* event = nullptr) {
  return detail::Routines<Element>::gerc(detail::plain(layout), m, n, detail::plain(alpha), x.buffer, x.offset,
                                         x.increment, y.buffer, y.offset, y.increment, a.buffer, a.offset, a.ld, queue,
                                         event);
}

template <typename Element>
Status trsv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, const MatrixView& a,
            const VectorView& x, cl_command_queue queue, cl_event* event = nullptr) {
  return detail::Routines<Element>::trsv(detail::plain(layout), detail::plain(triangle), detail::plain(transa),
                                         detail::plain(diagonal), n, a.buffer, a.offset, a.ld, x.buffer, x.offset,
                                         x.increment, queue, event);
}

template <typename Element>
Status omatcopy(Layout layout, Transpose transa, size_t m, size_t n, Scalar<Element> alpha, const MatrixView& a,
                const MatrixView& b, cl_command_queue queue, cl_event* event = nullptr) {
  return detail::Routines<Element>::omatcopy(detail::plain(layout), detail::plain(transa), m, n, detail::plain(alpha),
                                             a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, queue, event);
}

template <typename Element>
Status gemm_strided_batched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k,
                            Scalar<Element> alpha, const MatrixView& a, const MatrixView& b, Scalar<Element> beta,
                            const MatrixView& c, size_t batch, cl_command_queue queue, cl_event* event = nullptr) {
  return detail::Routines<Element>::gemm_strided_batched(
      detail::plain(layout), detail::plain(transa), detail::plain(transb), m, n, k, detail::plain(alpha), a.buffer,
      a.offset, a.ld, a.stride, b.buffer, b.offset, b.ld, b.stride, detail::plain(beta), c.buffer, c.offset, c.ld,
      c.stride, batch, queue, event);
}

template <typename Element>
Status gemm(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, Scalar<Element> alpha,
            const MatrixView& a, const MatrixView& b, Scalar<Element> beta, const MatrixView& c, cl_command_queue queue,
            cl_event* event = nullptr) {
  return gemm_strided_batched<Element>(layout, transa, transb, m, n, k, alpha, a, b, beta, c, 1, queue, event);
}

template <typename Element>
Status gemm_batched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k,
                    const Scalar<Element>* alphas, const MatrixList& a, const MatrixList& b,
                    const Scalar<Element>* betas, const MatrixList& c, size_t batch, cl_command_queue queue,
                    cl_event* event = nullptr) {
  return detail::Routines<Element>::gemm_batched(detail::plain(layout), detail::plain(transa), detail::plain(transb), m,
                                                 n, k, detail::plain(alphas, batch).data(), a.buffer, a.offsets, a.ld,
                                                 b.buffer, b.offsets, b.ld, detail::plain(betas, batch).data(),
                                                 c.buffer, c.offsets, c.ld, batch, queue, event);
}

template <typename Element>
Status symm(Layout layout, Side side, Triangle triangle, size_t m, size_t n, Scalar<Element> alpha, const MatrixView& a,
            const MatrixView& b, Scalar<Element> beta, const MatrixView& c, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::symm(detail::plain(layout), detail::plain(side), detail::plain(triangle), m, n,
                                         detail::plain(alpha), a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld,
                                         detail::plain(beta), c.buffer, c.offset, c.ld, queue, event);
}

template <typename Element>
Status hemm(Layout layout, Side side, Triangle triangle, size_t m, size_t n, Scalar<Element> alpha, const MatrixView& a,
            const MatrixView& b, Scalar<Element> beta, const MatrixView& c, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::hemm(detail::plain(layout), detail::plain(side), detail::plain(triangle), m, n,
                                         detail::plain(alpha), a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld,
                                         detail::plain(beta), c.buffer, c.offset, c.ld, queue, event);
}

template <typename Element>
Status syrk(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, Scalar<Element> alpha,
            const MatrixView& a, Scalar<Element> beta, const MatrixView& c, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::syrk(detail::plain(layout), detail::plain(triangle), detail::plain(trans), n, k,
                                         detail::plain(alpha), a.buffer, a.offset, a.ld, detail::plain(beta), c.buffer,
                                         c.offset, c.ld, queue, event);
}

template <typename Element>
Status herk(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, Real<Element> alpha,
            const MatrixView& a, Real<Element> beta, const MatrixView& c, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::herk(detail::plain(layout), detail::plain(triangle), detail::plain(trans), n, k,
                                         alpha, a.buffer, a.offset, a.ld, beta, c.buffer, c.offset, c.ld, queue, event);
}

template <typename Element>
Status syr2k(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, Scalar<Element> alpha,
             const MatrixView& a, const MatrixView& b, Scalar<Element> beta, const MatrixView& c,
             cl_command_queue queue, cl_event* event = nullptr) {
  return detail::Routines<Element>::syr2k(detail::plain(layout), detail::plain(triangle), detail::plain(trans), n, k,
                                          detail::plain(alpha), a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld,
                                          detail::plain(beta), c.buffer, c.offset, c.ld, queue, event);
}

template <typename Element>
Status her2k(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, Scalar<Element> alpha,
             const MatrixView& a, const MatrixView& b, Real<Element> beta, const MatrixView& c, cl_command_queue queue,
             cl_event* event = nullptr) {
  return detail::Routines<Element>::her2k(detail::plain(layout), detail::plain(triangle), detail::plain(trans), n, k,
                                          detail::plain(alpha), a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld,
                                          beta, c.buffer, c.offset, c.ld, queue, event);
}

template <typename Element>
Status trmm(Layout layout, Side side, Triangle triangle, Transpose transa, Diagonal diagonal, size_t m, size_t n,
            Scalar<Element> alpha, const MatrixView& a, const MatrixView& b, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::trmm(detail::plain(layout), detail::plain(side), detail::plain(triangle),
                                         detail::plain(transa), detail::plain(diagonal), m, n, detail::plain(alpha),
                                         a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, queue, event);
}

template <typename Element>
Status trsm(Layout layout, Side side, Triangle triangle, Transpose transa, Diagonal diagonal, size_t m, size_t n,
            Scalar<Element> alpha, const MatrixView& a, const MatrixView& b, cl_command_queue queue,
            cl_event* event = nullptr) {
  return detail::Routines<Element>::trsm(detail::plain(layout), detail::plain(side), detail::plain(triangle),
                                         detail::plain(transa), detail::plain(diagonal), m, n, detail::plain(alpha),
                                         a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, queue, event);
}

enum class FftDirection { forward = HONE_FFT_FORWARD, backward = HONE_FFT_BACKWARD };

/// A complex transform of packed data, out of place. `Real` is float or double. Set the other members as needed.
template <typename Real>
hone_fft_description fft_description(FftDirection direction, const std::vector<size_t>& lengths, size_t batch = 1) {
  static_assert(std::is_same<Real, float>::value || std::is_same<Real, double>::value, "float or double");
  hone_fft_description description = hone_fft_description();
  description.precision = std::is_same<Real, float>::value ? HONE_F32 : HONE_F64;
  description.direction = static_cast<hone_fft_direction>(direction);
  description.rank = lengths.size();
  for (size_t i = 0; i < lengths.size() && i < 3; ++i) description.lengths[i] = lengths[i];
  description.batch = batch;
  return description;
}

/// The first element of a transform's input or output.
using FftView = ResultView;

/// Owns a hone_fft_plan.
class FftPlan {
 public:
  Status create(const hone_fft_description& description, cl_command_queue queue) {
    hone_fft_plan created = nullptr;
    const hone_status code = hone_fft_plan_create(&description, queue, &created);
    plan_.reset(created);
    return {code};
  }

  Status execute(FftView input, FftView output, cl_command_queue queue, cl_event* event = nullptr) const {
    return {hone_fft_execute(plan_.get(), input.buffer, input.offset, output.buffer, output.offset, queue, event)};
  }

  const char* kernel() const { return hone_fft_plan_kernel(plan_.get()); }

 private:
  std::unique_ptr<hone_fft_plan_s, void (*)(hone_fft_plan)> plan_{nullptr, hone_fft_plan_destroy};
};

}  // namespace hone

#endif
