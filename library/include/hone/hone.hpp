// Hone's BLAS and FFT, for C++11 and later. hone.h describes the routines.
#ifndef HONE_HONE_HPP
#define HONE_HONE_HPP

#include <complex>
#include <cstdint>
#include <memory>
#include <tuple>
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

/// Elements that follow each other, such as a packed triangle or an image.
using ArrayView = ResultView;

/// Vectors in one buffer, with an offset for each of a batch.
struct VectorList {
  cl_mem buffer;
  ptrdiff_t increment;
  const size_t* offsets;
};

/// Matrices in one buffer, with an offset for each of a batch.
struct MatrixList {
  cl_mem buffer;
  size_t ld;
  const size_t* offsets;
};

namespace detail {

template <size_t Place, typename ScalarType, typename RealType = ScalarType>
struct Described {
  enum : size_t { kPlace = Place };
  using Scalar = ScalarType;
  using Real = RealType;
};

template <typename Element>
struct Traits;
template <>
struct Traits<Half> : Described<HONE_F16, float> {};
template <>
struct Traits<BFloat16> : Described<HONE_BF16, float> {};
template <>
struct Traits<float> : Described<HONE_F32, float> {};
template <>
struct Traits<double> : Described<HONE_F64, double> {};
template <>
struct Traits<std::complex<float>> : Described<HONE_C32, std::complex<float>, float> {};
template <>
struct Traits<std::complex<double>> : Described<HONE_C64, std::complex<double>, double> {};

/// The element's one among a routine's C functions, which are in the order of hone_precision.
template <typename Element, typename... Functions>
typename std::tuple_element<Traits<Element>::kPlace, std::tuple<Functions...>>::type pick(Functions... functions) {
  return std::get<Traits<Element>::kPlace>(std::make_tuple(functions...));
}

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
using Scalar = typename detail::Traits<Element>::Scalar;
template <typename Element>
using Real = typename detail::Traits<Element>::Real;

/* scripts/generate-api writes what follows from library/routines.toml. */
/* clang-format off */
/// y = alpha x + y.
template <typename Element>
Status axpy(size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y, cl_command_queue queue, cl_event*
      event = nullptr) {
  const auto function = detail::pick<Element>(hone_haxpy, hone_baxpy, hone_saxpy, hone_daxpy, hone_caxpy, hone_zaxpy);
  return {function(n, detail::plain(alpha), x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, queue,
      event)};
}

/// x = alpha x.
template <typename Element>
Status scal(size_t n, Scalar<Element> alpha, const VectorView& x, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hscal, hone_bscal, hone_sscal, hone_dscal, hone_cscal, hone_zscal);
  return {function(n, detail::plain(alpha), x.buffer, x.offset, x.increment, queue, event)};
}

/// y = alpha x + beta y.
template <typename Element>
Status axpby(size_t n, Scalar<Element> alpha, const VectorView& x, Scalar<Element> beta, const VectorView& y,
      cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_haxpby, hone_baxpby, hone_saxpby, hone_daxpby, hone_caxpby,
      hone_zaxpby);
  return {function(n, detail::plain(alpha), x.buffer, x.offset, x.increment, detail::plain(beta), y.buffer, y.offset,
      y.increment, queue, event)};
}

/// y = x.
template <typename Element>
Status copy(size_t n, const VectorView& x, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hcopy, hone_bcopy, hone_scopy, hone_dcopy, hone_ccopy, hone_zcopy);
  return {function(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, queue, event)};
}

/// Exchanges x and y.
template <typename Element>
Status swap(size_t n, const VectorView& x, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hswap, hone_bswap, hone_sswap, hone_dswap, hone_cswap, hone_zswap);
  return {function(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, queue, event)};
}

/// result = the sum of x[i] y[i].
template <typename Element>
Status dot(size_t n, const VectorView& x, const VectorView& y, const ResultView& result, cl_command_queue queue,
      cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hdot, hone_bdot, hone_sdot, hone_ddot, hone_cdotu, hone_zdotu);
  return {function(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, result.buffer, result.offset,
      queue, event)};
}

/// result = the sum of conj(x[i]) y[i]. In a real precision this is dot.
template <typename Element>
Status dotc(size_t n, const VectorView& x, const VectorView& y, const ResultView& result, cl_command_queue queue,
      cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hdot, hone_bdot, hone_sdot, hone_ddot, hone_cdotc, hone_zdotc);
  return {function(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, result.buffer, result.offset,
      queue, event)};
}

/// result = the Euclidean length of x.
template <typename Element>
Status nrm2(size_t n, const VectorView& x, const ResultView& result, cl_command_queue queue, cl_event* event = nullptr)
      {
  const auto function = detail::pick<Element>(hone_hnrm2, hone_bnrm2, hone_snrm2, hone_dnrm2, hone_cnrm2, hone_znrm2);
  return {function(n, x.buffer, x.offset, x.increment, result.buffer, result.offset, queue, event)};
}

/// result = the sum of |re| + |im| over x.
template <typename Element>
Status asum(size_t n, const VectorView& x, const ResultView& result, cl_command_queue queue, cl_event* event = nullptr)
      {
  const auto function = detail::pick<Element>(hone_hasum, hone_basum, hone_sasum, hone_dasum, hone_casum, hone_zasum);
  return {function(n, x.buffer, x.offset, x.increment, result.buffer, result.offset, queue, event)};
}

