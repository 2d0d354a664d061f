// NVIDIA's instructions since the A100, in a warp: 16 x 8 x 16 for the 16-bit types, and 8 x 8 x 4 for f64.
#if STORED_BYTES == 2
typedef uint LeftVector, RightVector;
typedef float4 Sums;
#define LEFT_VECTORS 4
#define LEFT_LINE(lane, r) ((lane) / 4 + (r) % 2 * 8)
#define LEFT_K(lane, r) ((lane) % 4 * 2 + (r) / 2 * 8)
#define RIGHT_VECTORS 2
#define RIGHT_LINE(lane, r) ((lane) / 4)
#define RIGHT_K(lane, r) ((lane) % 4 * 2 + (r)*8)
#define SUM_LEFT(lane, e) ((lane) / 4 + (e) / 2 * 8)
#define SUM_RIGHT(lane, e) ((lane) % 4 * 2 + (e) % 2)
#define MULTIPLY(left, right, sums) INSTRUCTION((uint4)(left[0], left[1], left[2], left[3]), (uint2)(right[0], right[1]), sums)

#ifndef INSTRUCTION
#ifdef PRECISION_F16
#define FACTOR_TYPES "f16.f16"
#else
#define FACTOR_TYPES "bf16.bf16"
#endif
INLINE Sums mma(uint4 a, uint2 b, Sums c) {
  float x = c.x, y = c.y, z = c.z, w = c.w;
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." FACTOR_TYPES ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
               : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
  return (Sums)(x, y, z, w);
}
#define INSTRUCTION(a, b, c) c = mma(a, b, c)
#endif

#else
typedef double LeftVector, RightVector;
typedef double2 Sums;
#define LEFT_VECTORS 1
#define LEFT_LINE(lane, r) ((lane) / 4)
#define LEFT_K(lane, r) ((lane) % 4)
#define RIGHT_VECTORS LEFT_VECTORS
#define RIGHT_LINE LEFT_LINE
#define RIGHT_K LEFT_K
#define SUM_LEFT(lane, e) ((lane) / 4)
#define SUM_RIGHT(lane, e) ((lane) % 4 * 2 + (e))
#define MULTIPLY(left, right, sums) INSTRUCTION(left[0], right[0], sums)

#ifndef INSTRUCTION
INLINE Sums mma(double a, double b, Sums c) {
  double x = c.x, y = c.y;
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+d"(x), "+d"(y)
               : "d"(a), "d"(b));
  return (Sums)(x, y);
}
#define INSTRUCTION(a, b, c) c = mma(a, b, c)
#endif
#endif
