// CLBlast's C functions, which call the C++ routines of the same name.
#include <clblast.h>
#include <clblast_c.h>

#include <algorithm>
#include <complex>
#include <vector>

#include "clblast/dropin/signatures.hpp"

namespace {

template <typename Value>
Value cpp(Value value) {
  return value;
}
std::complex<float> cpp(cl_float2 value) { return {value.s[0], value.s[1]}; }
std::complex<double> cpp(cl_double2 value) { return {value.s[0], value.s[1]}; }
clblast::Layout cpp(CLBlastLayout value) { return static_cast<clblast::Layout>(value); }
clblast::Transpose cpp(CLBlastTranspose value) { return static_cast<clblast::Transpose>(value); }
clblast::Triangle cpp(CLBlastTriangle value) { return static_cast<clblast::Triangle>(value); }
clblast::Diagonal cpp(CLBlastDiagonal value) { return static_cast<clblast::Diagonal>(value); }
clblast::KernelMode cpp(CLBlastKernelMode value) { return static_cast<clblast::KernelMode>(value); }
clblast::Side cpp(CLBlastSide value) { return static_cast<clblast::Side>(value); }

template <typename Scalar>
using Cpp = decltype(cpp(Scalar()));

template <typename Scalar>
std::vector<Cpp<Scalar>> converted(const Scalar* values, size_t count) {
  std::vector<Cpp<Scalar>> all(count);
  std::transform(values, values + count, all.begin(), [](Scalar value) { return cpp(value); });
  return all;
}

template <typename Routine, typename... Arguments>
CLBlastStatusCode call(Routine routine, Arguments... arguments) {
  return static_cast<CLBlastStatusCode>(routine(cpp(arguments)...));
}

}  // namespace

#define FORWARD(Routine, S, ...) \
  { return call(clblast::Routine<Cpp<S>>, __VA_ARGS__, queue, event); }
#define GEMM_SHAPE CLBlastLayout layout, CLBlastTranspose transa, CLBlastTranspose transb, size_t m, size_t n, size_t k
#define PASS_GEMM_SHAPE layout, transa, transb, m, n, k

