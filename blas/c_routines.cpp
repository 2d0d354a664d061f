// Defines the functions that hone.h declares, in the same groups.
#include "blas/api.hpp"
#include "blas/routines.hpp"
#include "blas/submission.hpp"
#include "blas/warming.hpp"

namespace {

using namespace hone;
using namespace hone::blas;
namespace axpy = kernels::axpy;
namespace dot = kernels::dot;

namespace letter {
constexpr Precision h = Precision::f16, b = Precision::bf16, s = Precision::f32, d = Precision::f64, c = Precision::c32,
                    z = Precision::c64;
}

Number number(double value) { return value; }
Number number(cl_float2 value) { return {value.s[0], value.s[1]}; }
Number number(cl_double2 value) { return {value.s[0], value.s[1]}; }

template <typename Alpha, typename Beta>
Scalars scalars(Alpha alpha, Beta beta) {
  return {number(alpha), number(beta)};
}

template <typename Value>
std::span<const Value> listed(const Value* values, size_t batch) {
  if (values == nullptr && batch > 0) refuse("an array of scalars or offsets is null");
  return {values, batch};
}

template <typename Scalar>
std::vector<Scalars> paired(std::span<const Scalar> alphas, std::span<const Scalar> betas) {
  std::vector<Scalars> all;
  all.reserve(alphas.size());
  for (size_t i = 0; i < alphas.size(); ++i) all.push_back(scalars(alphas[i], betas[i]));
  return all;
}

template <typename Action>
hone_status submitted(Precision precision, cl_command_queue queue, cl_event* event, const Action& action) {
  return guarded([&] { Submission(process_engine(), queue, precision).run(action, event); });
}

}  // namespace

// These turn the parameters that hone.h names into checked values.
#define SIZE(n) checked_size(n, #n)
#define SHAPE(m, n) (Shape{SIZE(m), SIZE(n)})
#define VECTOR(x) vector(x, x##_offset, inc##x)
#define MATRIX(a) matrix(a, a##_offset, ld##a)
#define STRIDED(a) matrix(a, a##_offset, ld##a, a##_stride)
#define LISTED(a) (ListedMatrices{a, listed(a##_offsets, batch), SIZE(ld##a)})
#define RESULT vector(result, result_offset)
#define PRODUCT(batch) (Product{transposition(transa), transposition(transb), SIZE(m), SIZE(n), SIZE(k), SIZE(batch)})
#define TRIANGULAR (Triangular{MATRIX(a), is_lower(triangle), transposition(transa), is_unit(diagonal)})
#define SYMMETRY(kind) (Symmetry{Mirror::kind, is_lower(triangle)})
#define ROW_MAJOR is_row_major(layout)
#define SUBMIT(P, routine, ...)                                                                       \
  {                                                                                                   \
    return submitted(letter::P, queue, event, [&](Call& call) { blas::routine(call, __VA_ARGS__); }); \
  }

// clang-format off
#define DEFINE_VECTOR_ROUTINES(P, Scalar)                                                               \
  hone_status hone_##P##axpy(size_t n, Scalar alpha, HONE_VECTOR(x), HONE_VECTOR(y), HONE_QUEUE)        \
      SUBMIT(P, update_vector, axpy::kAxpy, SIZE(n), number(alpha), VECTOR(x), VECTOR(y))               \
  hone_status hone_##P##scal(size_t n, Scalar alpha, HONE_VECTOR(x), HONE_QUEUE)                        \
      SUBMIT(P, update_vector, axpy::kScal, SIZE(n), number(alpha), VECTOR(x), VECTOR(x))               \
  hone_status hone_##P##copy(size_t n, HONE_VECTOR(x), HONE_VECTOR(y), HONE_QUEUE)                      \
      SUBMIT(P, update_vector, axpy::kCopy, SIZE(n), 1.0, VECTOR(x), VECTOR(y))                         \
  hone_status hone_##P##swap(size_t n, HONE_VECTOR(x), HONE_VECTOR(y), HONE_QUEUE)                      \
      SUBMIT(P, update_vector, axpy::kSwap, SIZE(n), 1.0, VECTOR(x), VECTOR(y))                         \
  hone_status hone_##P##nrm2(size_t n, HONE_VECTOR(x), HONE_RESULT, HONE_QUEUE)                         \
      SUBMIT(P, reduce, dot::kNrm2, SIZE(n), VECTOR(x), VECTOR(x), RESULT)                              \
  hone_status hone_##P##asum(size_t n, HONE_VECTOR(x), HONE_RESULT, HONE_QUEUE)                         \
      SUBMIT(P, reduce, dot::kAsum, SIZE(n), VECTOR(x), VECTOR(x), RESULT)                              \
  hone_status hone_##P##iamax(size_t n, HONE_VECTOR(x), HONE_RESULT, HONE_QUEUE)                        \
      SUBMIT(P, reduce, dot::kIamax, SIZE(n), VECTOR(x), VECTOR(x), RESULT)