/// result = the first index of the largest |re| + |im| in x.
template <typename Element>
Status iamax(size_t n, const VectorView& x, const ResultView& result, cl_command_queue queue, cl_event* event = nullptr)
      {
  const auto function = detail::pick<Element>(hone_hiamax, hone_biamax, hone_siamax, hone_diamax, hone_ciamax,
      hone_ziamax);
  return {function(n, x.buffer, x.offset, x.increment, result.buffer, result.offset, queue, event)};
}

/// result = the first index of the least |re| + |im| in x.
template <typename Element>
Status iamin(size_t n, const VectorView& x, const ResultView& result, cl_command_queue queue, cl_event* event = nullptr)
      {
  const auto function = detail::pick<Element>(hone_hiamin, hone_biamin, hone_siamin, hone_diamin, hone_ciamin,
      hone_ziamin);
  return {function(n, x.buffer, x.offset, x.increment, result.buffer, result.offset, queue, event)};
}

/// result = the first index of the largest element of x.
template <typename Element>
Status imax(size_t n, const VectorView& x, const ResultView& result, cl_command_queue queue, cl_event* event = nullptr)
      {
  const auto function = detail::pick<Element>(hone_himax, hone_bimax, hone_simax, hone_dimax, hone_cimax, hone_zimax);
  return {function(n, x.buffer, x.offset, x.increment, result.buffer, result.offset, queue, event)};
}

/// result = the first index of the least element of x.
template <typename Element>
Status imin(size_t n, const VectorView& x, const ResultView& result, cl_command_queue queue, cl_event* event = nullptr)
      {
  const auto function = detail::pick<Element>(hone_himin, hone_bimin, hone_simin, hone_dimin, hone_cimin, hone_zimin);
  return {function(n, x.buffer, x.offset, x.increment, result.buffer, result.offset, queue, event)};
}

/// result = the sum of re + im over x.
template <typename Element>
Status sum(size_t n, const VectorView& x, const ResultView& result, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsum, hone_bsum, hone_ssum, hone_dsum, hone_csum, hone_zsum);
  return {function(n, x.buffer, x.offset, x.increment, result.buffer, result.offset, queue, event)};
}

/// z = alpha x y + beta z, element by element.
template <typename Element>
Status had(size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y, Scalar<Element> beta, const
      VectorView& z, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hhad, hone_bhad, hone_shad, hone_dhad, hone_chad, hone_zhad);
  return {function(n, detail::plain(alpha), x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment,
      detail::plain(beta), z.buffer, z.offset, z.increment, queue, event)};
}

/// axpy for `batch` pairs of vectors with their own scalars and offsets.
template <typename Element>
Status axpy_batched(size_t n, const Scalar<Element>* alphas, const VectorList& x, const VectorList& y, size_t batch,
      cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_haxpy_batched, hone_baxpy_batched, hone_saxpy_batched,
      hone_daxpy_batched, hone_caxpy_batched, hone_zaxpy_batched);
  return {function(n, detail::plain(alphas, batch).data(), x.buffer, x.offsets, x.increment, y.buffer, y.offsets,
      y.increment, batch, queue, event)};
}

/// x, y = cosine x + sine y, cosine y - sine x.
template <typename Element>
Status rot(size_t n, const VectorView& x, const VectorView& y, Real<Element> cosine, Real<Element> sine,
      cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hrot, hone_brot, hone_srot, hone_drot, hone_crot, hone_zrot);
  return {function(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, cosine, sine, queue, event)};
}

/// Finds the rotation c, s that turns a, b into r, 0.
template <typename Element>
Status rotg(const ArrayView& a, const ArrayView& b, const ArrayView& c, const ArrayView& s, cl_command_queue queue,
      cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(nullptr, nullptr, hone_srotg, hone_drotg, nullptr, nullptr);
  return {function(a.buffer, a.offset, b.buffer, b.offset, c.buffer, c.offset, s.buffer, s.offset, queue, event)};
}

/// Applies a modified Givens rotation to x and y.
template <typename Element>
Status rotm(size_t n, const VectorView& x, const VectorView& y, const ArrayView& rotation, cl_command_queue queue,
      cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hrotm, hone_brotm, hone_srotm, hone_drotm, nullptr, nullptr);
  return {function(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, rotation.buffer,
      rotation.offset, queue, event)};
}

/// Finds the modified Givens rotation that zeroes y1, with the weights d1 and d2.
template <typename Element>
Status rotmg(const ArrayView& d1, const ArrayView& d2, const ArrayView& x1, const ArrayView& y1, const ArrayView&
      rotation, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(nullptr, nullptr, hone_srotmg, hone_drotmg, nullptr, nullptr);
  return {function(d1.buffer, d1.offset, d2.buffer, d2.offset, x1.buffer, x1.offset, y1.buffer, y1.offset,
      rotation.buffer, rotation.offset, queue, event)};
}

/// axpy with scalars that the device works out from numbers in buffers.
template <typename Element>
Status axpy_indirect(size_t n, const hone_scalar& alpha, const VectorView& x, const VectorView& y, cl_command_queue
      queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_haxpy_indirect, hone_baxpy_indirect, hone_saxpy_indirect,
      hone_daxpy_indirect, hone_caxpy_indirect, hone_zaxpy_indirect);
  return {function(n, &alpha, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, queue, event)};
}

/// scal with scalars that the device works out from numbers in buffers.
template <typename Element>
Status scal_indirect(size_t n, const hone_scalar& alpha, const VectorView& x, cl_command_queue queue, cl_event* event =
      nullptr) {
  const auto function = detail::pick<Element>(hone_hscal_indirect, hone_bscal_indirect, hone_sscal_indirect,
      hone_dscal_indirect, hone_cscal_indirect, hone_zscal_indirect);
  return {function(n, &alpha, x.buffer, x.offset, x.increment, queue, event)};
}

