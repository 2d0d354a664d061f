/* Hone's BLAS and FFT, for C.
 *
 * Routines enqueue their work on the caller's queue and return at once. All are thread-safe.
 * Offsets, leading dimensions and strides count elements. `event` may be NULL; otherwise it
 * receives an event for the whole call, which the caller releases.
 *
 * The first letter of a routine is its precision: s f32, d f64, h f16, b bf16, c c32, z c64.
 * The 16-bit ones sum in f32 and take their scalars as float. */
#ifndef HONE_HONE_H
#define HONE_HONE_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <stddef.h>

#define HONE_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum hone_status {
  HONE_SUCCESS = 0,
  HONE_INVALID_ARGUMENT = 1,
  HONE_BUFFER_TOO_SMALL = 2,
  HONE_UNSUPPORTED_PRECISION = 3,
  HONE_BAD_DATABASE = 4, /* HONE_DATABASE names a missing or damaged folder */
  HONE_OUT_OF_MEMORY = 5,
  HONE_OPENCL_ERROR = 6
} hone_status;

/* The values are those of CBLAS. */
typedef enum hone_layout { HONE_ROW_MAJOR = 101, HONE_COLUMN_MAJOR = 102 } hone_layout;
typedef enum hone_transpose {
  HONE_NO_TRANSPOSE = 111,
  HONE_TRANSPOSE = 112,
  HONE_CONJUGATE_TRANSPOSE = 113
} hone_transpose;
typedef enum hone_triangle { HONE_UPPER = 121, HONE_LOWER = 122 } hone_triangle;
typedef enum hone_diagonal { HONE_NON_UNIT = 131, HONE_UNIT = 132 } hone_diagonal;
typedef enum hone_side { HONE_LEFT = 141, HONE_RIGHT = 142 } hone_side;

typedef enum hone_precision {
  HONE_F16 = 0,
  HONE_BF16 = 1,
  HONE_F32 = 2,
  HONE_F64 = 3,
  HONE_C32 = 4,
  HONE_C64 = 5
} hone_precision;

HONE_API const char* hone_version(void);

/* What went wrong in this thread's last failed call, as a sentence. Valid until its next failure. */
HONE_API const char* hone_last_error(void);

/* Drops the kernels, scratch memory and references that Hone holds for a context, or for all if it is NULL. */
HONE_API void hone_release(cl_context context);

/* These lists name a precision's letter, its scalar type and its real type. The routines are declared
 * through them: the entry for `P##axpy` stands for hone_haxpy, hone_baxpy, hone_saxpy and so on. */
#define HONE_REAL_PRECISIONS(X) X(h, float, float) X(b, float, float) X(s, float, float) X(d, double, double)
#define HONE_COMPLEX_PRECISIONS(X) X(c, cl_float2, float) X(z, cl_double2, double)

/* The arguments that describe a vector, a matrix, and the place of a result. */
#define HONE_VECTOR(x) cl_mem x, size_t x##_offset, ptrdiff_t inc##x
#define HONE_MATRIX(a) cl_mem a, size_t a##_offset, size_t ld##a
#define HONE_RESULT cl_mem result, size_t result_offset
#define HONE_QUEUE cl_command_queue queue, cl_event *event

/* Vectors. With a negative increment, the first element lies last in memory.
 *   axpy   y = alpha x + y       scal   x = alpha x       copy   y = x       swap   exchanges x and y
 *   nrm2   the Euclidean length, without overflow in between
 *   asum   the sum of |re| + |im|
 *   iamax  the first index of the largest |re| + |im|, as a cl_uint that counts from 0
 * The results of nrm2 and asum are real, and their offset counts real elements.
 * With an increment of 0 or less, scal does nothing, and asum and iamax give 0. */
#define HONE_VECTOR_ROUTINES(P, Scalar)                                                                    \
  HONE_API hone_status hone_##P##axpy(size_t n, Scalar alpha, HONE_VECTOR(x), HONE_VECTOR(y), HONE_QUEUE); \
  HONE_API hone_status hone_##P##scal(size_t n, Scalar alpha, HONE_VECTOR(x), HONE_QUEUE);                 \
  HONE_API hone_status hone_##P##copy(size_t n, HONE_VECTOR(x), HONE_VECTOR(y), HONE_QUEUE);               \
  HONE_API hone_status hone_##P##swap(size_t n, HONE_VECTOR(x), HONE_VECTOR(y), HONE_QUEUE);               \
  HONE_API hone_status hone_##P##nrm2(size_t n, HONE_VECTOR(x), HONE_RESULT, HONE_QUEUE);                  \
  HONE_API hone_status hone_##P##asum(size_t n, HONE_VECTOR(x), HONE_RESULT, HONE_QUEUE);                  \
  HONE_API hone_status hone_##P##iamax(size_t n, HONE_VECTOR(x), HONE_RESULT, HONE_QUEUE);

