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
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include "tuned.h"

#if !defined(_WIN32)
#define HONE_API __attribute__((visibility("default")))
#elif defined(HONE_BUILDING_LIBRARY)
#define HONE_API __declspec(dllexport)
#else
#define HONE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum hone_status {
  HONE_SUCCESS = 0,
  HONE_INVALID_ARGUMENT = 1,
  HONE_BUFFER_TOO_SMALL = 2,
  HONE_UNSUPPORTED_PRECISION = 3,
  HONE_BAD_DATABASE = 4, /* The database folder is missing or damaged */
  HONE_OUT_OF_MEMORY = 5,
  HONE_OPENCL_ERROR = 6,
  HONE_TUNING_FAILED = 7,
  HONE_CANCELLED = 8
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
  HONE_C64 = 5,
  /* Only for indices and positions. */
  HONE_I32 = 16,
  HONE_I64 = 17,
  /* ggml's block formats, only for one factor of hone_matmul. */
  HONE_Q4_0 = 32,
  HONE_Q5_0 = 33,
  HONE_Q8_0 = 34,
  HONE_Q4_K = 35,
  HONE_Q5_K = 36,
  HONE_Q6_K = 37
} hone_precision;

/* The windows that a convolution's kernel covers as it slides over an image. Each pair is down, then across. An image
 * lies in memory by channel, row and column. Along a side there are
 * (image + 2 padding - dilation (kernel - 1) - 1) / stride + 1 windows, and at least one. */
typedef struct hone_windows {
  size_t channels;
  size_t image[2], kernel[2], padding[2];
  size_t stride[2], dilation[2]; /* at least 1 */
  int flipped;                   /* 0 correlates, as neural networks do; otherwise the kernel is reversed */
} hone_windows;

/* A number in a buffer, such as a reduction's result. It has the type of the call's elements, unless is_real says that
 * it is real, as nrm2's is. The offset counts numbers of its type. */
typedef struct hone_number {
  cl_mem buffer; /* NULL stands for 1 */
  size_t offset;
  int is_real;
} hone_number;

/* For the routines that end in _indirect: scale * numerator / denominator, which the device works out when the call
 * runs. So the host need not wait for a reduction before it enqueues the update that uses it. */
typedef struct hone_scalar {
  double scale;
  hone_number numerator, denominator;
  double imaginary_scale;
} hone_scalar;

HONE_API const char* hone_version(void);

/* What went wrong in this thread's last failed call, as a sentence. Valid until its next failure. */
HONE_API const char* hone_last_error(void);

/* Paths are UTF-8 on Windows too. These take the place of the user's database and cache; "" means no such
 * folder. They are refused after the first call that takes a queue, which is also the one that reads the database. */
HONE_API hone_status hone_set_database(const char* folder);
HONE_API hone_status hone_set_cache(const char* folder);

/* Drops the kernels, scratch memory and references that Hone holds for a context, or for all if it is NULL. */
HONE_API void hone_release(cl_context context);

/* For your own macros: each precision's letter, scalar type and real type. */
#define HONE_REAL_PRECISIONS(X) X(h, float, float) X(b, float, float) X(s, float, float) X(d, double, double)
#define HONE_COMPLEX_PRECISIONS(X) X(c, cl_float2, float) X(z, cl_double2, double)

/* Likewise, the parameters that describe a vector, a matrix, the place of a result, and the queue. */
#define HONE_VECTOR(x) cl_mem x, size_t x##_offset, ptrdiff_t inc##x
#define HONE_MATRIX(a) cl_mem a, size_t a##_offset, size_t ld##a
#define HONE_RESULT cl_mem result, size_t result_offset
#define HONE_QUEUE cl_command_queue queue, cl_event *event

/* The BLAS routines. With a negative increment, a vector's first element lies last in memory. Where beta is 0, the
 * output is not read. Of a symmetric, Hermitian or triangular matrix, only one triangle is read or written.
 * Banded and packed matrices are stored as in CBLAS. */

