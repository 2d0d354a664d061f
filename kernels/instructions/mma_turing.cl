// NVIDIA's f16 instruction since Turing: 16 x 8 x 8 in a warp.
typedef uint LeftVector, RightVector;
typedef float4 Sums;
#define LEFT_VECTORS 2
#define LEFT_LINE(lane, r) ((lane) / 4 + 8 * (r))
#define LEFT_K(lane, r) ((lane) % 4 * 2)
#define RIGHT_VECTORS 1
#define RIGHT_LINE LEFT_LINE
#define RIGHT_K LEFT_K
#define SUM_LEFT(lane, e) ((lane) / 4 + (e) / 2 * 8)
#define SUM_RIGHT(lane, e) ((lane) % 4 * 2 + (e) % 2)
#define MULTIPLY(left, right, sums) INSTRUCTION((uint2)(left[0], left[1]), right[0], sums)

#ifndef INSTRUCTION
INLINE Sums mma(uint2 a, uint b, Sums c) {
  float x = c.x, y = c.y, z = c.z, w = c.w;
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
               : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
               : "r"(a.x), "r"(a.y), "r"(b));
  return (Sums)(x, y, z, w);
}
#define INSTRUCTION(a, b, c) c = mma(a, b, c)
#endif
