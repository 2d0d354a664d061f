// NVIDIA's f64 instruction since the A100: 8 x 8 x 4 in a warp.
typedef double LeftRun, RightRun;
typedef double2 Sums;
#define LEFT_RUNS 1
#define LEFT_LINE(lane, r) ((lane) / 4)
#define LEFT_K(lane, r) ((lane) % 4)
#define RIGHT_RUNS LEFT_RUNS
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