#define DEFINE_MATRIX_ROUTINES(P, Scalar)                                                                              \
  hone_status hone_##P##gemv(hone_layout layout, hone_transpose transa, size_t m, size_t n, Scalar alpha,              \
                             HONE_MATRIX(a), HONE_VECTOR(x), Scalar beta, HONE_VECTOR(y), HONE_QUEUE)                  \
      SUBMIT(P, gemv, ROW_MAJOR, transposition(transa), SHAPE(m, n), scalars(alpha, beta), MATRIX(a), VECTOR(x),       \
             VECTOR(y))                                                                                                \
  hone_status hone_##P##trsv(hone_layout layout, hone_triangle triangle, hone_transpose transa,                        \
                             hone_diagonal diagonal, size_t n, HONE_MATRIX(a), HONE_VECTOR(x), HONE_QUEUE)             \
      SUBMIT(P, trsv, ROW_MAJOR, TRIANGULAR, SIZE(n), VECTOR(x))                                                       \
  hone_status hone_##P##omatcopy(hone_layout layout, hone_transpose transa, size_t m, size_t n, Scalar alpha,          \
                                 HONE_MATRIX(a), HONE_MATRIX(b), HONE_QUEUE)                                           \
      SUBMIT(P, omatcopy, ROW_MAJOR, transposition(transa), SHAPE(m, n), number(alpha), MATRIX(a), MATRIX(b))          \
  hone_status hone_##P##gemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n,     \
                             size_t k, Scalar alpha, HONE_MATRIX(a), HONE_MATRIX(b), Scalar beta, HONE_MATRIX(c),      \
                             HONE_QUEUE)                                                                               \
      SUBMIT(P, gemm, ROW_MAJOR, PRODUCT(1), scalars(alpha, beta), MATRIX(a), MATRIX(b), MATRIX(c))                    \
  hone_status hone_##P##gemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb,         \
                                             size_t m, size_t n, size_t k, Scalar alpha, HONE_MATRIX(a),               \
                                             size_t a_stride, HONE_MATRIX(b), size_t b_stride, Scalar beta,            \
                                             HONE_MATRIX(c), size_t c_stride, size_t batch, HONE_QUEUE)                \
      SUBMIT(P, gemm, ROW_MAJOR, PRODUCT(batch), scalars(alpha, beta), STRIDED(a), STRIDED(b), STRIDED(c))             \
  hone_status hone_##P##gemm_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m,       \
                                     size_t n, size_t k, const Scalar* alphas, cl_mem a, const size_t* a_offsets,      \
                                     size_t lda, cl_mem b, const size_t* b_offsets, size_t ldb, const Scalar* betas,   \
                                     cl_mem c, const size_t* c_offsets, size_t ldc, size_t batch, HONE_QUEUE)          \
      SUBMIT(P, gemm_batched, ROW_MAJOR, PRODUCT(batch), paired(listed(alphas, batch), listed(betas, batch)),          \
             {LISTED(a), LISTED(b), LISTED(c)})                                                                        \
  DEFINE_TRIANGULAR(P, Scalar, trmm)                                                                                   \
  DEFINE_TRIANGULAR(P, Scalar, trsm)

#define DEFINE_TRIANGULAR(P, Scalar, routine)                                                                          \
  hone_status hone_##P##routine(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa,     \
                                hone_diagonal diagonal, size_t m, size_t n, Scalar alpha, HONE_MATRIX(a),              \
                                HONE_MATRIX(b), HONE_QUEUE)                                                            \
      SUBMIT(P, routine, ROW_MAJOR, is_left(side), TRIANGULAR, SHAPE(m, n), number(alpha), MATRIX(b))

