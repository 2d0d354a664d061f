// Hone's BLAS, for C++11 and later. hone.h describes the routines.
#ifndef HONE_HONE_HPP
#define HONE_HONE_HPP

#include <complex>
#include <cstdint>

#include "hone/hone.h"

namespace hone {

enum class Layout { row_major = HONE_ROW_MAJOR, column_major = HONE_COLUMN_MAJOR };
enum class Transpose { no = HONE_NO_TRANSPOSE, yes = HONE_TRANSPOSE, conjugate = HONE_CONJUGATE_TRANSPOSE };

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

namespace detail {

template <typename Element>
struct Routines;

#define HONE_DEFINE_ROUTINES(Element, ScalarType, letter)         \
  template <>                                                     \
  struct Routines<Element> {                                      \
    using Scalar = ScalarType;                                    \
    template <typename... Arguments>                              \
    static Status gemm(Arguments... arguments) {                  \
      return {hone_##letter##gemm_strided_batched(arguments...)}; \
    }                                                             \
  };
HONE_DEFINE_ROUTINES(Half, float, h)
HONE_DEFINE_ROUTINES(BFloat16, float, b)
HONE_DEFINE_ROUTINES(float, float, s)
HONE_DEFINE_ROUTINES(double, double, d)
HONE_DEFINE_ROUTINES(std::complex<float>, std::complex<float>, c)
HONE_DEFINE_ROUTINES(std::complex<double>, std::complex<double>, z)
#undef HONE_DEFINE_ROUTINES

inline float plain(float value) { return value; }
inline double plain(double value) { return value; }
inline cl_float2 plain(std::complex<float> value) { return {{value.real(), value.imag()}}; }
inline cl_double2 plain(std::complex<double> value) { return {{value.real(), value.imag()}}; }

}  // namespace detail

template <typename Element>
using Scalar = typename detail::Routines<Element>::Scalar;

template <typename Element>
Status gemm_strided_batched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k,
                            Scalar<Element> alpha, const MatrixView& a, const MatrixView& b, Scalar<Element> beta,
                            const MatrixView& c, size_t batch, cl_command_queue queue, cl_event* event = nullptr) {
  return detail::Routines<Element>::gemm(static_cast<hone_layout>(layout), static_cast<hone_transpose>(transa),
                                         static_cast<hone_transpose>(transb), m, n, k, detail::plain(alpha), a.buffer,
                                         a.offset, a.ld, a.stride, b.buffer, b.offset, b.ld, b.stride,
                                         detail::plain(beta), c.buffer, c.offset, c.ld, c.stride, batch, queue, event);
}

template <typename Element>
Status gemm(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, Scalar<Element> alpha,
            const MatrixView& a, const MatrixView& b, Scalar<Element> beta, const MatrixView& c, cl_command_queue queue,
            cl_event* event = nullptr) {
  return gemm_strided_batched<Element>(layout, transa, transb, m, n, k, alpha, a, b, beta, c, 1, queue, event);
}

}  // namespace hone

#endif