/* Matrices. Where beta is 0, the output is not read.
 *   gemv      y = alpha op(A) x + beta y, where A is m x n
 *   trsv      solves op(A) x = b in place, where A is triangular
 *   omatcopy  B = alpha op(A), where A is m x n
 *   gemm      C = alpha op(A) op(B) + beta C, where C is m x n. With alpha = 0, A and B are not read.
 *   gemm_strided_batched  for `batch` sets of matrices that lie a stride apart. A stride of 0 shares A or B.
 *   gemm_batched          for sets that have their own scalars and offsets, in arrays on the host
 *   trmm      B = alpha op(A) B or alpha B op(A), where B is m x n and A is triangular
 *   trsm      solves op(A) X = alpha B or X op(A) = alpha B in place */
#define HONE_MATRIX_ROUTINES(P, Scalar)                                                                                \
  HONE_API hone_status hone_##P##gemv(hone_layout layout, hone_transpose transa, size_t m, size_t n, Scalar alpha,     \
                                      HONE_MATRIX(a), HONE_VECTOR(x), Scalar beta, HONE_VECTOR(y), HONE_QUEUE);        \
  HONE_API hone_status hone_##P##trsv(hone_layout layout, hone_triangle triangle, hone_transpose transa,               \
                                      hone_diagonal diagonal, size_t n, HONE_MATRIX(a), HONE_VECTOR(x), HONE_QUEUE);   \
  HONE_API hone_status hone_##P##omatcopy(hone_layout layout, hone_transpose transa, size_t m, size_t n, Scalar alpha, \
                                          HONE_MATRIX(a), HONE_MATRIX(b), HONE_QUEUE);                                 \
  HONE_API hone_status hone_##P##gemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m,      \
                                      size_t n, size_t k, Scalar alpha, HONE_MATRIX(a), HONE_MATRIX(b), Scalar beta,   \
                                      HONE_MATRIX(c), HONE_QUEUE);                                                     \
  HONE_API hone_status hone_##P##gemm_strided_batched(                                                                 \
      hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, Scalar alpha,    \
      HONE_MATRIX(a), size_t a_stride, HONE_MATRIX(b), size_t b_stride, Scalar beta, HONE_MATRIX(c), size_t c_stride,  \
      size_t batch, HONE_QUEUE);                                                                                       \
  HONE_API hone_status hone_##P##gemm_batched(                                                                         \
      hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k,                  \
      const Scalar* alphas, cl_mem a, const size_t* a_offsets, size_t lda, cl_mem b, const size_t* b_offsets,          \
      size_t ldb, const Scalar* betas, cl_mem c, const size_t* c_offsets, size_t ldc, size_t batch, HONE_QUEUE);       \
  HONE_API hone_status hone_##P##trmm(hone_layout layout, hone_side side, hone_triangle triangle,                      \
                                      hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, Scalar alpha, \
                                      HONE_MATRIX(a), HONE_MATRIX(b), HONE_QUEUE);                                     \
  HONE_API hone_status hone_##P##trsm(hone_layout layout, hone_side side, hone_triangle triangle,                      \
                                      hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, Scalar alpha, \
                                      HONE_MATRIX(a), HONE_MATRIX(b), HONE_QUEUE);

/* Products of two vectors. They are dot and ger in the real precisions. In the complex ones, dotu and
 * geru take the vectors as they are, dotc conjugates x, and gerc conjugates y.
 *   dot  the sum of x[i] y[i]
 *   ger  A = alpha x y' + A, where A is m x n */
#define HONE_VECTOR_PRODUCTS(P, Scalar, dot, ger)                                                          \
  HONE_API hone_status hone_##P##dot(size_t n, HONE_VECTOR(x), HONE_VECTOR(y), HONE_RESULT, HONE_QUEUE);   \
  HONE_API hone_status hone_##P##ger(hone_layout layout, size_t m, size_t n, Scalar alpha, HONE_VECTOR(x), \
                                     HONE_VECTOR(y), HONE_MATRIX(a), HONE_QUEUE);

/* Symmetric matrices, of which only one triangle is read or written. The complex precisions also have
 * hemm, herk and her2k, where ' conjugates, a `Part` is real, and her2k's second alpha is conjugated.
 *   symm   C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is symmetric
 *   syrk   C = alpha op(A) op(A)' + beta C, where op(A) is n x k
 *   syr2k  C = alpha op(A) op(B)' + alpha op(B) op(A)' + beta C */