/// axpby with scalars that the device works out from numbers in buffers.
template <typename Element>
Status axpby_indirect(size_t n, const hone_scalar& alpha, const VectorView& x, const hone_scalar& beta, const
      VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_haxpby_indirect, hone_baxpby_indirect, hone_saxpby_indirect,
      hone_daxpby_indirect, hone_caxpby_indirect, hone_zaxpby_indirect);
  return {function(n, &alpha, x.buffer, x.offset, x.increment, &beta, y.buffer, y.offset, y.increment, queue, event)};
}

/// had with scalars that the device works out from numbers in buffers.
template <typename Element>
Status had_indirect(size_t n, const hone_scalar& alpha, const VectorView& x, const VectorView& y, const hone_scalar&
      beta, const VectorView& z, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hhad_indirect, hone_bhad_indirect, hone_shad_indirect,
      hone_dhad_indirect, hone_chad_indirect, hone_zhad_indirect);
  return {function(n, &alpha, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, &beta, z.buffer,
      z.offset, z.increment, queue, event)};
}

/// rot with scalars that the device works out from numbers in buffers.
template <typename Element>
Status rot_indirect(size_t n, const VectorView& x, const VectorView& y, const hone_scalar& cosine, const hone_scalar&
      sine, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hrot_indirect, hone_brot_indirect, hone_srot_indirect,
      hone_drot_indirect, hone_crot_indirect, hone_zrot_indirect);
  return {function(n, x.buffer, x.offset, x.increment, y.buffer, y.offset, y.increment, &cosine, &sine, queue, event)};
}

/// y = alpha op(A) x + beta y, where A is m x n.
template <typename Element>
Status gemv(Layout layout, Transpose transa, size_t m, size_t n, Scalar<Element> alpha, const MatrixView& a, const
      VectorView& x, Scalar<Element> beta, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hgemv, hone_bgemv, hone_sgemv, hone_dgemv, hone_cgemv, hone_zgemv);
  return {function(detail::plain(layout), detail::plain(transa), m, n, detail::plain(alpha), a.buffer, a.offset, a.ld,
      x.buffer, x.offset, x.increment, detail::plain(beta), y.buffer, y.offset, y.increment, queue, event)};
}

/// A = alpha x y^T + A, where A is m x n.
template <typename Element>
Status ger(Layout layout, size_t m, size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y, const
      MatrixView& a, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hger, hone_bger, hone_sger, hone_dger, hone_cgeru, hone_zgeru);
  return {function(detail::plain(layout), m, n, detail::plain(alpha), x.buffer, x.offset, x.increment, y.buffer,
      y.offset, y.increment, a.buffer, a.offset, a.ld, queue, event)};
}

/// A = alpha x y^H + A, where A is m x n. In a real precision this is ger.
template <typename Element>
Status gerc(Layout layout, size_t m, size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y, const
      MatrixView& a, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hger, hone_bger, hone_sger, hone_dger, hone_cgerc, hone_zgerc);
  return {function(detail::plain(layout), m, n, detail::plain(alpha), x.buffer, x.offset, x.increment, y.buffer,
      y.offset, y.increment, a.buffer, a.offset, a.ld, queue, event)};
}

/// Solves op(A) x = b in place, where A is triangular.
template <typename Element>
Status trsv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, const MatrixView& a, const
      VectorView& x, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_htrsv, hone_btrsv, hone_strsv, hone_dtrsv, hone_ctrsv, hone_ztrsv);
  return {function(detail::plain(layout), detail::plain(triangle), detail::plain(transa), detail::plain(diagonal), n,
      a.buffer, a.offset, a.ld, x.buffer, x.offset, x.increment, queue, event)};
}

/// y = alpha op(A) x + beta y, where A is m x n with kl diagonals below the main one and ku above.
template <typename Element>
Status gbmv(Layout layout, Transpose transa, size_t m, size_t n, size_t kl, size_t ku, Scalar<Element> alpha, const
      MatrixView& a, const VectorView& x, Scalar<Element> beta, const VectorView& y, cl_command_queue queue, cl_event*
      event = nullptr) {
  const auto function = detail::pick<Element>(hone_hgbmv, hone_bgbmv, hone_sgbmv, hone_dgbmv, hone_cgbmv, hone_zgbmv);
  return {function(detail::plain(layout), detail::plain(transa), m, n, kl, ku, detail::plain(alpha), a.buffer, a.offset,
      a.ld, x.buffer, x.offset, x.increment, detail::plain(beta), y.buffer, y.offset, y.increment, queue, event)};
}

/// y = alpha A x + beta y, where A is symmetric.
template <typename Element>
Status symv(Layout layout, Triangle triangle, size_t n, Scalar<Element> alpha, const MatrixView& a, const VectorView& x,
      Scalar<Element> beta, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsymv, hone_bsymv, hone_ssymv, hone_dsymv, hone_csymv, hone_zsymv);
  return {function(detail::plain(layout), detail::plain(triangle), n, detail::plain(alpha), a.buffer, a.offset, a.ld,
      x.buffer, x.offset, x.increment, detail::plain(beta), y.buffer, y.offset, y.increment, queue, event)};
}

