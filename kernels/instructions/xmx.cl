// Intel's XMX: 8 x WAVE x 16 in a sub-group of 8 or 16. The left factor is spread over the lanes along k.
#if WAVE == 8
typedef int LeftVector;
typedef int8 Left;
#else
typedef short LeftVector;
typedef short8 Left;
#endif
typedef int4 RightVector;
typedef float8 Sums;
#define LEFT_VECTORS 8
#define LEFT_LINE(lane, r) (r)
#define LEFT_K(lane, r) ((lane) * 16 / WAVE)
#define RIGHT_VECTORS 2
#define RIGHT_LINE(lane, r) (lane)
#define RIGHT_K(lane, r) (8 * (r))
#define SUM_LEFT(lane, e) (e)
#define SUM_RIGHT(lane, e) (lane)
#define MULTIPLY(left, right, sums)                                                                \
  INSTRUCTION((Left)(left[0], left[1], left[2], left[3], left[4], left[5], left[6], left[7]), (int8)(right[0], right[1]), sums)

#ifndef INSTRUCTION
#define WAVE_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(WAVE)))
#ifdef PRECISION_F16
#define MATRIX_MAD intel_sub_group_f16_f16_matrix_mad_k16
#else
#define MATRIX_MAD intel_sub_group_bf16_bf16_matrix_mad_k16
#endif
// Some releases of Intel's compiler have the function without announcing it.
#ifndef cl_intel_subgroup_matrix_multiply_accumulate
Sums __attribute__((overloadable)) MATRIX_MAD(Left a, int8 b, Sums c);
#endif
#define INSTRUCTION(a, b, c) c = MATRIX_MAD(a, b, c)
#endif