#define HONE_SYMMETRIC_ROUTINES(P, Scalar, Part, sy)                                                                  \
  HONE_API hone_status hone_##P##sy##mm(hone_layout layout, hone_side side, hone_triangle triangle, size_t m,         \
                                        size_t n, Scalar alpha, HONE_MATRIX(a), HONE_MATRIX(b), Scalar beta,          \
                                        HONE_MATRIX(c), HONE_QUEUE);                                                  \
  HONE_API hone_status hone_##P##sy##rk(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n,   \
                                        size_t k, Part alpha, HONE_MATRIX(a), Part beta, HONE_MATRIX(c), HONE_QUEUE); \
  HONE_API hone_status hone_##P##sy##r2k(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n,  \
                                         size_t k, Scalar alpha, HONE_MATRIX(a), HONE_MATRIX(b), Part beta,           \
                                         HONE_MATRIX(c), HONE_QUEUE);

#define HONE_REAL_ROUTINES(P, Scalar, Real) \
  HONE_VECTOR_ROUTINES(P, Scalar)           \
  HONE_MATRIX_ROUTINES(P, Scalar)           \
  HONE_VECTOR_PRODUCTS(P, Scalar, dot, ger) \
  HONE_SYMMETRIC_ROUTINES(P, Scalar, Scalar, sy)

#define HONE_COMPLEX_ROUTINES(P, Scalar, Real)   \
  HONE_VECTOR_ROUTINES(P, Scalar)                \
  HONE_MATRIX_ROUTINES(P, Scalar)                \
  HONE_VECTOR_PRODUCTS(P, Scalar, dotu, geru)    \
  HONE_VECTOR_PRODUCTS(P, Scalar, dotc, gerc)    \
  HONE_SYMMETRIC_ROUTINES(P, Scalar, Scalar, sy) \
  HONE_SYMMETRIC_ROUTINES(P, Scalar, Real, he)

HONE_REAL_PRECISIONS(HONE_REAL_ROUTINES)
HONE_COMPLEX_PRECISIONS(HONE_COMPLEX_ROUTINES)

/* Writes the configuration that serves packed matrices of this size as text, cut to `size` bytes with its NUL.
 * It also compiles that kernel, so the first real call is quick. */
HONE_API hone_status hone_gemm_kernel(hone_precision precision, hone_layout layout, hone_transpose transa,
                                      hone_transpose transb, size_t m, size_t n, size_t k, size_t batch,
                                      cl_command_queue queue, char* text, size_t size);

/* Compiles the kernels that serve the BLAS routines of one precision at common sizes, into the disk cache. */
HONE_API hone_status hone_warm(hone_precision precision, cl_command_queue queue);

/* Fourier transforms. The values are the sign of the exponent, as in FFTW. */
typedef enum hone_fft_direction { HONE_FFT_FORWARD = -1, HONE_FFT_BACKWARD = 1 } hone_fft_direction;

/* Counts elements, which are reals on the real side of a real transform and otherwise complex numbers.
 * A 0 stands for packed data. In place, a packed row of n reals is padded to 2 (n / 2 + 1). */
typedef struct hone_fft_layout {
  size_t strides[3]; /* one for each length */
  size_t distance;   /* from one transform of the batch to the next */
} hone_fft_layout;

typedef struct hone_fft_description {
  hone_precision precision; /* HONE_F32 or HONE_F64; HONE_C32 and HONE_C64 mean the same */
  hone_fft_direction direction;
  size_t rank;       /* how many lengths there are: 1, 2 or 3 */
  size_t lengths[3]; /* row-major: the last is the one whose points are neighbours */
  size_t batch;      /* at least 1 */
  /* If not 0, a forward transform reads reals and a backward one writes them. The complex side then has
   * only the first n / 2 + 1 points along the last length. */
  int real;
  int in_place;
  hone_fft_layout input, output;
  double scale; /* multiplies the result; 0 stands for 1, so forward and back multiplies by the lengths */
} hone_fft_description;

typedef struct hone_fft_plan_s* hone_fft_plan;

/* Chooses and compiles the kernels for the queue's device. A plan may then run on any queue, from any thread. */
HONE_API hone_status hone_fft_plan_create(const hone_fft_description* description, cl_command_queue queue,
                                          hone_fft_plan* plan);

/* Out of place, the input is left as it was. In place, both buffers and offsets name the same byte. */
HONE_API hone_status hone_fft_execute(hone_fft_plan plan, cl_mem input, size_t input_offset, cl_mem output,
                                      size_t output_offset, HONE_QUEUE);

/* The configuration that was chosen, as text that lives as long as the plan. */
HONE_API const char* hone_fft_plan_kernel(hone_fft_plan plan);

/* Work that is under way goes on. NULL is ignored. */
HONE_API void hone_fft_plan_destroy(hone_fft_plan plan);

#ifdef __cplusplus
}
#endif

#endif