/// y = alpha A x + beta y, where A is symmetric with k diagonals on each side.
template <typename Element>
Status sbmv(Layout layout, Triangle triangle, size_t n, size_t k, Scalar<Element> alpha, const MatrixView& a, const
      VectorView& x, Scalar<Element> beta, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsbmv, hone_bsbmv, hone_ssbmv, hone_dsbmv, hone_csbmv, hone_zsbmv);
  return {function(detail::plain(layout), detail::plain(triangle), n, k, detail::plain(alpha), a.buffer, a.offset, a.ld,
      x.buffer, x.offset, x.increment, detail::plain(beta), y.buffer, y.offset, y.increment, queue, event)};
}

/// y = alpha A x + beta y, where A is symmetric and packed.
template <typename Element>
Status spmv(Layout layout, Triangle triangle, size_t n, Scalar<Element> alpha, const ArrayView& ap, const VectorView& x,
      Scalar<Element> beta, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hspmv, hone_bspmv, hone_sspmv, hone_dspmv, hone_cspmv, hone_zspmv);
  return {function(detail::plain(layout), detail::plain(triangle), n, detail::plain(alpha), ap.buffer, ap.offset,
      x.buffer, x.offset, x.increment, detail::plain(beta), y.buffer, y.offset, y.increment, queue, event)};
}

/// y = alpha A x + beta y, where A is Hermitian. In a real precision this is symv.
template <typename Element>
Status hemv(Layout layout, Triangle triangle, size_t n, Scalar<Element> alpha, const MatrixView& a, const VectorView& x,
      Scalar<Element> beta, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsymv, hone_bsymv, hone_ssymv, hone_dsymv, hone_chemv, hone_zhemv);
  return {function(detail::plain(layout), detail::plain(triangle), n, detail::plain(alpha), a.buffer, a.offset, a.ld,
      x.buffer, x.offset, x.increment, detail::plain(beta), y.buffer, y.offset, y.increment, queue, event)};
}

/// y = alpha A x + beta y, where A is Hermitian with k diagonals on each side. In a real precision this is sbmv.
template <typename Element>
Status hbmv(Layout layout, Triangle triangle, size_t n, size_t k, Scalar<Element> alpha, const MatrixView& a, const
      VectorView& x, Scalar<Element> beta, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsbmv, hone_bsbmv, hone_ssbmv, hone_dsbmv, hone_chbmv, hone_zhbmv);
  return {function(detail::plain(layout), detail::plain(triangle), n, k, detail::plain(alpha), a.buffer, a.offset, a.ld,
      x.buffer, x.offset, x.increment, detail::plain(beta), y.buffer, y.offset, y.increment, queue, event)};
}

/// y = alpha A x + beta y, where A is Hermitian and packed. In a real precision this is spmv.
template <typename Element>
Status hpmv(Layout layout, Triangle triangle, size_t n, Scalar<Element> alpha, const ArrayView& ap, const VectorView& x,
      Scalar<Element> beta, const VectorView& y, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hspmv, hone_bspmv, hone_sspmv, hone_dspmv, hone_chpmv, hone_zhpmv);
  return {function(detail::plain(layout), detail::plain(triangle), n, detail::plain(alpha), ap.buffer, ap.offset,
      x.buffer, x.offset, x.increment, detail::plain(beta), y.buffer, y.offset, y.increment, queue, event)};
}

/// x = op(A) x, where A is triangular.
template <typename Element>
Status trmv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, const MatrixView& a, const
      VectorView& x, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_htrmv, hone_btrmv, hone_strmv, hone_dtrmv, hone_ctrmv, hone_ztrmv);
  return {function(detail::plain(layout), detail::plain(triangle), detail::plain(transa), detail::plain(diagonal), n,
      a.buffer, a.offset, a.ld, x.buffer, x.offset, x.increment, queue, event)};
}

/// x = op(A) x, where A is triangular with k diagonals beside the main one.
template <typename Element>
Status tbmv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, size_t k, const MatrixView&
      a, const VectorView& x, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_htbmv, hone_btbmv, hone_stbmv, hone_dtbmv, hone_ctbmv, hone_ztbmv);
  return {function(detail::plain(layout), detail::plain(triangle), detail::plain(transa), detail::plain(diagonal), n, k,
      a.buffer, a.offset, a.ld, x.buffer, x.offset, x.increment, queue, event)};
}

/// x = op(A) x, where A is triangular and packed.
template <typename Element>
Status tpmv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, const ArrayView& ap, const
      VectorView& x, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_htpmv, hone_btpmv, hone_stpmv, hone_dtpmv, hone_ctpmv, hone_ztpmv);
  return {function(detail::plain(layout), detail::plain(triangle), detail::plain(transa), detail::plain(diagonal), n,
      ap.buffer, ap.offset, x.buffer, x.offset, x.increment, queue, event)};
}

/// Solves op(A) x = b in place, where A is triangular with k diagonals beside the main one.
template <typename Element>
Status tbsv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, size_t k, const MatrixView&
      a, const VectorView& x, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_htbsv, hone_btbsv, hone_stbsv, hone_dtbsv, hone_ctbsv, hone_ztbsv);
  return {function(detail::plain(layout), detail::plain(triangle), detail::plain(transa), detail::plain(diagonal), n, k,
      a.buffer, a.offset, a.ld, x.buffer, x.offset, x.increment, queue, event)};
}

/// Solves op(A) x = b in place, where A is triangular and packed.
template <typename Element>
Status tpsv(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, size_t n, const ArrayView& ap, const
      VectorView& x, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_htpsv, hone_btpsv, hone_stpsv, hone_dtpsv, hone_ctpsv, hone_ztpsv);
  return {function(detail::plain(layout), detail::plain(triangle), detail::plain(transa), detail::plain(diagonal), n,
      ap.buffer, ap.offset, x.buffer, x.offset, x.increment, queue, event)};
}

