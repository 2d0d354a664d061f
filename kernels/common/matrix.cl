// NVIDIA's matrix instructions for f16, bf16 and f64. The 32 work-items of a warp multiply a
// 16 x MATRIX_DEPTH block by a MATRIX_DEPTH x 8 block together. With g = lane / 4 and t = lane % 4,
// a work-item's four sums are the result's elements (g, 2t), (g, 2t + 1), (g + 8, 2t), (g + 8, 2t + 1).

#define SYNC_WARP() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")

#if STORED_BYTES == 2
#define MATRIX_DEPTH 16
#if defined(PRECISION_F16)
#define MATRIX_TYPE "f16"
#else
#define MATRIX_TYPE "bf16"
#endif

INLINE float2 widen_pair(uint bits) { return (float2)(widen((stored)bits), widen((stored)(bits >> 16))); }

INLINE uint narrow_pair(float2 pair) {
  uint bits;
  asm("cvt.rn." MATRIX_TYPE "x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(pair.y), "f"(pair.x));
  return bits;
}

// A work-item's share of a block 16 wide: one word of each of its four 8 x 8 quarters.
typedef struct {
  uint word[4];
} Block;

// Lane l supplies the address of row l % 8 of quarter l / 8. `order` is "" or ".trans".
#define LOAD_BLOCK(block, row, order)                                                                    \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" order ".shared.b16 {%0, %1, %2, %3}, [%4];"               \
               : "=r"((block).word[0]), "=r"((block).word[1]), "=r"((block).word[2]), "=r"((block).word[3]) \
               : "r"((uint)(size_t)(row)))

// Multiplies `left` by one half (0 or 1) of `right`.
#define MATRIX_MULTIPLY_ADD(sums, left, right, side)                                                               \
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." MATRIX_TYPE "." MATRIX_TYPE ".f32"                                               \
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                  \
               : "+f"((sums)[0]), "+f"((sums)[1]), "+f"((sums)[2]), "+f"((sums)[3])                                \
               : "r"((left).word[0]), "r"((left).word[1]), "r"((left).word[2]), "r"((left).word[3]),               \
                 "r"((right).word[2 * (side)]), "r"((right).word[2 * (side) + 1]))

// This instruction takes a fixed time, which the assembler allows for.
INLINE void await_products(void) {}

#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define MATRIX_DEPTH 4

// A work-item's share of a block 16 wide: elements g and g + 8 at depth t.
typedef struct {
  double word[2];
} Block;

#define MATRIX_MULTIPLY_ADD(sums, left, right, side)                                                          \
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" \
               : "+d"((sums)[0]), "+d"((sums)[1]), "+d"((sums)[2]), "+d"((sums)[3])                           \
               : "d"((left).word[0]), "d"((left).word[1]), "d"((right).word[side]))

// NVIDIA's assembler does not always wait for a loop's last instructions before it lets their sums be read. They finish
// in order, so a branch on the result of one more waits for them all. The loop runs once: it keeps the reads from being
// moved up, and its SYNC_WARP keeps it from being dropped. scripts/nvidia-compiler checks the outcome.
INLINE void await_products(void) {
  const Block zeros = {{0, 0}};
  double sums[4] = {0, 0, 0, 0};
#pragma unroll 1
  do {
    MATRIX_MULTIPLY_ADD(sums, zeros, zeros, 0);
    SYNC_WARP();
  } while (sums[0] > 0);
}
#endif