#define DEFINE_VECTOR_PRODUCTS(P, Scalar, inner, kInner, outer, kOuter)                                                \
  hone_status hone_##P##inner(size_t n, HONE_VECTOR(x), HONE_VECTOR(y), HONE_RESULT, HONE_QUEUE)                       \
      SUBMIT(P, reduce, dot::kInner, SIZE(n), VECTOR(x), VECTOR(y), RESULT)                                            \
  hone_status hone_##P##outer(hone_layout layout, size_t m, size_t n, Scalar alpha, HONE_VECTOR(x), HONE_VECTOR(y),    \
                              HONE_MATRIX(a), HONE_QUEUE)                                                              \
      SUBMIT(P, ger, ROW_MAJOR, kernels::ger::kOuter, SHAPE(m, n), number(alpha), VECTOR(x), VECTOR(y), MATRIX(a))

#define DEFINE_SYMMETRIC_ROUTINES(P, Scalar, Part, sy, kind)                                                           \
  hone_status hone_##P##sy##mm(hone_layout layout, hone_side side, hone_triangle triangle, size_t m, size_t n,         \
                               Scalar alpha, HONE_MATRIX(a), HONE_MATRIX(b), Scalar beta, HONE_MATRIX(c), HONE_QUEUE)  \
      SUBMIT(P, symm, ROW_MAJOR, is_left(side), SYMMETRY(kind), SHAPE(m, n), scalars(alpha, beta), MATRIX(a),          \
             MATRIX(b), MATRIX(c))                                                                                     \
  hone_status hone_##P##sy##rk(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k,   \
                               Part alpha, HONE_MATRIX(a), Part beta, HONE_MATRIX(c), HONE_QUEUE)                      \
      SUBMIT(P, rank_update, ROW_MAJOR, SYMMETRY(kind), transposition(trans), SHAPE(n, k), scalars(alpha, beta),       \
             MATRIX(a), std::nullopt, MATRIX(c))                                                                       \
  hone_status hone_##P##sy##r2k(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k,  \
                                Scalar alpha, HONE_MATRIX(a), HONE_MATRIX(b), Part beta, HONE_MATRIX(c), HONE_QUEUE)   \
      SUBMIT(P, rank_update, ROW_MAJOR, SYMMETRY(kind), transposition(trans), SHAPE(n, k), scalars(alpha, beta),       \
             MATRIX(a), MATRIX(b), MATRIX(c))

#define DEFINE_REAL_ROUTINES(P, Scalar, Real)                 \
  DEFINE_VECTOR_ROUTINES(P, Scalar)                           \
  DEFINE_MATRIX_ROUTINES(P, Scalar)                           \
  DEFINE_VECTOR_PRODUCTS(P, Scalar, dot, kDot, ger, kPlain)   \
  DEFINE_SYMMETRIC_ROUTINES(P, Scalar, Scalar, sy, symmetric)

#define DEFINE_COMPLEX_ROUTINES(P, Scalar, Real)                    \
  DEFINE_VECTOR_ROUTINES(P, Scalar)                                 \
  DEFINE_MATRIX_ROUTINES(P, Scalar)                                 \
  DEFINE_VECTOR_PRODUCTS(P, Scalar, dotu, kDot, geru, kPlain)       \
  DEFINE_VECTOR_PRODUCTS(P, Scalar, dotc, kDotc, gerc, kConjugateY) \
  DEFINE_SYMMETRIC_ROUTINES(P, Scalar, Scalar, sy, symmetric)       \
  DEFINE_SYMMETRIC_ROUTINES(P, Scalar, Real, he, hermitian)
// clang-format on

HONE_REAL_PRECISIONS(DEFINE_REAL_ROUTINES)
HONE_COMPLEX_PRECISIONS(DEFINE_COMPLEX_ROUTINES)

hone_status hone_gemm_kernel(hone_precision precision, hone_layout layout, hone_transpose transa, hone_transpose transb,
                             size_t m, size_t n, size_t k, size_t batch, cl_command_queue queue, char* text,
                             size_t size) {
  return guarded([&] {
    const int64_t index = enumerator(precision, HONE_F16, kPrecisions.size(), "hone_precision");
    Submission call(process_engine(), queue, kPrecisions.at(index));
    const std::string_view config = gemm_kernel(call, ROW_MAJOR, PRODUCT(batch));
    if (text != nullptr && size > 0) text[config.copy(text, size - 1)] = '\0';
  });
}

hone_status hone_warm(hone_precision precision, cl_command_queue queue) {
  return guarded([&] {
    warm(process_engine(), queue,
         kPrecisions.at(enumerator(precision, HONE_F16, kPrecisions.size(), "hone_precision")));
  });
}