/// A = alpha x x^T + A, where A is symmetric.
template <typename Element>
Status syr(Layout layout, Triangle triangle, size_t n, Scalar<Element> alpha, const VectorView& x, const MatrixView& a,
      cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsyr, hone_bsyr, hone_ssyr, hone_dsyr, hone_csyr, hone_zsyr);
  return {function(detail::plain(layout), detail::plain(triangle), n, detail::plain(alpha), x.buffer, x.offset,
      x.increment, a.buffer, a.offset, a.ld, queue, event)};
}

/// A = alpha x x^T + A, where A is symmetric and packed.
template <typename Element>
Status spr(Layout layout, Triangle triangle, size_t n, Scalar<Element> alpha, const VectorView& x, const ArrayView& ap,
      cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hspr, hone_bspr, hone_sspr, hone_dspr, hone_cspr, hone_zspr);
  return {function(detail::plain(layout), detail::plain(triangle), n, detail::plain(alpha), x.buffer, x.offset,
      x.increment, ap.buffer, ap.offset, queue, event)};
}

/// A = alpha x y^T + alpha y x^T + A, where A is symmetric.
template <typename Element>
Status syr2(Layout layout, Triangle triangle, size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y,
      const MatrixView& a, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsyr2, hone_bsyr2, hone_ssyr2, hone_dsyr2, hone_csyr2, hone_zsyr2);
  return {function(detail::plain(layout), detail::plain(triangle), n, detail::plain(alpha), x.buffer, x.offset,
      x.increment, y.buffer, y.offset, y.increment, a.buffer, a.offset, a.ld, queue, event)};
}

/// A = alpha x y^T + alpha y x^T + A, where A is symmetric and packed.
template <typename Element>
Status spr2(Layout layout, Triangle triangle, size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y,
      const ArrayView& ap, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hspr2, hone_bspr2, hone_sspr2, hone_dspr2, hone_cspr2, hone_zspr2);
  return {function(detail::plain(layout), detail::plain(triangle), n, detail::plain(alpha), x.buffer, x.offset,
      x.increment, y.buffer, y.offset, y.increment, ap.buffer, ap.offset, queue, event)};
}

/// A = alpha x x^H + A, where A is Hermitian. In a real precision this is syr.
template <typename Element>
Status her(Layout layout, Triangle triangle, size_t n, Real<Element> alpha, const VectorView& x, const MatrixView& a,
      cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsyr, hone_bsyr, hone_ssyr, hone_dsyr, hone_cher, hone_zher);
  return {function(detail::plain(layout), detail::plain(triangle), n, alpha, x.buffer, x.offset, x.increment, a.buffer,
      a.offset, a.ld, queue, event)};
}

/// A = alpha x x^H + A, where A is Hermitian and packed. In a real precision this is spr.
template <typename Element>
Status hpr(Layout layout, Triangle triangle, size_t n, Real<Element> alpha, const VectorView& x, const ArrayView& ap,
      cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hspr, hone_bspr, hone_sspr, hone_dspr, hone_chpr, hone_zhpr);
  return {function(detail::plain(layout), detail::plain(triangle), n, alpha, x.buffer, x.offset, x.increment, ap.buffer,
      ap.offset, queue, event)};
}

/// A = alpha x y^H + conj(alpha) y x^H + A, where A is Hermitian. In a real precision this is syr2.
template <typename Element>
Status her2(Layout layout, Triangle triangle, size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y,
      const MatrixView& a, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsyr2, hone_bsyr2, hone_ssyr2, hone_dsyr2, hone_cher2, hone_zher2);
  return {function(detail::plain(layout), detail::plain(triangle), n, detail::plain(alpha), x.buffer, x.offset,
      x.increment, y.buffer, y.offset, y.increment, a.buffer, a.offset, a.ld, queue, event)};
}

/// A = alpha x y^H + conj(alpha) y x^H + A, where A is Hermitian and packed. In a real precision this is spr2.
template <typename Element>
Status hpr2(Layout layout, Triangle triangle, size_t n, Scalar<Element> alpha, const VectorView& x, const VectorView& y,
      const ArrayView& ap, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hspr2, hone_bspr2, hone_sspr2, hone_dspr2, hone_chpr2, hone_zhpr2);
  return {function(detail::plain(layout), detail::plain(triangle), n, detail::plain(alpha), x.buffer, x.offset,
      x.increment, y.buffer, y.offset, y.increment, ap.buffer, ap.offset, queue, event)};
}

/// B = alpha op(A), where A is m x n.
template <typename Element>
Status omatcopy(Layout layout, Transpose transa, size_t m, size_t n, Scalar<Element> alpha, const MatrixView& a, const
      MatrixView& b, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_homatcopy, hone_bomatcopy, hone_somatcopy, hone_domatcopy,
      hone_comatcopy, hone_zomatcopy);
  return {function(detail::plain(layout), detail::plain(transa), m, n, detail::plain(alpha), a.buffer, a.offset, a.ld,
      b.buffer, b.offset, b.ld, queue, event)};
}

/// C = alpha op(A) op(B) + beta C, where C is m x n.
template <typename Element>
Status gemm(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, Scalar<Element> alpha,
      const MatrixView& a, const MatrixView& b, Scalar<Element> beta, const MatrixView& c, cl_command_queue queue,
      cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hgemm, hone_bgemm, hone_sgemm, hone_dgemm, hone_cgemm, hone_zgemm);
  return {function(detail::plain(layout), detail::plain(transa), detail::plain(transb), m, n, k, detail::plain(alpha),
      a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, detail::plain(beta), c.buffer, c.offset, c.ld, queue, event)};
}