// P is the letter of a precision, N is its spelling in a norm's name, and S is its scalar type.
// clang-format off
#define DEFINE_COMMON(P, N, S)                                                                                        \
  CLBlastStatusCode CLBlast##P##axpy(size_t n, S alpha, VECTOR(x), VECTOR(y), QUEUE)                                  \
      FORWARD(Axpy, S, n, alpha, PASS_VECTOR(x), PASS_VECTOR(y))                                                      \
  CLBlastStatusCode CLBlast##P##scal(size_t n, S alpha, VECTOR(x), QUEUE)                                             \
      FORWARD(Scal, S, n, alpha, PASS_VECTOR(x))                                                                      \
  CLBlastStatusCode CLBlast##P##copy(size_t n, VECTOR(x), VECTOR(y), QUEUE)                                           \
      FORWARD(Copy, S, n, PASS_VECTOR(x), PASS_VECTOR(y))                                                             \
  CLBlastStatusCode CLBlast##P##swap(size_t n, VECTOR(x), VECTOR(y), QUEUE)                                           \
      FORWARD(Swap, S, n, PASS_VECTOR(x), PASS_VECTOR(y))                                                             \
  CLBlastStatusCode CLBlast##N##nrm2(size_t n, RESULT, VECTOR(x), QUEUE)                                              \
      FORWARD(Nrm2, S, n, result, result_offset, PASS_VECTOR(x))                                                      \
  CLBlastStatusCode CLBlast##N##asum(size_t n, RESULT, VECTOR(x), QUEUE)                                              \
      FORWARD(Asum, S, n, result, result_offset, PASS_VECTOR(x))                                                      \
  CLBlastStatusCode CLBlast##N##sum(size_t n, RESULT, VECTOR(x), QUEUE)                                               \
      FORWARD(Sum, S, n, result, result_offset, PASS_VECTOR(x))                                                       \
  DEFINE_SEARCH(P, S, amax, Amax)                                                                                     \
  DEFINE_SEARCH(P, S, amin, Amin)                                                                                     \
  DEFINE_SEARCH(P, S, max, Max)                                                                                       \
  DEFINE_SEARCH(P, S, min, Min)                                                                                       \
  CLBlastStatusCode CLBlast##P##had(size_t n, S alpha, VECTOR(x), VECTOR(y), S beta, VECTOR(z), QUEUE)                \
      FORWARD(Had, S, n, alpha, PASS_VECTOR(x), PASS_VECTOR(y), beta, PASS_VECTOR(z))                                 \
  CLBlastStatusCode CLBlast##P##axpyBatched(size_t n, const S* alphas, cl_mem x, const size_t* x_offsets,             \
                                            size_t x_inc, cl_mem y, const size_t* y_offsets, size_t y_inc,            \
                                            size_t batch, QUEUE)                                                      \
      FORWARD(AxpyBatched, S, n, converted(alphas, batch).data(), x, x_offsets, x_inc, y, y_offsets, y_inc, batch)    \
  CLBlastStatusCode CLBlast##P##gemv(CLBlastLayout layout, CLBlastTranspose transa, size_t m, size_t n, S alpha,      \
                                     MATRIX(a), VECTOR(x), S beta, VECTOR(y), QUEUE)                                  \
      FORWARD(Gemv, S, layout, transa, m, n, alpha, PASS_MATRIX(a), PASS_VECTOR(x), beta, PASS_VECTOR(y))             \
  CLBlastStatusCode CLBlast##P##gbmv(CLBlastLayout layout, CLBlastTranspose transa, size_t m, size_t n, size_t kl,    \
                                     size_t ku, S alpha, MATRIX(a), VECTOR(x), S beta, VECTOR(y), QUEUE)              \
      FORWARD(Gbmv, S, layout, transa, m, n, kl, ku, alpha, PASS_MATRIX(a), PASS_VECTOR(x), beta, PASS_VECTOR(y))     \
  DEFINE_TRIANGLE(P, S, trmv, Trmv, FULL)                                                                             \
  DEFINE_TRIANGLE(P, S, tbmv, Tbmv, BANDED)                                                                           \
  DEFINE_TRIANGLE(P, S, tpmv, Tpmv, PACKED)                                                                           \
  DEFINE_TRIANGLE(P, S, trsv, Trsv, FULL)                                                                             \
  DEFINE_TRIANGLE(P, S, tbsv, Tbsv, BANDED)                                                                           \
  DEFINE_TRIANGLE(P, S, tpsv, Tpsv, PACKED)                                                                           \
  CLBlastStatusCode CLBlast##P##im2col(CLBlastKernelMode mode, WINDOWS, ARRAY(image), ARRAY(columns), QUEUE)          \
      FORWARD(Im2col, S, mode, PASS_WINDOWS, PASS_ARRAY(image), PASS_ARRAY(columns))                                  \
  CLBlastStatusCode CLBlast##P##col2im(CLBlastKernelMode mode, WINDOWS, ARRAY(columns), ARRAY(image), QUEUE)          \
      FORWARD(Col2im, S, mode, PASS_WINDOWS, PASS_ARRAY(columns), PASS_ARRAY(image))                                  \
  CLBlastStatusCode CLBlast##P##omatcopy(CLBlastLayout layout, CLBlastTranspose transa, size_t m, size_t n, S alpha,  \
                                         MATRIX(a), MATRIX(b), QUEUE)                                                 \
      FORWARD(Omatcopy, S, layout, transa, m, n, alpha, PASS_MATRIX(a), PASS_MATRIX(b))                               \
  CLBlastStatusCode CLBlast##P##gemmStridedBatched(GEMM_SHAPE, S alpha, MATRIX(a), size_t a_stride, MATRIX(b),        \
                                                   size_t b_stride, S beta, MATRIX(c), size_t c_stride, size_t batch, \
                                                   QUEUE)                                                             \
      FORWARD(GemmStridedBatched, S, PASS_GEMM_SHAPE, alpha, PASS_MATRIX(a), a_stride, PASS_MATRIX(b), b_stride,      \
              beta, PASS_MATRIX(c), c_stride, batch)                                                                  \
  CLBlastStatusCode CLBlast##P##gemm(GEMM_SHAPE, S alpha, MATRIX(a), MATRIX(b), S beta, MATRIX(c), QUEUE)             \
      FORWARD(GemmStridedBatched, S, PASS_GEMM_SHAPE, alpha, PASS_MATRIX(a), 0U, PASS_MATRIX(b), 0U, beta,            \
              PASS_MATRIX(c), 0U, 1U)                                                                                 \
  CLBlastStatusCode CLBlast##P##gemmWithTempBuffer(GEMM_SHAPE, S alpha, MATRIX(a), MATRIX(b), S beta, MATRIX(c),      \
                                                   QUEUE, cl_mem /*temp_buffer*/) {                                   \
    return CLBlast##P##gemm(PASS_GEMM_SHAPE, alpha, PASS_MATRIX(a), PASS_MATRIX(b), beta, PASS_MATRIX(c), queue,      \
                            event);                                                                                   \
  }                                                                                                                   \
  CLBlastStatusCode CLBlast##P##gemmBatched(GEMM_SHAPE, const S* alphas, cl_mem a, const size_t* a_offsets,           \
                                            size_t a_ld, cl_mem b, const size_t* b_offsets, size_t b_ld,              \
                                            const S* betas, cl_mem c, const size_t* c_offsets, size_t c_ld,           \
                                            size_t batch, QUEUE)                                                      \
      FORWARD(GemmBatched, S, PASS_GEMM_SHAPE, converted(alphas, batch).data(), a, a_offsets, a_ld, b, b_offsets,     \
              b_ld, converted(betas, batch).data(), c, c_offsets, c_ld, batch)                                        \
  DEFINE_SYMMETRIC(P, S, S, sy, Sy, Cpp<S>)                                                                           \
  DEFINE_TRIANGULAR(P, S, trmm, Trmm)                                                                                 \
  DEFINE_TRIANGULAR(P, S, trsm, Trsm)

