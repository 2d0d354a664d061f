// AMD's WMMA on RDNA4: 16 x 16 x 16 in a wave of 32, whose halves take turns along k.
typedef uint2 LeftVector, RightVector;
typedef float8 Sums;
#define LEFT_VECTORS 2
#define LEFT_LINE(lane, r) ((lane) % 16)
#define LEFT_K(lane, r) (8 * (r) + (lane) / 16 * 4)
#define RIGHT_VECTORS LEFT_VECTORS
#define RIGHT_LINE LEFT_LINE
#define RIGHT_K LEFT_K
#define SUM_LEFT(lane, e) ((lane) / 16 * 8 + (e))
#define SUM_RIGHT(lane, e) ((lane) % 16)
#define MULTIPLY(left, right, sums) INSTRUCTION((uint4)(left[0], left[1]), (uint4)(right[0], right[1]), sums)

#ifndef INSTRUCTION
#if !defined(__GFX12__) || (defined(__AMDGCN_WAVEFRONT_SIZE) && __AMDGCN_WAVEFRONT_SIZE != 32)
#error "this is no RDNA4 with waves of 32"
#elif defined(PRECISION_F16)
#define INSTRUCTION(a, b, c) c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(as_half8(a), as_half8(b), c)
#else
#define INSTRUCTION(a, b, c) c = __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(as_short8(a), as_short8(b), c)
#endif
#endif