/// gemm for `batch` sets of matrices that lie a stride apart.
template <typename Element>
Status gemm_strided_batched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k,
      Scalar<Element> alpha, const MatrixView& a, const MatrixView& b, Scalar<Element> beta, const MatrixView& c, size_t
      batch, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hgemm_strided_batched, hone_bgemm_strided_batched,
      hone_sgemm_strided_batched, hone_dgemm_strided_batched, hone_cgemm_strided_batched, hone_zgemm_strided_batched);
  return {function(detail::plain(layout), detail::plain(transa), detail::plain(transb), m, n, k, detail::plain(alpha),
      a.buffer, a.offset, a.ld, a.stride, b.buffer, b.offset, b.ld, b.stride, detail::plain(beta), c.buffer, c.offset,
      c.ld, c.stride, batch, queue, event)};
}

/// gemm for `batch` sets of matrices with their own scalars and offsets.
template <typename Element>
Status gemm_batched(Layout layout, Transpose transa, Transpose transb, size_t m, size_t n, size_t k, const
      Scalar<Element>* alphas, const MatrixList& a, const MatrixList& b, const Scalar<Element>* betas, const MatrixList&
      c, size_t batch, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hgemm_batched, hone_bgemm_batched, hone_sgemm_batched,
      hone_dgemm_batched, hone_cgemm_batched, hone_zgemm_batched);
  return {function(detail::plain(layout), detail::plain(transa), detail::plain(transb), m, n, k, detail::plain(alphas,
      batch).data(), a.buffer, a.offsets, a.ld, b.buffer, b.offsets, b.ld, detail::plain(betas, batch).data(), c.buffer,
      c.offsets, c.ld, batch, queue, event)};
}

/// C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is symmetric.
template <typename Element>
Status symm(Layout layout, Side side, Triangle triangle, size_t m, size_t n, Scalar<Element> alpha, const MatrixView& a,
      const MatrixView& b, Scalar<Element> beta, const MatrixView& c, cl_command_queue queue, cl_event* event = nullptr)
      {
  const auto function = detail::pick<Element>(hone_hsymm, hone_bsymm, hone_ssymm, hone_dsymm, hone_csymm, hone_zsymm);
  return {function(detail::plain(layout), detail::plain(side), detail::plain(triangle), m, n, detail::plain(alpha),
      a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, detail::plain(beta), c.buffer, c.offset, c.ld, queue, event)};
}

/// C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is Hermitian. In a real precision this is symm.
template <typename Element>
Status hemm(Layout layout, Side side, Triangle triangle, size_t m, size_t n, Scalar<Element> alpha, const MatrixView& a,
      const MatrixView& b, Scalar<Element> beta, const MatrixView& c, cl_command_queue queue, cl_event* event = nullptr)
      {
  const auto function = detail::pick<Element>(hone_hsymm, hone_bsymm, hone_ssymm, hone_dsymm, hone_chemm, hone_zhemm);
  return {function(detail::plain(layout), detail::plain(side), detail::plain(triangle), m, n, detail::plain(alpha),
      a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, detail::plain(beta), c.buffer, c.offset, c.ld, queue, event)};
}

/// C = alpha op(A) op(A)^T + beta C, where op(A) is n x k.
template <typename Element>
Status syrk(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, Scalar<Element> alpha, const
      MatrixView& a, Scalar<Element> beta, const MatrixView& c, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsyrk, hone_bsyrk, hone_ssyrk, hone_dsyrk, hone_csyrk, hone_zsyrk);
  return {function(detail::plain(layout), detail::plain(triangle), detail::plain(trans), n, k, detail::plain(alpha),
      a.buffer, a.offset, a.ld, detail::plain(beta), c.buffer, c.offset, c.ld, queue, event)};
}

/// C = alpha op(A) op(A)^H + beta C, where op(A) is n x k. In a real precision this is syrk.
template <typename Element>
Status herk(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, Real<Element> alpha, const
      MatrixView& a, Real<Element> beta, const MatrixView& c, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsyrk, hone_bsyrk, hone_ssyrk, hone_dsyrk, hone_cherk, hone_zherk);
  return {function(detail::plain(layout), detail::plain(triangle), detail::plain(trans), n, k, alpha, a.buffer,
      a.offset, a.ld, beta, c.buffer, c.offset, c.ld, queue, event)};
}

/// C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, where op(A) is n x k.
template <typename Element>
Status syr2k(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, Scalar<Element> alpha, const
      MatrixView& a, const MatrixView& b, Scalar<Element> beta, const MatrixView& c, cl_command_queue queue, cl_event*
      event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsyr2k, hone_bsyr2k, hone_ssyr2k, hone_dsyr2k, hone_csyr2k,
      hone_zsyr2k);
  return {function(detail::plain(layout), detail::plain(triangle), detail::plain(trans), n, k, detail::plain(alpha),
      a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, detail::plain(beta), c.buffer, c.offset, c.ld, queue, event)};
}

/// C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, where op(A) is n x k. In a real precision this is syr2k.
template <typename Element>
Status her2k(Layout layout, Triangle triangle, Transpose trans, size_t n, size_t k, Scalar<Element> alpha, const
      MatrixView& a, const MatrixView& b, Real<Element> beta, const MatrixView& c, cl_command_queue queue, cl_event*
      event = nullptr) {
  const auto function = detail::pick<Element>(hone_hsyr2k, hone_bsyr2k, hone_ssyr2k, hone_dsyr2k, hone_cher2k,
      hone_zher2k);
  return {function(detail::plain(layout), detail::plain(triangle), detail::plain(trans), n, k, detail::plain(alpha),
      a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, beta, c.buffer, c.offset, c.ld, queue, event)};
}

