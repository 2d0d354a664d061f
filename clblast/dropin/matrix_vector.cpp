// CLBlast's routines on a matrix and vectors.
#include "clblast/dropin/forwarding.hpp"

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
namespace clblast {

using namespace hone::dropin;
using hone::VectorView;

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
StatusCode Gbmv(Layout layout, Transpose transa, size_t m, size_t n, size_t kl, size_t ku, T alpha, MATRIX(a),
                VECTOR(x), T beta, VECTOR(y), QUEUE) {
  const Shape applied = Shape{m, n}.stored(transa);
  const VectorView input = vector_of(applied.columns, PASS_VECTOR(x));
  const VectorView output = vector_of(applied.rows, PASS_VECTOR(y));
  return Checks(sizeof(T), {m, n})
      .matrix(kA, {kl + ku + 1, layout == Layout::kRowMajor ? m : n}, M(a))
      .vector(kX, applied.columns, input)
      .vector(kY, applied.rows, output)
      .SERVE(gbmv, T, own(layout), own(transa), m, n, kl, ku, scalar(alpha), M(a), input, scalar(beta), output);
}

// For each STORAGE: how to check the matrix, and how to pass it and the number of its diagonals on.
#define CHECK_FULL matrix(kA, {n, n}, M(a))
#define CHECK_BANDED matrix(kA, {k + 1, n}, M(a))
#define CHECK_PACKED packed(n, A(a))
#define OWN_FULL M(a)
#define OWN_BANDED M(a)
#define OWN_PACKED A(a)

#define DEFINE_SYMMETRIC_TIMES_VECTOR(Name, routine, STORAGE)                                                      \
  template <typename T>                                                                                            \
  StatusCode Name(Layout layout, Triangle triangle, ORDER_##STORAGE, T alpha, STORED_##STORAGE, VECTOR(x), T beta, \
                  VECTOR(y), QUEUE) {                                                                              \
    return Checks(sizeof(T), {n})                                                                                  \
        .CHECK_##STORAGE.vector(kX, n, V(x))                                                                       \
        .vector(kY, n, V(y))                                                                                       \
        .SERVE(routine, T, own(layout), own(triangle), PASS_ORDER_##STORAGE, scalar(alpha), OWN_##STORAGE, V(x),   \
               scalar(beta), V(y));                                                                                \
  }
DEFINE_SYMMETRIC_TIMES_VECTOR(Symv, symv, FULL)
DEFINE_SYMMETRIC_TIMES_VECTOR(Sbmv, sbmv, BANDED)
DEFINE_SYMMETRIC_TIMES_VECTOR(Spmv, spmv, PACKED)
DEFINE_SYMMETRIC_TIMES_VECTOR(Hemv, hemv, FULL)
DEFINE_SYMMETRIC_TIMES_VECTOR(Hbmv, hbmv, BANDED)
DEFINE_SYMMETRIC_TIMES_VECTOR(Hpmv, hpmv, PACKED)

#define DEFINE_TRIANGLE_AND_VECTOR(Name, routine, STORAGE)                                                \
  template <typename T>                                                                                   \
  StatusCode Name(Layout layout, Triangle triangle, Transpose transa, Diagonal diagonal, ORDER_##STORAGE, \
                  STORED_##STORAGE, VECTOR(x), QUEUE) {                                                   \
    return Checks(sizeof(T), {n})                                                                         \
        .CHECK_##STORAGE.vector(kX, n, V(x))                                                              \
        .SERVE(routine, T, own(layout), own(triangle), own(transa), own(diagonal), PASS_ORDER_##STORAGE,  \
               OWN_##STORAGE, V(x));                                                                      \
  }
DEFINE_TRIANGLE_AND_VECTOR(Trmv, trmv, FULL)
DEFINE_TRIANGLE_AND_VECTOR(Tbmv, tbmv, BANDED)
DEFINE_TRIANGLE_AND_VECTOR(Tpmv, tpmv, PACKED)
DEFINE_TRIANGLE_AND_VECTOR(Trsv, trsv, FULL)
DEFINE_TRIANGLE_AND_VECTOR(Tbsv, tbsv, BANDED)
DEFINE_TRIANGLE_AND_VECTOR(Tpsv, tpsv, PACKED)

#define DEFINE_RANK_1(Name, routine, Type, STORAGE)                                                          \
  template <typename T>                                                                                      \
  StatusCode Name(Layout layout, Triangle triangle, size_t n, T alpha, VECTOR(x), STORED_##STORAGE, QUEUE) { \
    return Checks(sizeof(Type), {n})                                                                         \
        .CHECK_##STORAGE.vector(kX, n, V(x))                                                                 \
        .SERVE(routine, Type, own(layout), own(triangle), n, scalar(alpha), V(x), OWN_##STORAGE);            \
  }
DEFINE_RANK_1(Syr, syr, T, FULL)
DEFINE_RANK_1(Spr, spr, T, PACKED)
DEFINE_RANK_1(Her, her, std::complex<T>, FULL)
DEFINE_RANK_1(Hpr, hpr, std::complex<T>, PACKED)

#define DEFINE_RANK_2(Name, routine, STORAGE)                                                                  \
  template <typename T>                                                                                        \
  StatusCode Name(Layout layout, Triangle triangle, size_t n, T alpha, VECTOR(x), VECTOR(y), STORED_##STORAGE, \
                  QUEUE) {                                                                                     \
    return Checks(sizeof(T), {n})                                                                              \
        .CHECK_##STORAGE.vector(kX, n, V(x))                                                                   \
        .vector(kY, n, V(y))                                                                                   \
        .SERVE(routine, T, own(layout), own(triangle), n, scalar(alpha), V(x), V(y), OWN_##STORAGE);           \
  }
DEFINE_RANK_2(Syr2, syr2, FULL)
DEFINE_RANK_2(Spr2, spr2, PACKED)
DEFINE_RANK_2(Her2, her2, FULL)
DEFINE_RANK_2(Hpr2, hpr2, PACKED)

// clang-format off
FOR_ALL(Gemv) FOR_ALL(Gbmv) FOR_ALL(Trmv) FOR_ALL(Tbmv) FOR_ALL(Tpmv) FOR_ALL(Trsv) FOR_ALL(Tbsv) FOR_ALL(Tpsv)
FOR_REAL(Ger) FOR_REAL(Symv) FOR_REAL(Sbmv) FOR_REAL(Spmv) FOR_REAL(Syr) FOR_REAL(Spr) FOR_REAL(Syr2) FOR_REAL(Spr2)
FOR_COMPLEX(Geru) FOR_COMPLEX(Gerc) FOR_COMPLEX(Hemv) FOR_COMPLEX(Hbmv) FOR_COMPLEX(Hpmv)
FOR_PARTS(Her) FOR_PARTS(Hpr) FOR_COMPLEX(Her2) FOR_COMPLEX(Hpr2)
// clang-format on

}  // namespace clblast
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
