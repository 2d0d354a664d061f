// AMD's MFMA on CDNA: 16 x 16 in a wave of 64, 16 deep for the 16-bit types and 4 deep for f32 and f64.
#if STORED_BYTES == 2
typedef uint2 LeftVector, RightVector;
#define LEFT_K(lane, r) ((lane) / 16 * 4)
#else
typedef real LeftVector, RightVector;
#define LEFT_K(lane, r) ((lane) / 16)
#endif
typedef JOIN(REAL, 4) Sums;
#define LEFT_VECTORS 1
#define LEFT_LINE(lane, r) ((lane) % 16)
#define RIGHT_VECTORS LEFT_VECTORS
#define RIGHT_LINE LEFT_LINE
#define RIGHT_K LEFT_K
#define SUM_LEFT(lane, e) (REAL_BYTES == 8 ? 4 * (e) + (lane) / 16 : (lane) / 16 * 4 + (e))
#define SUM_RIGHT(lane, e) ((lane) % 16)
#define MULTIPLY(left, right, sums) INSTRUCTION(left[0], right[0], sums)

#ifndef INSTRUCTION
#if !__has_builtin(__builtin_amdgcn_mfma_f32_16x16x4f32)
#error "this is no CDNA"
#elif defined(PRECISION_F16)
#define INSTRUCTION(a, b, c) c = __builtin_amdgcn_mfma_f32_16x16x16f16(as_half4(a), as_half4(b), c, 0, 0, 0)
#elif defined(PRECISION_BF16)
#define INSTRUCTION(a, b, c) c = __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(as_short4(a), as_short4(b), c, 0, 0, 0)
#elif defined(PRECISION_F32)
#define INSTRUCTION(a, b, c) c = __builtin_amdgcn_mfma_f32_16x16x4f32(a, b, c, 0, 0, 0)
#else
#define INSTRUCTION(a, b, c) c = __builtin_amdgcn_mfma_f64_16x16x4f64(a, b, c, 0, 0, 0)
#endif
#endif