/// B = alpha op(A) B or alpha B op(A), where B is m x n and A is triangular.
template <typename Element>
Status trmm(Layout layout, Side side, Triangle triangle, Transpose transa, Diagonal diagonal, size_t m, size_t n,
      Scalar<Element> alpha, const MatrixView& a, const MatrixView& b, cl_command_queue queue, cl_event* event =
      nullptr) {
  const auto function = detail::pick<Element>(hone_htrmm, hone_btrmm, hone_strmm, hone_dtrmm, hone_ctrmm, hone_ztrmm);
  return {function(detail::plain(layout), detail::plain(side), detail::plain(triangle), detail::plain(transa),
      detail::plain(diagonal), m, n, detail::plain(alpha), a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, queue,
      event)};
}

/// Solves op(A) X = alpha B or X op(A) = alpha B in place, where B is m x n and A is triangular.
template <typename Element>
Status trsm(Layout layout, Side side, Triangle triangle, Transpose transa, Diagonal diagonal, size_t m, size_t n,
      Scalar<Element> alpha, const MatrixView& a, const MatrixView& b, cl_command_queue queue, cl_event* event =
      nullptr) {
  const auto function = detail::pick<Element>(hone_htrsm, hone_btrsm, hone_strsm, hone_dtrsm, hone_ctrsm, hone_ztrsm);
  return {function(detail::plain(layout), detail::plain(side), detail::plain(triangle), detail::plain(transa),
      detail::plain(diagonal), m, n, detail::plain(alpha), a.buffer, a.offset, a.ld, b.buffer, b.offset, b.ld, queue,
      event)};
}

/// Copies an image's windows into a matrix.
template <typename Element>
Status im2col(const hone_windows& windows, const ArrayView& image, const ArrayView& columns, cl_command_queue queue,
      cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_him2col, hone_bim2col, hone_sim2col, hone_dim2col, hone_cim2col,
      hone_zim2col);
  return {function(&windows, image.buffer, image.offset, columns.buffer, columns.offset, queue, event)};
}

/// Adds each element of such a matrix to the image's pixel that it stands for.
template <typename Element>
Status col2im(const hone_windows& windows, const ArrayView& columns, const ArrayView& image, cl_command_queue queue,
      cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hcol2im, hone_bcol2im, hone_scol2im, hone_dcol2im, hone_ccol2im,
      hone_zcol2im);
  return {function(&windows, columns.buffer, columns.offset, image.buffer, image.offset, queue, event)};
}

/// Convolves `batch` images with `filters` kernels.
template <typename Element>
Status convgemm(const hone_windows& windows, size_t filters, size_t batch, const ArrayView& image, const ArrayView&
      weights, const ArrayView& result, cl_command_queue queue, cl_event* event = nullptr) {
  const auto function = detail::pick<Element>(hone_hconvgemm, hone_bconvgemm, hone_sconvgemm, hone_dconvgemm, nullptr,
      nullptr);
  return {function(&windows, filters, batch, image.buffer, image.offset, weights.buffer, weights.offset, result.buffer,
      result.offset, queue, event)};
}
/* clang-format on */

/// A packed matrix of this element type, for a description. Set the other members as needed.
template <typename Element>
hone_matrix matrix_of(cl_mem buffer, Transpose transpose = Transpose::no) {
  return {static_cast<hone_precision>(detail::Traits<Element>::kPlace), buffer, 0, 0, 0, transpose != Transpose::no};
}

/// C = A B, with no bias or activation.
inline hone_matmul_description matmul_description(Layout layout, size_t m, size_t n, size_t k, hone_matrix a,
                                                  hone_matrix b, hone_matrix c) {
  return {static_cast<hone_layout>(layout),
          m,
          n,
          k,
          1,
          a,
          b,
          c,
          {1, 0, HONE_NO_BIAS, {nullptr, 0}, HONE_NO_ACTIVATION},
          0,
          HONE_MATH_DEFAULT};
}

/// One group, with no bias or activation.
template <typename Element>
hone_conv_description conv_description(hone_image_layout layout, const hone_windows& windows, size_t batch,
                                       size_t filters, ArrayView images, ArrayView weights, ArrayView result) {
  return {static_cast<hone_precision>(detail::Traits<Element>::kPlace),
          layout,
          windows,
          batch,
          filters,
          1,
          {images.buffer, images.offset},
          {weights.buffer, weights.offset},
          {result.buffer, result.offset},
          {1, 0, HONE_NO_BIAS, {nullptr, 0}, HONE_NO_ACTIVATION}};
}

namespace detail {
inline hone_queueing queueing(cl_command_queue queue, const std::vector<cl_event>& wait_list,
                              cl_mem workspace = nullptr) {
  return {queue, static_cast<cl_uint>(wait_list.size()), wait_list.data(), workspace};
}
}  // namespace detail

inline Status matmul(const hone_matmul_description& description, cl_command_queue queue, cl_event* event = nullptr,
                     const std::vector<cl_event>& wait_list = {}, cl_mem workspace = nullptr) {
  const hone_queueing on = detail::queueing(queue, wait_list, workspace);
  return {hone_matmul(&description, &on, event)};
}