#define DEFINE_TRIANGULAR(P, S, name, Routine)                                                                       \
  CLBlastStatusCode CLBlast##P##name(CLBlastLayout layout, CLBlastSide side, CLBlastTriangle triangle,               \
                                     CLBlastTranspose transa, CLBlastDiagonal diagonal, size_t m, size_t n, S alpha, \
                                     MATRIX(a), MATRIX(b), QUEUE)                                                    \
      FORWARD(Routine, S, layout, side, triangle, transa, diagonal, m, n, alpha, PASS_MATRIX(a), PASS_MATRIX(b))

#define DEFINE_SYMMETRIC(P, S, Part, sy, Sy, ...)                                                                    \
  CLBlastStatusCode CLBlast##P##sy##mm(CLBlastLayout layout, CLBlastSide side, CLBlastTriangle triangle, size_t m,   \
                                       size_t n, S alpha, MATRIX(a), MATRIX(b), S beta, MATRIX(c), QUEUE)            \
      FORWARD(Sy##mm, S, layout, side, triangle, m, n, alpha, PASS_MATRIX(a), PASS_MATRIX(b), beta, PASS_MATRIX(c))  \
  CLBlastStatusCode CLBlast##P##sy##rk(CLBlastLayout layout, CLBlastTriangle triangle, CLBlastTranspose trans,       \
                                       size_t n, size_t k, Part alpha, MATRIX(a), Part beta, MATRIX(c), QUEUE)       \
      FORWARD(Sy##rk, Part, layout, triangle, trans, n, k, alpha, PASS_MATRIX(a), beta, PASS_MATRIX(c))              \
  CLBlastStatusCode CLBlast##P##sy##r2k(CLBlastLayout layout, CLBlastTriangle triangle, CLBlastTranspose trans,      \
                                        size_t n, size_t k, S alpha, MATRIX(a), MATRIX(b), Part beta, MATRIX(c),     \
                                        QUEUE) {                                                                     \
    return call(clblast::Sy##r2k<__VA_ARGS__>, layout, triangle, trans, n, k, alpha, PASS_MATRIX(a), PASS_MATRIX(b), \
                beta, PASS_MATRIX(c), queue, event);                                                                 \
  }

