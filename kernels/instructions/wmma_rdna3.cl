// AMD's WMMA on RDNA3: 16 x 16 x 16 in a wave of 32. The second half of the wave repeats the first half's factors.
typedef uint4 LeftVector, RightVector;
typedef float8 Sums;
#define LEFT_VECTORS 2
#define LEFT_LINE(lane, r) ((lane) % 16)
#define LEFT_K(lane, r) (8 * (r))
#define RIGHT_VECTORS LEFT_VECTORS
#define RIGHT_LINE LEFT_LINE
#define RIGHT_K LEFT_K
#define SUM_LEFT(lane, e) (2 * (e) + (lane) / 16)
#define SUM_RIGHT(lane, e) ((lane) % 16)
#define MULTIPLY(left, right, sums) INSTRUCTION((uint8)(left[0], left[1]), (uint8)(right[0], right[1]), sums)

#ifndef INSTRUCTION
#if !defined(__GFX11__) || (defined(__AMDGCN_WAVEFRONT_SIZE) && __AMDGCN_WAVEFRONT_SIZE != 32)
#error "this is no RDNA3 with waves of 32"
#elif defined(PRECISION_F16)
#define INSTRUCTION(a, b, c) c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(as_half16(a), as_half16(b), c)
#else
#define INSTRUCTION(a, b, c) c = __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(as_short16(a), as_short16(b), c)
#endif
#endif