inline Status matmul(const hone_matmul_description& description, const hone_outer_batch& outer, cl_command_queue queue,
                     cl_event* event = nullptr, const std::vector<cl_event>& wait_list = {},
                     cl_mem workspace = nullptr) {
  const hone_queueing on = detail::queueing(queue, wait_list, workspace);
  return {hone_matmul_nested(&description, &outer, &on, event)};
}

inline Status matmul(const hone_matmul_description& description, const hone_token_norm& norm, cl_command_queue queue,
                     cl_event* event = nullptr, const std::vector<cl_event>& wait_list = {}) {
  const hone_queueing on = detail::queueing(queue, wait_list, nullptr);
  return {hone_matmul_normed(&description, &norm, &on, event)};
}

inline Status conv(const hone_conv_description& description, cl_command_queue queue, cl_event* event = nullptr,
                   const std::vector<cl_event>& wait_list = {}, cl_mem workspace = nullptr) {
  const hone_queueing on = detail::queueing(queue, wait_list, workspace);
  return {hone_conv(&description, &on, event)};
}

inline Status workspace_bytes(const hone_matmul_description& description, cl_command_queue queue, size_t& bytes) {
  return {hone_matmul_workspace(&description, queue, &bytes)};
}

inline Status workspace_bytes(const hone_conv_description& description, cl_command_queue queue, size_t& bytes) {
  return {hone_conv_workspace(&description, queue, &bytes)};
}

/// An array that is packed by rows. Set its offset and strides as needed.
inline hone_tensor tensor_of(hone_precision type, cl_mem buffer, const std::vector<size_t>& shape) {
  hone_tensor tensor = hone_tensor();
  tensor.type = type;
  tensor.buffer = buffer;
  tensor.rank = shape.size();
  for (size_t i = 0; i < shape.size() && i < 4; ++i) tensor.shape[i] = shape[i];
  return tensor;
}

inline Status convert(const hone_tensor& x, const hone_tensor& out, cl_command_queue queue, cl_event* event = nullptr,
                      const std::vector<cl_event>& wait_list = {}) {
  const hone_queueing on = detail::queueing(queue, wait_list);
  return {hone_convert(&x, &out, &on, event)};
}

inline Status add(const hone_tensor& x, const hone_tensor& y, const hone_tensor& out, cl_command_queue queue,
                  cl_event* event = nullptr, const std::vector<cl_event>& wait_list = {}) {
  const hone_queueing on = detail::queueing(queue, wait_list);
  return {hone_add(&x, &y, &out, &on, event)};
}

inline Status multiply(const hone_tensor& x, const hone_tensor& y, const hone_tensor& out, cl_command_queue queue,
                       cl_event* event = nullptr, const std::vector<cl_event>& wait_list = {}) {
  const hone_queueing on = detail::queueing(queue, wait_list);
  return {hone_multiply(&x, &y, &out, &on, event)};
}

inline Status activate(hone_activation activation, const hone_tensor& x, const hone_tensor* y, const hone_tensor& out,
                       cl_command_queue queue, cl_event* event = nullptr, const std::vector<cl_event>& wait_list = {}) {
  const hone_queueing on = detail::queueing(queue, wait_list);
  return {hone_activate(activation, &x, y, &out, &on, event)};
}

inline Status gather_rows(const hone_tensor& table, const hone_tensor& indices, const hone_tensor& out,
                          cl_command_queue queue, cl_event* event = nullptr,
                          const std::vector<cl_event>& wait_list = {}) {
  const hone_queueing on = detail::queueing(queue, wait_list);
  return {hone_gather_rows(&table, &indices, &out, &on, event)};
}

inline Status scatter_rows(const hone_tensor& rows, const hone_tensor& indices, const hone_tensor& table,
                           cl_command_queue queue, cl_event* event = nullptr,
                           const std::vector<cl_event>& wait_list = {}) {
  const hone_queueing on = detail::queueing(queue, wait_list);
  return {hone_scatter_rows(&rows, &indices, &table, &on, event)};
}

inline Status softmax(const hone_tensor& x, double scale, const hone_tensor* mask, const hone_tensor& out,
                      cl_command_queue queue, cl_event* event = nullptr, const std::vector<cl_event>& wait_list = {}) {
  const hone_queueing on = detail::queueing(queue, wait_list);
  return {hone_softmax(&x, scale, mask, &out, &on, event)};
}

inline Status norm(const hone_norm_description& description, cl_command_queue queue, cl_event* event = nullptr,
                   const std::vector<cl_event>& wait_list = {}) {
  const hone_queueing on = detail::queueing(queue, wait_list);
  return {hone_norm(&description, &on, event)};
}

inline Status rope(const hone_rope_description& description, cl_command_queue queue, cl_event* event = nullptr,
                   const std::vector<cl_event>& wait_list = {}) {
  const hone_queueing on = detail::queueing(queue, wait_list);
  return {hone_rope(&description, &on, event)};
}

inline Status attention(const hone_attention_description& description, cl_command_queue queue,
                        cl_event* event = nullptr, const std::vector<cl_event>& wait_list = {},
                        cl_mem workspace = nullptr) {
  const hone_queueing on = detail::queueing(queue, wait_list, workspace);
  return {hone_attention(&description, &on, event)};
}

inline Status workspace_bytes(const hone_attention_description& description, cl_command_queue queue, size_t& bytes) {
  return {hone_attention_workspace(&description, queue, &bytes)};
}

inline Status workspace_bytes(const hone_matmul_description& description, const hone_outer_batch& outer,
                              cl_command_queue queue, size_t& bytes) {
  return {hone_matmul_nested_workspace(&description, &outer, queue, &bytes)};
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