#define DEFINE_VECTOR_PRODUCTS(P, S, suffix)                                                                         \
  CLBlastStatusCode CLBlast##P##dot##suffix(size_t n, RESULT, VECTOR(x), VECTOR(y), QUEUE)                           \
      FORWARD(Dot##suffix, S, n, result, result_offset, PASS_VECTOR(x), PASS_VECTOR(y))                              \
  CLBlastStatusCode CLBlast##P##ger##suffix(CLBlastLayout layout, size_t m, size_t n, S alpha, VECTOR(x), VECTOR(y), \
                                            MATRIX(a), QUEUE)                                                        \
      FORWARD(Ger##suffix, S, layout, m, n, alpha, PASS_VECTOR(x), PASS_VECTOR(y), PASS_MATRIX(a))

#define DEFINE_SEARCH(P, S, name, Routine)                                \
  CLBlastStatusCode CLBlasti##P##name(size_t n, RESULT, VECTOR(x), QUEUE) \
      FORWARD(Routine, S, n, result, result_offset, PASS_VECTOR(x))

#define DEFINE_TRIANGLE(P, S, name, Routine, STORAGE)                                                               \
  CLBlastStatusCode CLBlast##P##name(CLBlastLayout layout, CLBlastTriangle triangle, CLBlastTranspose transa,       \
                                     CLBlastDiagonal diagonal, ORDER_##STORAGE, STORED_##STORAGE, VECTOR(x), QUEUE) \
      FORWARD(Routine, S, layout, triangle, transa, diagonal, PASS_ORDER_##STORAGE, PASS_##STORAGE, PASS_VECTOR(x))

#define DEFINE_MIRRORED(P, S, name, Routine, STORAGE)                                                          \
  CLBlastStatusCode CLBlast##P##name(CLBlastLayout layout, CLBlastTriangle triangle, ORDER_##STORAGE, S alpha, \
                                     STORED_##STORAGE, VECTOR(x), S beta, VECTOR(y), QUEUE)                    \
      FORWARD(Routine, S, layout, triangle, PASS_ORDER_##STORAGE, alpha, PASS_##STORAGE, PASS_VECTOR(x), beta, \
              PASS_VECTOR(y))

#define DEFINE_RANK_UPDATES(P, S, Part, name, Routine, STORAGE)                                            \
  CLBlastStatusCode CLBlast##P##name(CLBlastLayout layout, CLBlastTriangle triangle, size_t n, Part alpha, \
                                     VECTOR(x), STORED_##STORAGE, QUEUE)                                   \
      FORWARD(Routine, Part, layout, triangle, n, alpha, PASS_VECTOR(x), PASS_##STORAGE)                   \
  CLBlastStatusCode CLBlast##P##name##2(CLBlastLayout layout, CLBlastTriangle triangle, size_t n, S alpha, \
                                        VECTOR(x), VECTOR(y), STORED_##STORAGE, QUEUE)                     \
      FORWARD(Routine##2, S, layout, triangle, n, alpha, PASS_VECTOR(x), PASS_VECTOR(y), PASS_##STORAGE)

// The routines' names begin with sy, sb and sp for symmetric matrices, and with he, hb and hp for Hermitian ones.
#define DEFINE_ALL_MIRRORED(P, S, Part, sy, Sy, s, Capital)   \
  DEFINE_MIRRORED(P, S, sy##mv, Sy##mv, FULL)                 \
  DEFINE_MIRRORED(P, S, s##bmv, Capital##bmv, BANDED)         \
  DEFINE_MIRRORED(P, S, s##pmv, Capital##pmv, PACKED)         \
  DEFINE_RANK_UPDATES(P, S, Part, sy##r, Sy##r, FULL)         \
  DEFINE_RANK_UPDATES(P, S, Part, s##pr, Capital##pr, PACKED)

#define DEFINE_ROTATIONS(P, S)                                                                                \
  CLBlastStatusCode CLBlast##P##rot(size_t n, VECTOR(x), VECTOR(y), S cosine, S sine, QUEUE)                  \
      FORWARD(Rot, S, n, PASS_VECTOR(x), PASS_VECTOR(y), cosine, sine)                                        \
  CLBlastStatusCode CLBlast##P##rotm(size_t n, VECTOR(x), VECTOR(y), ARRAY(rotation), QUEUE)                  \
      FORWARD(Rotm, S, n, PASS_VECTOR(x), PASS_VECTOR(y), PASS_ARRAY(rotation))                               \
  CLBlastStatusCode CLBlast##P##rotg(ARRAY(a), ARRAY(b), ARRAY(c), ARRAY(s), QUEUE)                           \
      FORWARD(Rotg, S, PASS_ARRAY(a), PASS_ARRAY(b), PASS_ARRAY(c), PASS_ARRAY(s))                            \
  CLBlastStatusCode CLBlast##P##rotmg(ARRAY(d1), ARRAY(d2), ARRAY(x1), ARRAY(y1), ARRAY(rotation), QUEUE)     \
      FORWARD(Rotmg, S, PASS_ARRAY(d1), PASS_ARRAY(d2), PASS_ARRAY(x1), PASS_ARRAY(y1), PASS_ARRAY(rotation))

#define DEFINE_REAL(P, T)                                                                               \
  DEFINE_COMMON(P, P, T)                                                                                \
  DEFINE_VECTOR_PRODUCTS(P, T, )                                                                        \
  DEFINE_ALL_MIRRORED(P, T, T, sy, Sy, s, S)                                                            \
  CLBlastStatusCode CLBlast##P##convgemm(CLBlastKernelMode mode, WINDOWS, size_t filters, size_t batch, \
                                         ARRAY(image), ARRAY(weights), RESULT, QUEUE)                   \
      FORWARD(Convgemm, T, mode, PASS_WINDOWS, filters, batch, PASS_ARRAY(image), PASS_ARRAY(weights),  \
              PASS_ARRAY(result))

#define DEFINE_COMPLEX(P, N, S, Real)                \
  DEFINE_COMMON(P, N, S)                             \
  DEFINE_VECTOR_PRODUCTS(P, S, u)                    \
  DEFINE_VECTOR_PRODUCTS(P, S, c)                    \
  DEFINE_ALL_MIRRORED(P, S, Real, he, He, h, H)      \
  DEFINE_SYMMETRIC(P, S, Real, he, He, Cpp<S>, Real)
// clang-format on

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
extern "C" {
DEFINE_REAL(H, cl_half)
DEFINE_REAL(S, float)
DEFINE_REAL(D, double)
DEFINE_ROTATIONS(S, float)
DEFINE_ROTATIONS(D, double)
DEFINE_COMPLEX(C, Sc, cl_float2, float)
DEFINE_COMPLEX(Z, Dz, cl_double2, double)
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