/* scripts/generate-api writes what follows from library/routines.toml. */
/* clang-format off */
/* axpy */
HONE_API hone_status hone_haxpy(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + y */
HONE_API hone_status hone_baxpy(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + y */
HONE_API hone_status hone_saxpy(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + y */
HONE_API hone_status hone_daxpy(size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + y */
HONE_API hone_status hone_caxpy(size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + y */
HONE_API hone_status hone_zaxpy(size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + y */

/* scal: With an increment of 0 or less, it does nothing. */
HONE_API hone_status hone_hscal(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = alpha x */
HONE_API hone_status hone_bscal(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = alpha x */
HONE_API hone_status hone_sscal(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = alpha x */
HONE_API hone_status hone_dscal(size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = alpha x */
HONE_API hone_status hone_cscal(size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = alpha x */
HONE_API hone_status hone_zscal(size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = alpha x */

/* axpby: With alpha = 0, x is not read. */
HONE_API hone_status hone_haxpby(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + beta y */
HONE_API hone_status hone_baxpby(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + beta y */
HONE_API hone_status hone_saxpby(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + beta y */
HONE_API hone_status hone_daxpby(size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, double beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + beta y */
HONE_API hone_status hone_caxpby(size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_float2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + beta y */
HONE_API hone_status hone_zaxpby(size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_double2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha x + beta y */

/* copy */
HONE_API hone_status hone_hcopy(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = x */
HONE_API hone_status hone_bcopy(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = x */
HONE_API hone_status hone_scopy(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = x */
HONE_API hone_status hone_dcopy(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = x */
HONE_API hone_status hone_ccopy(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = x */
HONE_API hone_status hone_zcopy(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = x */

/* swap */
HONE_API hone_status hone_hswap(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* Exchanges x and y */
HONE_API hone_status hone_bswap(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* Exchanges x and y */
HONE_API hone_status hone_sswap(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* Exchanges x and y */
HONE_API hone_status hone_dswap(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* Exchanges x and y */
HONE_API hone_status hone_cswap(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* Exchanges x and y */
HONE_API hone_status hone_zswap(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* Exchanges x and y */

/* dot */
HONE_API hone_status hone_hdot(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of x[i] y[i] */
HONE_API hone_status hone_bdot(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of x[i] y[i] */
HONE_API hone_status hone_sdot(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of x[i] y[i] */
HONE_API hone_status hone_ddot(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of x[i] y[i] */
HONE_API hone_status hone_cdotu(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of x[i] y[i] */
HONE_API hone_status hone_zdotu(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of x[i] y[i] */

/* dotc */
HONE_API hone_status hone_cdotc(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of conj(x[i]) y[i] */
HONE_API hone_status hone_zdotc(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of conj(x[i]) y[i] */

/* nrm2: Nothing overflows in between. The result is real, and its offset counts real elements. */
HONE_API hone_status hone_hnrm2(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the Euclidean length of x */
HONE_API hone_status hone_bnrm2(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the Euclidean length of x */
HONE_API hone_status hone_snrm2(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the Euclidean length of x */
HONE_API hone_status hone_dnrm2(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the Euclidean length of x */
HONE_API hone_status hone_cnrm2(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the Euclidean length of x */
HONE_API hone_status hone_znrm2(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the Euclidean length of x */

/* asum: The result is real, and its offset counts real elements. With an increment of 0 or less, it is 0. */
HONE_API hone_status hone_hasum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of |re| + |im| over x */
HONE_API hone_status hone_basum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of |re| + |im| over x */
HONE_API hone_status hone_sasum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of |re| + |im| over x */
HONE_API hone_status hone_dasum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of |re| + |im| over x */
HONE_API hone_status hone_casum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of |re| + |im| over x */
HONE_API hone_status hone_zasum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of |re| + |im| over x */

/* iamax: The result is a cl_uint that counts from 0. With an increment of 0 or less, it is 0. */
HONE_API hone_status hone_hiamax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest |re| + |im| in x */
HONE_API hone_status hone_biamax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest |re| + |im| in x */
HONE_API hone_status hone_siamax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest |re| + |im| in x */
HONE_API hone_status hone_diamax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest |re| + |im| in x */
HONE_API hone_status hone_ciamax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest |re| + |im| in x */
HONE_API hone_status hone_ziamax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest |re| + |im| in x */

/* iamin: As for iamax. */
HONE_API hone_status hone_hiamin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least |re| + |im| in x */
HONE_API hone_status hone_biamin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least |re| + |im| in x */
HONE_API hone_status hone_siamin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least |re| + |im| in x */
HONE_API hone_status hone_diamin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least |re| + |im| in x */
HONE_API hone_status hone_ciamin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least |re| + |im| in x */
HONE_API hone_status hone_ziamin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least |re| + |im| in x */

/* imax: As for iamax. Complex elements are compared by |re| + |im|. */
HONE_API hone_status hone_himax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest element of x */
HONE_API hone_status hone_bimax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest element of x */
HONE_API hone_status hone_simax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest element of x */
HONE_API hone_status hone_dimax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest element of x */
HONE_API hone_status hone_cimax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest element of x */
HONE_API hone_status hone_zimax(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the largest element of x */

/* imin: As for imax. */
HONE_API hone_status hone_himin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least element of x */
HONE_API hone_status hone_bimin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least element of x */
HONE_API hone_status hone_simin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least element of x */
HONE_API hone_status hone_dimin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least element of x */
HONE_API hone_status hone_cimin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least element of x */
HONE_API hone_status hone_zimin(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the first index of the least element of x */

/* sum: As for asum. */
HONE_API hone_status hone_hsum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of re + im over x */
HONE_API hone_status hone_bsum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of re + im over x */
HONE_API hone_status hone_ssum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of re + im over x */
HONE_API hone_status hone_dsum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of re + im over x */
HONE_API hone_status hone_csum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of re + im over x */
HONE_API hone_status hone_zsum(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* result = the sum of re + im over x */

/* had */
HONE_API hone_status hone_hhad(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, float beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* z = alpha x y + beta z, element by element */
HONE_API hone_status hone_bhad(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, float beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* z = alpha x y + beta z, element by element */
HONE_API hone_status hone_shad(size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, float beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* z = alpha x y + beta z, element by element */
HONE_API hone_status hone_dhad(size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, double beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* z = alpha x y + beta z, element by element */
HONE_API hone_status hone_chad(size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_float2 beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* z = alpha x y + beta z, element by element */
HONE_API hone_status hone_zhad(size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_double2 beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* z = alpha x y + beta z, element by element */

/* axpy_batched: The arrays are on the host. Vectors of y that share an element are refused. */
HONE_API hone_status hone_haxpy_batched(size_t n, const float* alphas, cl_mem x, const size_t* x_offsets, ptrdiff_t incx, cl_mem y, const size_t* y_offsets, ptrdiff_t incy, size_t batch, cl_command_queue queue, cl_event* event); /* axpy for `batch` pairs of vectors with their own scalars and offsets */
HONE_API hone_status hone_baxpy_batched(size_t n, const float* alphas, cl_mem x, const size_t* x_offsets, ptrdiff_t incx, cl_mem y, const size_t* y_offsets, ptrdiff_t incy, size_t batch, cl_command_queue queue, cl_event* event); /* axpy for `batch` pairs of vectors with their own scalars and offsets */
HONE_API hone_status hone_saxpy_batched(size_t n, const float* alphas, cl_mem x, const size_t* x_offsets, ptrdiff_t incx, cl_mem y, const size_t* y_offsets, ptrdiff_t incy, size_t batch, cl_command_queue queue, cl_event* event); /* axpy for `batch` pairs of vectors with their own scalars and offsets */
HONE_API hone_status hone_daxpy_batched(size_t n, const double* alphas, cl_mem x, const size_t* x_offsets, ptrdiff_t incx, cl_mem y, const size_t* y_offsets, ptrdiff_t incy, size_t batch, cl_command_queue queue, cl_event* event); /* axpy for `batch` pairs of vectors with their own scalars and offsets */
HONE_API hone_status hone_caxpy_batched(size_t n, const cl_float2* alphas, cl_mem x, const size_t* x_offsets, ptrdiff_t incx, cl_mem y, const size_t* y_offsets, ptrdiff_t incy, size_t batch, cl_command_queue queue, cl_event* event); /* axpy for `batch` pairs of vectors with their own scalars and offsets */
HONE_API hone_status hone_zaxpy_batched(size_t n, const cl_double2* alphas, cl_mem x, const size_t* x_offsets, ptrdiff_t incx, cl_mem y, const size_t* y_offsets, ptrdiff_t incy, size_t batch, cl_command_queue queue, cl_event* event); /* axpy for `batch` pairs of vectors with their own scalars and offsets */

/* rot */
HONE_API hone_status hone_hrot(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, float cosine, float sine, cl_command_queue queue, cl_event* event); /* x, y = cosine x + sine y, cosine y - sine x */
HONE_API hone_status hone_brot(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, float cosine, float sine, cl_command_queue queue, cl_event* event); /* x, y = cosine x + sine y, cosine y - sine x */
HONE_API hone_status hone_srot(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, float cosine, float sine, cl_command_queue queue, cl_event* event); /* x, y = cosine x + sine y, cosine y - sine x */
HONE_API hone_status hone_drot(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, double cosine, double sine, cl_command_queue queue, cl_event* event); /* x, y = cosine x + sine y, cosine y - sine x */
HONE_API hone_status hone_crot(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, float cosine, float sine, cl_command_queue queue, cl_event* event); /* x, y = cosine x + sine y, cosine y - sine x */
HONE_API hone_status hone_zrot(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, double cosine, double sine, cl_command_queue queue, cl_event* event); /* x, y = cosine x + sine y, cosine y - sine x */

/* rotg: Each is one number. r replaces a, and BLAS's z replaces b. */
HONE_API hone_status hone_srotg(cl_mem a, size_t a_offset, cl_mem b, size_t b_offset, cl_mem c, size_t c_offset, cl_mem s, size_t s_offset, cl_command_queue queue, cl_event* event); /* Finds the rotation c, s that turns a, b into r, 0 */
HONE_API hone_status hone_drotg(cl_mem a, size_t a_offset, cl_mem b, size_t b_offset, cl_mem c, size_t c_offset, cl_mem s, size_t s_offset, cl_command_queue queue, cl_event* event); /* Finds the rotation c, s that turns a, b into r, 0 */

/* rotm: The rotation is five numbers on the device, as rotmg writes them. */
HONE_API hone_status hone_hrotm(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem rotation, size_t rotation_offset, cl_command_queue queue, cl_event* event); /* Applies a modified Givens rotation to x and y */
HONE_API hone_status hone_brotm(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem rotation, size_t rotation_offset, cl_command_queue queue, cl_event* event); /* Applies a modified Givens rotation to x and y */
HONE_API hone_status hone_srotm(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem rotation, size_t rotation_offset, cl_command_queue queue, cl_event* event); /* Applies a modified Givens rotation to x and y */
HONE_API hone_status hone_drotm(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem rotation, size_t rotation_offset, cl_command_queue queue, cl_event* event); /* Applies a modified Givens rotation to x and y */

/* rotmg: The rotation is a flag and four numbers, as in BLAS. The others are one number each. */
HONE_API hone_status hone_srotmg(cl_mem d1, size_t d1_offset, cl_mem d2, size_t d2_offset, cl_mem x1, size_t x1_offset, cl_mem y1, size_t y1_offset, cl_mem rotation, size_t rotation_offset, cl_command_queue queue, cl_event* event); /* Finds the modified Givens rotation that zeroes y1, with the weights d1 and d2 */
HONE_API hone_status hone_drotmg(cl_mem d1, size_t d1_offset, cl_mem d2, size_t d2_offset, cl_mem x1, size_t x1_offset, cl_mem y1, size_t y1_offset, cl_mem rotation, size_t rotation_offset, cl_command_queue queue, cl_event* event); /* Finds the modified Givens rotation that zeroes y1, with the weights d1 and d2 */

/* axpy_indirect */
HONE_API hone_status hone_haxpy_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpy with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_baxpy_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpy with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_saxpy_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpy with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_daxpy_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpy with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_caxpy_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpy with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_zaxpy_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpy with scalars that the device works out from numbers in buffers */

/* scal_indirect */
HONE_API hone_status hone_hscal_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* scal with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_bscal_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* scal with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_sscal_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* scal with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_dscal_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* scal with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_cscal_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* scal with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_zscal_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* scal with scalars that the device works out from numbers in buffers */

/* axpby_indirect */
HONE_API hone_status hone_haxpby_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, const hone_scalar* beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpby with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_baxpby_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, const hone_scalar* beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpby with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_saxpby_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, const hone_scalar* beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpby with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_daxpby_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, const hone_scalar* beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpby with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_caxpby_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, const hone_scalar* beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpby with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_zaxpby_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, const hone_scalar* beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* axpby with scalars that the device works out from numbers in buffers */

/* had_indirect */
HONE_API hone_status hone_hhad_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* had with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_bhad_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* had with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_shad_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* had with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_dhad_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* had with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_chad_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* had with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_zhad_indirect(size_t n, const hone_scalar* alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* beta, cl_mem z, size_t z_offset, ptrdiff_t incz, cl_command_queue queue, cl_event* event); /* had with scalars that the device works out from numbers in buffers */

/* rot_indirect */
HONE_API hone_status hone_hrot_indirect(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* cosine, const hone_scalar* sine, cl_command_queue queue, cl_event* event); /* rot with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_brot_indirect(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* cosine, const hone_scalar* sine, cl_command_queue queue, cl_event* event); /* rot with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_srot_indirect(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* cosine, const hone_scalar* sine, cl_command_queue queue, cl_event* event); /* rot with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_drot_indirect(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* cosine, const hone_scalar* sine, cl_command_queue queue, cl_event* event); /* rot with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_crot_indirect(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* cosine, const hone_scalar* sine, cl_command_queue queue, cl_event* event); /* rot with scalars that the device works out from numbers in buffers */
HONE_API hone_status hone_zrot_indirect(size_t n, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, const hone_scalar* cosine, const hone_scalar* sine, cl_command_queue queue, cl_event* event); /* rot with scalars that the device works out from numbers in buffers */

/* gemv */
HONE_API hone_status hone_hgemv(hone_layout layout, hone_transpose transa, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n */
HONE_API hone_status hone_bgemv(hone_layout layout, hone_transpose transa, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n */
HONE_API hone_status hone_sgemv(hone_layout layout, hone_transpose transa, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n */
HONE_API hone_status hone_dgemv(hone_layout layout, hone_transpose transa, size_t m, size_t n, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, double beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n */
HONE_API hone_status hone_cgemv(hone_layout layout, hone_transpose transa, size_t m, size_t n, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_float2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n */
HONE_API hone_status hone_zgemv(hone_layout layout, hone_transpose transa, size_t m, size_t n, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_double2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n */

/* ger */
HONE_API hone_status hone_hger(hone_layout layout, size_t m, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + A, where A is m x n */
HONE_API hone_status hone_bger(hone_layout layout, size_t m, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + A, where A is m x n */
HONE_API hone_status hone_sger(hone_layout layout, size_t m, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + A, where A is m x n */
HONE_API hone_status hone_dger(hone_layout layout, size_t m, size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + A, where A is m x n */
HONE_API hone_status hone_cgeru(hone_layout layout, size_t m, size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + A, where A is m x n */
HONE_API hone_status hone_zgeru(hone_layout layout, size_t m, size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + A, where A is m x n */

/* gerc */
HONE_API hone_status hone_cgerc(hone_layout layout, size_t m, size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^H + A, where A is m x n */
HONE_API hone_status hone_zgerc(hone_layout layout, size_t m, size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^H + A, where A is m x n */

/* trsv */
HONE_API hone_status hone_htrsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular */
HONE_API hone_status hone_btrsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular */
HONE_API hone_status hone_strsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular */
HONE_API hone_status hone_dtrsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular */
HONE_API hone_status hone_ctrsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular */
HONE_API hone_status hone_ztrsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular */

/* gbmv */
HONE_API hone_status hone_hgbmv(hone_layout layout, hone_transpose transa, size_t m, size_t n, size_t kl, size_t ku, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n with kl diagonals below the main one and ku above */
HONE_API hone_status hone_bgbmv(hone_layout layout, hone_transpose transa, size_t m, size_t n, size_t kl, size_t ku, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n with kl diagonals below the main one and ku above */
HONE_API hone_status hone_sgbmv(hone_layout layout, hone_transpose transa, size_t m, size_t n, size_t kl, size_t ku, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n with kl diagonals below the main one and ku above */
HONE_API hone_status hone_dgbmv(hone_layout layout, hone_transpose transa, size_t m, size_t n, size_t kl, size_t ku, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, double beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n with kl diagonals below the main one and ku above */
HONE_API hone_status hone_cgbmv(hone_layout layout, hone_transpose transa, size_t m, size_t n, size_t kl, size_t ku, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_float2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n with kl diagonals below the main one and ku above */
HONE_API hone_status hone_zgbmv(hone_layout layout, hone_transpose transa, size_t m, size_t n, size_t kl, size_t ku, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_double2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha op(A) x + beta y, where A is m x n with kl diagonals below the main one and ku above */

/* symv */
HONE_API hone_status hone_hsymv(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric */
HONE_API hone_status hone_bsymv(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric */
HONE_API hone_status hone_ssymv(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric */
HONE_API hone_status hone_dsymv(hone_layout layout, hone_triangle triangle, size_t n, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, double beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric */
HONE_API hone_status hone_csymv(hone_layout layout, hone_triangle triangle, size_t n, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_float2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric */
HONE_API hone_status hone_zsymv(hone_layout layout, hone_triangle triangle, size_t n, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_double2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric */

/* sbmv */
HONE_API hone_status hone_hsbmv(hone_layout layout, hone_triangle triangle, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric with k diagonals on each side */
HONE_API hone_status hone_bsbmv(hone_layout layout, hone_triangle triangle, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric with k diagonals on each side */
HONE_API hone_status hone_ssbmv(hone_layout layout, hone_triangle triangle, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric with k diagonals on each side */
HONE_API hone_status hone_dsbmv(hone_layout layout, hone_triangle triangle, size_t n, size_t k, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, double beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric with k diagonals on each side */
HONE_API hone_status hone_csbmv(hone_layout layout, hone_triangle triangle, size_t n, size_t k, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_float2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric with k diagonals on each side */
HONE_API hone_status hone_zsbmv(hone_layout layout, hone_triangle triangle, size_t n, size_t k, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_double2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric with k diagonals on each side */

/* spmv */
HONE_API hone_status hone_hspmv(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric and packed */
HONE_API hone_status hone_bspmv(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric and packed */
HONE_API hone_status hone_sspmv(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, float beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric and packed */
HONE_API hone_status hone_dspmv(hone_layout layout, hone_triangle triangle, size_t n, double alpha, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, double beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric and packed */
HONE_API hone_status hone_cspmv(hone_layout layout, hone_triangle triangle, size_t n, cl_float2 alpha, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_float2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric and packed */
HONE_API hone_status hone_zspmv(hone_layout layout, hone_triangle triangle, size_t n, cl_double2 alpha, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_double2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is symmetric and packed */

/* hemv */
HONE_API hone_status hone_chemv(hone_layout layout, hone_triangle triangle, size_t n, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_float2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is Hermitian */
HONE_API hone_status hone_zhemv(hone_layout layout, hone_triangle triangle, size_t n, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_double2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is Hermitian */

/* hbmv */
HONE_API hone_status hone_chbmv(hone_layout layout, hone_triangle triangle, size_t n, size_t k, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_float2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is Hermitian with k diagonals on each side */
HONE_API hone_status hone_zhbmv(hone_layout layout, hone_triangle triangle, size_t n, size_t k, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_double2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is Hermitian with k diagonals on each side */

/* hpmv */
HONE_API hone_status hone_chpmv(hone_layout layout, hone_triangle triangle, size_t n, cl_float2 alpha, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_float2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is Hermitian and packed */
HONE_API hone_status hone_zhpmv(hone_layout layout, hone_triangle triangle, size_t n, cl_double2 alpha, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_double2 beta, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_command_queue queue, cl_event* event); /* y = alpha A x + beta y, where A is Hermitian and packed */

/* trmv */
HONE_API hone_status hone_htrmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular */
HONE_API hone_status hone_btrmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular */
HONE_API hone_status hone_strmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular */
HONE_API hone_status hone_dtrmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular */
HONE_API hone_status hone_ctrmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular */
HONE_API hone_status hone_ztrmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular */

/* tbmv */
HONE_API hone_status hone_htbmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular with k diagonals beside the main one */
HONE_API hone_status hone_btbmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular with k diagonals beside the main one */
HONE_API hone_status hone_stbmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular with k diagonals beside the main one */
HONE_API hone_status hone_dtbmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular with k diagonals beside the main one */
HONE_API hone_status hone_ctbmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular with k diagonals beside the main one */
HONE_API hone_status hone_ztbmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular with k diagonals beside the main one */

/* tpmv */
HONE_API hone_status hone_htpmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular and packed */
HONE_API hone_status hone_btpmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular and packed */
HONE_API hone_status hone_stpmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular and packed */
HONE_API hone_status hone_dtpmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular and packed */
HONE_API hone_status hone_ctpmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular and packed */
HONE_API hone_status hone_ztpmv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* x = op(A) x, where A is triangular and packed */

/* tbsv */
HONE_API hone_status hone_htbsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular with k diagonals beside the main one */
HONE_API hone_status hone_btbsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular with k diagonals beside the main one */
HONE_API hone_status hone_stbsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular with k diagonals beside the main one */
HONE_API hone_status hone_dtbsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular with k diagonals beside the main one */
HONE_API hone_status hone_ctbsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular with k diagonals beside the main one */
HONE_API hone_status hone_ztbsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, size_t k, cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular with k diagonals beside the main one */

/* tpsv */
HONE_API hone_status hone_htpsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular and packed */
HONE_API hone_status hone_btpsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular and packed */
HONE_API hone_status hone_stpsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular and packed */
HONE_API hone_status hone_dtpsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular and packed */
HONE_API hone_status hone_ctpsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular and packed */
HONE_API hone_status hone_ztpsv(hone_layout layout, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t n, cl_mem ap, size_t ap_offset, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_command_queue queue, cl_event* event); /* Solves op(A) x = b in place, where A is triangular and packed */

/* syr */
HONE_API hone_status hone_hsyr(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric */
HONE_API hone_status hone_bsyr(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric */
HONE_API hone_status hone_ssyr(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric */
HONE_API hone_status hone_dsyr(hone_layout layout, hone_triangle triangle, size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric */
HONE_API hone_status hone_csyr(hone_layout layout, hone_triangle triangle, size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric */
HONE_API hone_status hone_zsyr(hone_layout layout, hone_triangle triangle, size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric */

/* spr */
HONE_API hone_status hone_hspr(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric and packed */
HONE_API hone_status hone_bspr(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric and packed */
HONE_API hone_status hone_sspr(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric and packed */
HONE_API hone_status hone_dspr(hone_layout layout, hone_triangle triangle, size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric and packed */
HONE_API hone_status hone_cspr(hone_layout layout, hone_triangle triangle, size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric and packed */
HONE_API hone_status hone_zspr(hone_layout layout, hone_triangle triangle, size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x x^T + A, where A is symmetric and packed */

/* syr2 */
HONE_API hone_status hone_hsyr2(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric */
HONE_API hone_status hone_bsyr2(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric */
HONE_API hone_status hone_ssyr2(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric */
HONE_API hone_status hone_dsyr2(hone_layout layout, hone_triangle triangle, size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric */
HONE_API hone_status hone_csyr2(hone_layout layout, hone_triangle triangle, size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric */
HONE_API hone_status hone_zsyr2(hone_layout layout, hone_triangle triangle, size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric */

/* spr2 */
HONE_API hone_status hone_hspr2(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric and packed */
HONE_API hone_status hone_bspr2(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric and packed */
HONE_API hone_status hone_sspr2(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric and packed */
HONE_API hone_status hone_dspr2(hone_layout layout, hone_triangle triangle, size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric and packed */
HONE_API hone_status hone_cspr2(hone_layout layout, hone_triangle triangle, size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric and packed */
HONE_API hone_status hone_zspr2(hone_layout layout, hone_triangle triangle, size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x y^T + alpha y x^T + A, where A is symmetric and packed */

/* her */
HONE_API hone_status hone_cher(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x x^H + A, where A is Hermitian */
HONE_API hone_status hone_zher(hone_layout layout, hone_triangle triangle, size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x x^H + A, where A is Hermitian */

/* hpr */
HONE_API hone_status hone_chpr(hone_layout layout, hone_triangle triangle, size_t n, float alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x x^H + A, where A is Hermitian and packed */
HONE_API hone_status hone_zhpr(hone_layout layout, hone_triangle triangle, size_t n, double alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x x^H + A, where A is Hermitian and packed */

/* her2 */
HONE_API hone_status hone_cher2(hone_layout layout, hone_triangle triangle, size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^H + conj(alpha) y x^H + A, where A is Hermitian */
HONE_API hone_status hone_zher2(hone_layout layout, hone_triangle triangle, size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem a, size_t a_offset, size_t lda, cl_command_queue queue, cl_event* event); /* A = alpha x y^H + conj(alpha) y x^H + A, where A is Hermitian */

/* hpr2 */
HONE_API hone_status hone_chpr2(hone_layout layout, hone_triangle triangle, size_t n, cl_float2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x y^H + conj(alpha) y x^H + A, where A is Hermitian and packed */
HONE_API hone_status hone_zhpr2(hone_layout layout, hone_triangle triangle, size_t n, cl_double2 alpha, cl_mem x, size_t x_offset, ptrdiff_t incx, cl_mem y, size_t y_offset, ptrdiff_t incy, cl_mem ap, size_t ap_offset, cl_command_queue queue, cl_event* event); /* A = alpha x y^H + conj(alpha) y x^H + A, where A is Hermitian and packed */

/* omatcopy */
HONE_API hone_status hone_homatcopy(hone_layout layout, hone_transpose transa, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A), where A is m x n */
HONE_API hone_status hone_bomatcopy(hone_layout layout, hone_transpose transa, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A), where A is m x n */
HONE_API hone_status hone_somatcopy(hone_layout layout, hone_transpose transa, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A), where A is m x n */
HONE_API hone_status hone_domatcopy(hone_layout layout, hone_transpose transa, size_t m, size_t n, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A), where A is m x n */
HONE_API hone_status hone_comatcopy(hone_layout layout, hone_transpose transa, size_t m, size_t n, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A), where A is m x n */
HONE_API hone_status hone_zomatcopy(hone_layout layout, hone_transpose transa, size_t m, size_t n, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A), where A is m x n */

/* gemm: With alpha = 0, A and B are not read. */
HONE_API hone_status hone_hgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B) + beta C, where C is m x n */
HONE_API hone_status hone_bgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B) + beta C, where C is m x n */
HONE_API hone_status hone_sgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B) + beta C, where C is m x n */
HONE_API hone_status hone_dgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, double beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B) + beta C, where C is m x n */
HONE_API hone_status hone_cgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_float2 beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B) + beta C, where C is m x n */
HONE_API hone_status hone_zgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_double2 beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B) + beta C, where C is m x n */

/* gemm_strided_batched: A stride of 0 shares A or B. */
HONE_API hone_status hone_hgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc, size_t c_stride, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices that lie a stride apart */
HONE_API hone_status hone_bgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc, size_t c_stride, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices that lie a stride apart */
HONE_API hone_status hone_sgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb, size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc, size_t c_stride, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices that lie a stride apart */
HONE_API hone_status hone_dgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, double alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb, size_t b_stride, double beta, cl_mem c, size_t c_offset, size_t ldc, size_t c_stride, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices that lie a stride apart */
HONE_API hone_status hone_cgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb, size_t b_stride, cl_float2 beta, cl_mem c, size_t c_offset, size_t ldc, size_t c_stride, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices that lie a stride apart */
HONE_API hone_status hone_zgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb, size_t b_stride, cl_double2 beta, cl_mem c, size_t c_offset, size_t ldc, size_t c_stride, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices that lie a stride apart */

/* gemm_batched: The arrays are on the host. */
HONE_API hone_status hone_hgemm_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, const float* alphas, cl_mem a, const size_t* a_offsets, size_t lda, cl_mem b, const size_t* b_offsets, size_t ldb, const float* betas, cl_mem c, const size_t* c_offsets, size_t ldc, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices with their own scalars and offsets */
HONE_API hone_status hone_bgemm_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, const float* alphas, cl_mem a, const size_t* a_offsets, size_t lda, cl_mem b, const size_t* b_offsets, size_t ldb, const float* betas, cl_mem c, const size_t* c_offsets, size_t ldc, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices with their own scalars and offsets */
HONE_API hone_status hone_sgemm_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, const float* alphas, cl_mem a, const size_t* a_offsets, size_t lda, cl_mem b, const size_t* b_offsets, size_t ldb, const float* betas, cl_mem c, const size_t* c_offsets, size_t ldc, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices with their own scalars and offsets */
HONE_API hone_status hone_dgemm_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, const double* alphas, cl_mem a, const size_t* a_offsets, size_t lda, cl_mem b, const size_t* b_offsets, size_t ldb, const double* betas, cl_mem c, const size_t* c_offsets, size_t ldc, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices with their own scalars and offsets */
HONE_API hone_status hone_cgemm_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, const cl_float2* alphas, cl_mem a, const size_t* a_offsets, size_t lda, cl_mem b, const size_t* b_offsets, size_t ldb, const cl_float2* betas, cl_mem c, const size_t* c_offsets, size_t ldc, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices with their own scalars and offsets */
HONE_API hone_status hone_zgemm_batched(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n, size_t k, const cl_double2* alphas, cl_mem a, const size_t* a_offsets, size_t lda, cl_mem b, const size_t* b_offsets, size_t ldb, const cl_double2* betas, cl_mem c, const size_t* c_offsets, size_t ldc, size_t batch, cl_command_queue queue, cl_event* event); /* gemm for `batch` sets of matrices with their own scalars and offsets */

/* symm */
HONE_API hone_status hone_hsymm(hone_layout layout, hone_side side, hone_triangle triangle, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is symmetric */
HONE_API hone_status hone_bsymm(hone_layout layout, hone_side side, hone_triangle triangle, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is symmetric */
HONE_API hone_status hone_ssymm(hone_layout layout, hone_side side, hone_triangle triangle, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is symmetric */
HONE_API hone_status hone_dsymm(hone_layout layout, hone_side side, hone_triangle triangle, size_t m, size_t n, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, double beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is symmetric */
HONE_API hone_status hone_csymm(hone_layout layout, hone_side side, hone_triangle triangle, size_t m, size_t n, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_float2 beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is symmetric */
HONE_API hone_status hone_zsymm(hone_layout layout, hone_side side, hone_triangle triangle, size_t m, size_t n, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_double2 beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is symmetric */

/* hemm */
HONE_API hone_status hone_chemm(hone_layout layout, hone_side side, hone_triangle triangle, size_t m, size_t n, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_float2 beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is Hermitian */
HONE_API hone_status hone_zhemm(hone_layout layout, hone_side side, hone_triangle triangle, size_t m, size_t n, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_double2 beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha A B + beta C or alpha B A + beta C, where C is m x n and A is Hermitian */

/* syrk */
HONE_API hone_status hone_hsyrk(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(A)^T + beta C, where op(A) is n x k */
HONE_API hone_status hone_bsyrk(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(A)^T + beta C, where op(A) is n x k */
HONE_API hone_status hone_ssyrk(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(A)^T + beta C, where op(A) is n x k */
HONE_API hone_status hone_dsyrk(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, double alpha, cl_mem a, size_t a_offset, size_t lda, double beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(A)^T + beta C, where op(A) is n x k */
HONE_API hone_status hone_csyrk(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_float2 beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(A)^T + beta C, where op(A) is n x k */
HONE_API hone_status hone_zsyrk(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_double2 beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(A)^T + beta C, where op(A) is n x k */

/* herk */
HONE_API hone_status hone_cherk(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(A)^H + beta C, where op(A) is n x k */
HONE_API hone_status hone_zherk(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, double alpha, cl_mem a, size_t a_offset, size_t lda, double beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(A)^H + beta C, where op(A) is n x k */

/* syr2k */
HONE_API hone_status hone_hsyr2k(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, where op(A) is n x k */
HONE_API hone_status hone_bsyr2k(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, where op(A) is n x k */
HONE_API hone_status hone_ssyr2k(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, where op(A) is n x k */
HONE_API hone_status hone_dsyr2k(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, double beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, where op(A) is n x k */
HONE_API hone_status hone_csyr2k(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_float2 beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, where op(A) is n x k */
HONE_API hone_status hone_zsyr2k(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_double2 beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, where op(A) is n x k */

/* her2k */
HONE_API hone_status hone_cher2k(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, where op(A) is n x k */
HONE_API hone_status hone_zher2k(hone_layout layout, hone_triangle triangle, hone_transpose trans, size_t n, size_t k, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, double beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue, cl_event* event); /* C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, where op(A) is n x k */

/* trmm */
HONE_API hone_status hone_htrmm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A) B or alpha B op(A), where B is m x n and A is triangular */
HONE_API hone_status hone_btrmm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A) B or alpha B op(A), where B is m x n and A is triangular */
HONE_API hone_status hone_strmm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A) B or alpha B op(A), where B is m x n and A is triangular */
HONE_API hone_status hone_dtrmm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A) B or alpha B op(A), where B is m x n and A is triangular */
HONE_API hone_status hone_ctrmm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A) B or alpha B op(A), where B is m x n and A is triangular */
HONE_API hone_status hone_ztrmm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* B = alpha op(A) B or alpha B op(A), where B is m x n and A is triangular */

/* trsm */
HONE_API hone_status hone_htrsm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* Solves op(A) X = alpha B or X op(A) = alpha B in place, where B is m x n and A is triangular */
HONE_API hone_status hone_btrsm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* Solves op(A) X = alpha B or X op(A) = alpha B in place, where B is m x n and A is triangular */
HONE_API hone_status hone_strsm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* Solves op(A) X = alpha B or X op(A) = alpha B in place, where B is m x n and A is triangular */
HONE_API hone_status hone_dtrsm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* Solves op(A) X = alpha B or X op(A) = alpha B in place, where B is m x n and A is triangular */
HONE_API hone_status hone_ctrsm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* Solves op(A) X = alpha B or X op(A) = alpha B in place, where B is m x n and A is triangular */
HONE_API hone_status hone_ztrsm(hone_layout layout, hone_side side, hone_triangle triangle, hone_transpose transa, hone_diagonal diagonal, size_t m, size_t n, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset, size_t ldb, cl_command_queue queue, cl_event* event); /* Solves op(A) X = alpha B or X op(A) = alpha B in place, where B is m x n and A is triangular */

/* im2col: The matrix lies by channel, row and column of the kernel, and then row and column of the window. */
HONE_API hone_status hone_him2col(const hone_windows* windows, cl_mem image, size_t image_offset, cl_mem columns, size_t columns_offset, cl_command_queue queue, cl_event* event); /* Copies an image's windows into a matrix */
HONE_API hone_status hone_bim2col(const hone_windows* windows, cl_mem image, size_t image_offset, cl_mem columns, size_t columns_offset, cl_command_queue queue, cl_event* event); /* Copies an image's windows into a matrix */
HONE_API hone_status hone_sim2col(const hone_windows* windows, cl_mem image, size_t image_offset, cl_mem columns, size_t columns_offset, cl_command_queue queue, cl_event* event); /* Copies an image's windows into a matrix */
HONE_API hone_status hone_dim2col(const hone_windows* windows, cl_mem image, size_t image_offset, cl_mem columns, size_t columns_offset, cl_command_queue queue, cl_event* event); /* Copies an image's windows into a matrix */
HONE_API hone_status hone_cim2col(const hone_windows* windows, cl_mem image, size_t image_offset, cl_mem columns, size_t columns_offset, cl_command_queue queue, cl_event* event); /* Copies an image's windows into a matrix */
HONE_API hone_status hone_zim2col(const hone_windows* windows, cl_mem image, size_t image_offset, cl_mem columns, size_t columns_offset, cl_command_queue queue, cl_event* event); /* Copies an image's windows into a matrix */

/* col2im */
HONE_API hone_status hone_hcol2im(const hone_windows* windows, cl_mem columns, size_t columns_offset, cl_mem image, size_t image_offset, cl_command_queue queue, cl_event* event); /* Adds each element of such a matrix to the image's pixel that it stands for */
HONE_API hone_status hone_bcol2im(const hone_windows* windows, cl_mem columns, size_t columns_offset, cl_mem image, size_t image_offset, cl_command_queue queue, cl_event* event); /* Adds each element of such a matrix to the image's pixel that it stands for */
HONE_API hone_status hone_scol2im(const hone_windows* windows, cl_mem columns, size_t columns_offset, cl_mem image, size_t image_offset, cl_command_queue queue, cl_event* event); /* Adds each element of such a matrix to the image's pixel that it stands for */
HONE_API hone_status hone_dcol2im(const hone_windows* windows, cl_mem columns, size_t columns_offset, cl_mem image, size_t image_offset, cl_command_queue queue, cl_event* event); /* Adds each element of such a matrix to the image's pixel that it stands for */
HONE_API hone_status hone_ccol2im(const hone_windows* windows, cl_mem columns, size_t columns_offset, cl_mem image, size_t image_offset, cl_command_queue queue, cl_event* event); /* Adds each element of such a matrix to the image's pixel that it stands for */
HONE_API hone_status hone_zcol2im(const hone_windows* windows, cl_mem columns, size_t columns_offset, cl_mem image, size_t image_offset, cl_command_queue queue, cl_event* event); /* Adds each element of such a matrix to the image's pixel that it stands for */

/* convgemm: The weights lie by kernel, channel, row and column, and the result by image, kernel, row and column. */
HONE_API hone_status hone_hconvgemm(const hone_windows* windows, size_t filters, size_t batch, cl_mem image, size_t image_offset, cl_mem weights, size_t weights_offset, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* Convolves `batch` images with `filters` kernels */
HONE_API hone_status hone_bconvgemm(const hone_windows* windows, size_t filters, size_t batch, cl_mem image, size_t image_offset, cl_mem weights, size_t weights_offset, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* Convolves `batch` images with `filters` kernels */
HONE_API hone_status hone_sconvgemm(const hone_windows* windows, size_t filters, size_t batch, cl_mem image, size_t image_offset, cl_mem weights, size_t weights_offset, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* Convolves `batch` images with `filters` kernels */
HONE_API hone_status hone_dconvgemm(const hone_windows* windows, size_t filters, size_t batch, cl_mem image, size_t image_offset, cl_mem weights, size_t weights_offset, cl_mem result, size_t result_offset, cl_command_queue queue, cl_event* event); /* Convolves `batch` images with `filters` kernels */
/* clang-format on */

/* Writes the configuration that serves packed matrices of this size as text, cut to `size` bytes with its NUL.
 * It also compiles that kernel, so the first real call is quick. */
HONE_API hone_status hone_gemm_kernel(hone_precision precision, hone_layout layout, hone_transpose transa,
                                      hone_transpose transb, size_t m, size_t n, size_t k, size_t batch,
                                      cl_command_queue queue, char* text, size_t size);

/* Compiles the kernels that serve the BLAS routines of one precision at common sizes, into the disk cache. */
HONE_API hone_status hone_warm(hone_precision precision, cl_command_queue queue);

/* Products and convolutions for inference, in the real precisions. Start from a description that is all zeros. */

typedef enum hone_bias {
  HONE_NO_BIAS = 0,
  HONE_BIAS_PER_ROW = 1,    /* m values */
  HONE_BIAS_PER_COLUMN = 2, /* n values */
  HONE_BIAS_PER_FILTER = 3  /* for a convolution */
} hone_bias;

typedef enum hone_activation {
  HONE_NO_ACTIVATION = 0,
  HONE_RELU = 1,
  HONE_GELU = 2, /* in its tanh form */
  HONE_SILU = 3,
  /* Only for hone_matmul, whose result already holds a gate: it becomes activation(beta old) (alpha sum + bias). */
  HONE_REGLU = 4,
  HONE_GEGLU = 5,
  HONE_SWIGLU = 6
} hone_activation;

typedef struct hone_array {
  cl_mem buffer;
  size_t offset;
} hone_array;

/* Each result becomes activation(alpha sum + beta old + bias). Where beta is 0, the old result is not read. */
typedef struct hone_epilogue {
  double alpha, beta;
  hone_bias bias_kind;
  hone_array bias; /* of the result's type */
  hone_activation activation;
} hone_epilogue;

typedef struct hone_queueing {
  cl_command_queue queue;
  cl_uint wait_count; /* the call starts after so many events of the list */
  const cl_event* wait_list;
  cl_mem workspace; /* scratch memory of at least the size that the query gives; with NULL, Hone keeps its own */
} hone_queueing;

/* How a product of f32 matrices may be computed. A device without the means, or a product too small to gain, is plain.
 */
typedef enum hone_math {
  HONE_MATH_DEFAULT = 0, /* as the variable HONE_MATH says, else plain */
  HONE_MATH_PLAIN = 1,
  HONE_MATH_SPLIT = 2, /* on the matrix units, at f32's accuracy */
  HONE_MATH_TF32 = 3,  /* on the matrix units, with inputs rounded to 11 bits */
  HONE_MATH_HALF = 4   /* an f32 factor is rounded to the 16 bits of the other; beside quantized weights, to f16 */
} hone_math;

/* The blocks of a quantized matrix lie along k. Its offset counts bytes, and is even; for Q4_K and Q5_K, a multiple of
 * 16. Its ld and stride count weights, in whole blocks. */
typedef struct hone_matrix {
  hone_precision type;
  cl_mem buffer;
  size_t offset;
  size_t ld;      /* 0 stands for packed lines */
  size_t stride;  /* to the next matrix of a batch; with 0, a factor serves the whole batch */
  int transposed; /* for A and B */
} hone_matrix;

/* C (m x n) from A (m x k) and B (k x n). The three types are alike, or C is f32 and the factors are both f16, both
 * bf16, or one f32 and one of 16 bits. Or one factor is quantized, the other is f16, bf16 or f32, and C is like that or
 * f32. */
typedef struct hone_matmul_description {
  hone_layout layout;
  size_t m, n, k;
  size_t batch; /* at least 1 */
  hone_matrix a, b, c;
  hone_epilogue epilogue;
  size_t bias_stride; /* to the next bias of a batch; with 0 they share one */
  hone_math math;
} hone_matmul_description;

HONE_API hone_status hone_matmul(const hone_matmul_description* description, const hone_queueing* queueing,
                                 cl_event* event);

/* The workspace that this call needs on this queue, which may be 0 bytes. It ignores the buffers, but not the offsets.
 * It also compiles the kernels. */
HONE_API hone_status hone_matmul_workspace(const hone_matmul_description* description, cl_command_queue queue,
                                           size_t* bytes);

/* A second dimension of a batch: the description's whole batch is repeated `count` times, so many elements further on.
 * With a stride of 0, a factor serves them all. bias_stride goes on through all products. */
typedef struct hone_outer_batch {
  size_t count; /* at least 1 */
  size_t a_stride, b_stride, c_stride;
} hone_outer_batch;

HONE_API hone_status hone_matmul_nested(const hone_matmul_description* description, const hone_outer_batch* outer,
                                        const hone_queueing* queueing, cl_event* event);
HONE_API hone_status hone_matmul_nested_workspace(const hone_matmul_description* description,
                                                  const hone_outer_batch* outer, cl_command_queue queue, size_t* bytes);

/* A product of quantized weights with up to 8 tokens in f32, which first applies an RMS norm to each token. That takes
 * one launch where hone_norm and hone_matmul take two. The tokens are B's columns, or A's rows with HONE_ROW_MAJOR. It
 * needs no workspace. */
typedef struct hone_token_norm {
  hone_array weights; /* k contiguous f32 */
  double epsilon;
} hone_token_norm;

HONE_API hone_status hone_matmul_normed(const hone_matmul_description* description, const hone_token_norm* norm,
                                        const hone_queueing* queueing, cl_event* event);

/* With HONE_NCHW, the weights lie by filter, channel, row and column, and the result by image, filter, row and column.
 * With HONE_NHWC, the channel or filter comes last in all three. */
typedef enum hone_image_layout { HONE_NCHW = 0, HONE_NHWC = 1 } hone_image_layout;

typedef struct hone_conv_description {
  hone_precision precision;
  hone_image_layout layout;
  hone_windows windows; /* its channels are those of all groups */
  size_t batch, filters;
  size_t groups; /* at least 1; a filter has channels / groups channels */
  hone_array images, weights, result;
  hone_epilogue epilogue;
} hone_conv_description;

HONE_API hone_status hone_conv(const hone_conv_description* description, const hone_queueing* queueing,
                               cl_event* event);
HONE_API hone_status hone_conv_workspace(const hone_conv_description* description, cl_command_queue queue,
                                         size_t* bytes);

/* The other operations of a transformer, on arrays of up to four axes. The last axis is along a row.
 *
 * Operands may be f16, bf16, f32 and f64 in any mixture. The arithmetic is f32, or f64 if any operand is. An input
 * repeats along axes that it lacks or has only once, as in NumPy. A result may take the place of an input that lies
 * exactly like it, except when gathering, scattering and attending. */

typedef struct hone_tensor {
  hone_precision type;
  cl_mem buffer;
  size_t offset; /* of the element whose indices are all 0 */
  size_t rank;   /* 1 to 4; in a description, 0 leaves an optional operand out */
  size_t shape[4];
  ptrdiff_t strides[4]; /* may be negative; if all are 0, the array is packed by rows */
} hone_tensor;

/* out = x, in the type and the layout of out. */
HONE_API hone_status hone_convert(const hone_tensor* x, const hone_tensor* out, const hone_queueing* queueing,
                                  cl_event* event);
HONE_API hone_status hone_add(const hone_tensor* x, const hone_tensor* y, const hone_tensor* out,
                              const hone_queueing* queueing, cl_event* event);
HONE_API hone_status hone_multiply(const hone_tensor* x, const hone_tensor* y, const hone_tensor* out,
                                   const hone_queueing* queueing, cl_event* event);
/* out = activation(x) times y, as in SwiGLU. y may be NULL. */
HONE_API hone_status hone_activate(hone_activation activation, const hone_tensor* x, const hone_tensor* y,
                                   const hone_tensor* out, const hone_queueing* queueing, cl_event* event);

/* out[..., i, :] = table[..., indices[..., i], :]. An index outside the table gives a row of NaN. */
HONE_API hone_status hone_gather_rows(const hone_tensor* table, const hone_tensor* indices, const hone_tensor* out,
                                      const hone_queueing* queueing, cl_event* event);
/* table[..., indices[..., i], :] = rows[..., i, :]. A row whose index is outside the table is left out. Where an index
 * occurs twice, each element comes from either row. */
HONE_API hone_status hone_scatter_rows(const hone_tensor* rows, const hone_tensor* indices, const hone_tensor* table,
                                       const hone_queueing* queueing, cl_event* event);

/* The softmax of each row of scale x + mask. The mask may be NULL. A row that is all -infinity becomes zeros. */
HONE_API hone_status hone_softmax(const hone_tensor* x, double scale, const hone_tensor* mask, const hone_tensor* out,
                                  const hone_queueing* queueing, cl_event* event);

typedef enum hone_norm_kind { HONE_RMS_NORM = 0, HONE_LAYER_NORM = 1 } hone_norm_kind;

/* out = norm(x + residual) weights + bias, for each row. */
typedef struct hone_norm_description {
  hone_norm_kind kind;
  double epsilon; /* is added to the mean square */
  hone_tensor x, out;
  hone_tensor weights, bias; /* optional; contiguous, and as long as a row */
  hone_tensor residual;      /* optional */
  hone_tensor sum;           /* optional; gets x + residual */
} hone_norm_description;

HONE_API hone_status hone_norm(const hone_norm_description* description, const hone_queueing* queueing,
                               cl_event* event);

typedef enum hone_rope_pairs {
  HONE_ROPE_NEIGHBOURS = 0, /* elements 2j and 2j + 1, as in GPT-J and GGUF's Llama */
  HONE_ROPE_HALVES = 1      /* j and j + rotated / 2, as in GPT-NeoX and Qwen */
} hone_rope_pairs;

/* Rotary position embedding: pair j of a row turns by scale position base^(-2j / rotated) / divisors[j]. */
typedef struct hone_rope_description {
  hone_rope_pairs pairs;
  double base;
  double scale;   /* 0 stands for 1 */
  size_t rotated; /* the rest of a row is copied; 0 stands for all of it */
  hone_tensor x, out;
  hone_tensor positions; /* an integer for each row, so it has all axes of x but the last */
  hone_tensor divisors;  /* optional; rotated / 2 contiguous f32 */
  /* Optional: a contiguous integer for each index of x's third-last axis, which says where along that axis of out it
   * goes. So keys of (tokens, heads, size) go straight into a cache. A slot outside out writes nothing. */
  hone_tensor slots;
  /* Optional, with slots: the rest of what a layer does before attention, in the same launch. The queries turn like
   * the first key of their token, and may do so in place. The values go to their own slots in a cache like out. Both
   * are packed, and of x's type. */
  hone_tensor queries, queries_out, values, values_out, value_slots;
} hone_rope_description;

HONE_API hone_status hone_rope(const hone_rope_description* description, const hone_queueing* queueing,
                               cl_event* event);

/* out = softmax(scale q k' + mask) v for each head, without storing the scores. The axes are the batch, heads,
 * positions and a head's elements; leading ones may be left out. A head is contiguous, and a multiple of 8 long, up to
 * 256. k and v are both f16, bf16 or f32, and their heads divide those of q: neighbouring heads of q share one. q and
 * out have that type too, or are both f32. A query that sees no key gives zeros. */
typedef struct hone_attention_description {
  hone_tensor q, k, v, out;
  hone_tensor mask; /* optional; its last axis is along the keys */
  int causal;       /* if not 0, the last query sees all keys, and each earlier one a key fewer */
  double scale;     /* 0 stands for 1 / sqrt(the elements of a head) */
  hone_math math;   /* HONE_MATH_HALF allows rounding f32 queries to the type of k */
} hone_attention_description;

HONE_API hone_status hone_attention(const hone_attention_description* description, const hone_queueing* queueing,
                                    cl_event* event);
HONE_API hone_status hone_attention_workspace(const hone_attention_description* description, cl_command_queue queue,
                                              size_t* bytes);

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
                                      size_t output_offset, cl_command_queue queue, cl_event* event);

/* The configuration that was chosen, as text that lives as long as the plan. */
HONE_API const char* hone_fft_plan_kernel(hone_fft_plan plan);

/* Work that is under way goes on. NULL is ignored. */
HONE_API void hone_fft_plan_destroy(hone_fft_plan plan);

/* Your own kernel, which `hone tune --spec` has tuned. Any thread may look it up. */
typedef struct hone_spec_s* hone_spec;

/* Reads the spec, its kernels' files, and a database folder. With a NULL database it takes the one that the routines
 * use. Results for another version of the kernel are left out. */
HONE_API hone_status hone_spec_open(const char* file, const char* database, hone_spec* spec);

/* One of a spec's files, for a program that carries them. */
typedef struct hone_text {
  const char* name; /* as the spec or an #include spells it */
  const char* text;
} hone_text;

/* The same from memory. The first text is the spec. */
HONE_API hone_status hone_spec_open_texts(const hone_text* texts, size_t count, const char* database, hone_spec* spec);

/* The sizes are in the spec's order; the last may be left to their defaults. The texts that the result points to live
 * as long as the spec. */
HONE_API hone_status hone_spec_lookup(hone_spec spec, cl_device_id device, const size_t* sizes, size_t size_count,
                                      hone_tuned* tuned);

/* For clSetKernelArg: a scalar that no double can hold, such as a struct. The bytes live as long as the spec. */
HONE_API hone_status hone_spec_argument(hone_spec spec, size_t index, const void** bytes, size_t* size);

/* NULL is ignored. */
HONE_API void hone_spec_close(hone_spec spec);

/* Tuning from inside a program. The work is done by the program hone-worker, so a kernel that crashes or hangs cannot
 * harm the caller. Leave the device idle meanwhile. The results go into the database, and are used at once. */
typedef struct hone_progress {
  const char* stage;  /* starting, searching, confirming, measuring or compiling */
  const char* family; /* such as "gemm f32 NT"; empty at the start */
  double seconds, budget_seconds;
  double speedup; /* of the best kernels so far */
} hone_progress;

/* Set what you do not need to 0. */
typedef struct hone_tuning {
  double budget_seconds; /* 0 means 60 */
  /* Called about ten times a second, on the calling thread. Anything but 0 cancels, and a later call resumes. */
  int (*progress)(const hone_progress* progress, void* user);
  void* user;
  /* Unless this is set, nothing is done where the database has results for this device that cover the problems. */
  int again;
  /* The path of hone-worker. NULL looks beside libhone, in hone/ there, and beside the program. */
  const char* worker;
} hone_tuning;

typedef struct hone_gain {
  size_t problems; /* that were tuned; 0 if there was nothing to do */
  double speedup, noise;
} hone_gain;

/* Tunes the calls that this process has made on the queue's device, those that take the time first. `options` and
 * `gain` may be NULL. */
HONE_API hone_status hone_tune(cl_command_queue queue, const hone_tuning* options, hone_gain* gain);

/* Tunes your own kernel for some problems, which lie one after another in `sizes` and have `size_count` each. */
HONE_API hone_status hone_spec_tune(hone_spec spec, cl_device_id device, const size_t* sizes, size_t size_count,
                                    size_t problem_count, const hone_tuning* options, hone_gain* gain);

#ifdef __cplusplus
}
#endif

#endif
