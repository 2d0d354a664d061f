/* Hone's BLAS, for C.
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

/* C = alpha op(A) op(B) + beta C, where C is m x n. With beta = 0, C is not read; with alpha = 0, A and B are not. */
HONE_API hone_status hone_sgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n,
                                size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset,
                                size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue,
                                cl_event* event);
HONE_API hone_status hone_dgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n,
                                size_t k, double alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b,
                                size_t b_offset, size_t ldb, double beta, cl_mem c, size_t c_offset, size_t ldc,
                                cl_command_queue queue, cl_event* event);
HONE_API hone_status hone_hgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n,
                                size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset,
                                size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue,
                                cl_event* event);
HONE_API hone_status hone_bgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n,
                                size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b, size_t b_offset,
                                size_t ldb, float beta, cl_mem c, size_t c_offset, size_t ldc, cl_command_queue queue,
                                cl_event* event);
HONE_API hone_status hone_cgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n,
                                size_t k, cl_float2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b,
                                size_t b_offset, size_t ldb, cl_float2 beta, cl_mem c, size_t c_offset, size_t ldc,
                                cl_command_queue queue, cl_event* event);
HONE_API hone_status hone_zgemm(hone_layout layout, hone_transpose transa, hone_transpose transb, size_t m, size_t n,
                                size_t k, cl_double2 alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b,
                                size_t b_offset, size_t ldb, cl_double2 beta, cl_mem c, size_t c_offset, size_t ldc,
                                cl_command_queue queue, cl_event* event);

/* The same for `batch` sets of matrices that lie a stride apart. A stride of 0 shares A or B. */
HONE_API hone_status hone_sgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb,
                                                size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset,
                                                size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb,
                                                size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
                                                size_t c_stride, size_t batch, cl_command_queue queue, cl_event* event);
HONE_API hone_status hone_dgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb,
                                                size_t m, size_t n, size_t k, double alpha, cl_mem a, size_t a_offset,
                                                size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb,
                                                size_t b_stride, double beta, cl_mem c, size_t c_offset, size_t ldc,
                                                size_t c_stride, size_t batch, cl_command_queue queue, cl_event* event);
HONE_API hone_status hone_hgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb,
                                                size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset,
                                                size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb,
                                                size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
                                                size_t c_stride, size_t batch, cl_command_queue queue, cl_event* event);
HONE_API hone_status hone_bgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb,
                                                size_t m, size_t n, size_t k, float alpha, cl_mem a, size_t a_offset,
                                                size_t lda, size_t a_stride, cl_mem b, size_t b_offset, size_t ldb,
                                                size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t ldc,
                                                size_t c_stride, size_t batch, cl_command_queue queue, cl_event* event);
HONE_API hone_status hone_cgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb,
                                                size_t m, size_t n, size_t k, cl_float2 alpha, cl_mem a,
                                                size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
                                                size_t ldb, size_t b_stride, cl_float2 beta, cl_mem c, size_t c_offset,
                                                size_t ldc, size_t c_stride, size_t batch, cl_command_queue queue,
                                                cl_event* event);
HONE_API hone_status hone_zgemm_strided_batched(hone_layout layout, hone_transpose transa, hone_transpose transb,
                                                size_t m, size_t n, size_t k, cl_double2 alpha, cl_mem a,
                                                size_t a_offset, size_t lda, size_t a_stride, cl_mem b, size_t b_offset,
                                                size_t ldb, size_t b_stride, cl_double2 beta, cl_mem c, size_t c_offset,
                                                size_t ldc, size_t c_stride, size_t batch, cl_command_queue queue,
                                                cl_event* event);

/* Writes the configuration that serves packed matrices of this size as text, cut to `size` bytes with its NUL.
 * It also compiles that kernel, so the first real call is quick. */
HONE_API hone_status hone_gemm_kernel(hone_precision precision, hone_layout layout, hone_transpose transa,
                                      hone_transpose transb, size_t m, size_t n, size_t k, size_t batch,
                                      cl_command_queue queue, char* text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
