// Stands in for common/async_copy.cl and common/matrix.cl on any device, as the PTX manual describes the
// instructions. Lanes exchange their registers in local memory behind the kernel's own.
#ifndef EMULATED_NVIDIA
#define EMULATED_NVIDIA
#undef UNROLL
#define UNROLL

INLINE void copy_bytes(local uchar* target, const global uchar* source, int bytes, bool wanted, bool zeros) {
  // The hardware traps on a misaligned copy; here it spoils the result.
  const bool aligned = ((size_t)target | (size_t)source) % bytes == 0;
  for (int i = 0; i < bytes && (wanted || zeros); ++i) target[i] = !wanted ? 0 : aligned ? source[i] : 0xff;
}
#define ASYNC_COPY_IF(bytes, target, source, wanted) \
  copy_bytes((local uchar*)(target), (const global uchar*)(source), bytes, wanted, false)
#define ASYNC_COPY_OR_ZERO_IF(bytes, target, source, exists, wanted) \
  copy_bytes((local uchar*)(target), (const global uchar*)(source), bytes, (wanted) && (exists), wanted)
#define ASYNC_COPY_SOME(target, source, count)                             \
  {                                                                        \
    copy_bytes(target, source, 16, false, true);                           \
    for (int byte = 0; byte < (count); ++byte) (target)[byte] = (source)[byte]; \
  }
#define ASYNC_COMMIT()
#define ASYNC_WAIT(groups)
#define line_address(first, ld, bytes) ((first) + (long)(int)(ld) * (bytes))
#define as_one_term(sum) (sum)

#ifdef LOCAL_BYTES
enum { OWN_BYTES = LOCAL_BYTES };
#undef LOCAL_BYTES
#define LOCAL_BYTES (OWN_BYTES + 32 * 32 * WARPS_M * WARPS_N)
#define POSTED(type, source_lane) ((local type*)(memory + OWN_BYTES + 32 * (get_local_id(0) / 32 * 32 + (source_lane))))
#define LANE ((uint)get_local_id(0) % 32)
#define SYNC_WARP() barrier(CLK_LOCAL_MEM_FENCE)
#define await_products()

#if STORED_BYTES == 2
#define MATRIX_DEPTH 16
typedef struct {
  uint word[4];
} Block;
INLINE float2 widen_pair(uint bits) { return (float2)(widen((stored)bits), widen((stored)(bits >> 16))); }
INLINE uint narrow_pair(float2 pair) { return narrow(pair.x) | (uint)narrow(pair.y) << 16; }

#define LOAD_BLOCK(block, row, order)                                                                     \
  for (int half_step = 0; half_step < 2; ++half_step) {                                                   \
    if (half_step == 0) *POSTED(uint4, LANE) = *(const local uint4*)(row);                                \
    for (int q = 0; q < 4 * half_step; ++q) {                                                             \
      (block).word[q] = sizeof(order) == 1 ? POSTED(uint, 8 * q + LANE / 4)[LANE % 4]                     \
                                           : POSTED(ushort, 8 * q + LANE % 4 * 2)[LANE / 4] |             \
                                                 (uint)POSTED(ushort, 8 * q + LANE % 4 * 2 + 1)[LANE / 4] << 16; \
    }                                                                                                     \
    SYNC_WARP();                                                                                          \
  }
#define POST_FACTORS(left, right, side)                                                                   \
  *POSTED(uint8, LANE) = (uint8)(vload4(0, (left).word), vload2(side, (right).word), 0, 0)
#define LEFT_AT(row, p) widen(POSTED(ushort, (row) % 8 * 4 + (p) % 8 / 2)[2 * ((row) / 8 + (p) / 8 * 2) + (p) % 2])
#define RIGHT_AT(p, column) widen(POSTED(ushort, (column)*4 + (p) % 8 / 2)[2 * (4 + (p) / 8) + (p) % 2])
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define MATRIX_DEPTH 4
typedef struct {
  double word[2];
} Block;
#define POST_FACTORS(left, right, side) \
  *POSTED(double4, LANE) = (double4)((left).word[0], (left).word[1], (right).word[side], 0)
#define LEFT_AT(row, p) POSTED(double, (row) % 8 * 4 + (p))[(row) / 8]
#define RIGHT_AT(p, column) POSTED(double, (column)*4 + (p))[2]
#endif

#define MATRIX_MULTIPLY_ADD(sums, left, right, side)                                                      \
  POST_FACTORS(left, right, side);                                                                        \
  SYNC_WARP();                                                                                            \
  for (int term = 0; term < 4 * MATRIX_DEPTH; ++term) {                                                   \
    (sums)[term % 4] += LEFT_AT(LANE / 4 + term % 4 / 2 * 8, term / 4) * RIGHT_AT(term / 4, LANE % 4 * 2 + term % 2); \
  }                                                                                                       \
  SYNC_WARP()
#endif
#endif
