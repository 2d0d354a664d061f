// What a warp of warpgroup.cl does with the sums of a slice. `width` and `lines` are as in warpgroup_store.cl.

// In the layout that reduce.cl reads.
INLINE void store_slice(const float sums[SUM_COUNT], global float* slot, int pitch, int width, int lines, int lane) {
#if SWAP
  slot += FIRST_PLACE * pitch + FIRST_LINE;
  FOR_EACH_PAIR(slot[along * pitch + across] = sums[i]; if (along + 1 < width - FIRST_PLACE) slot[(along + 1) * pitch + across] = sums[i + 1])
#else
  global float *near = slot + FIRST_LINE * pitch + FIRST_PLACE, *far = near + 8 * pitch;
  FOR_EACH_PAIR(*(global float2*)((across == 0 ? near : far) + along) = (float2)(sums[i], sums[i + 1]))
#endif
}

#if HANDOFF
// Where the kernel adds up a tile's slices itself, their slots keep the order of the registers: four sums of each lane
// in turn. The warp-group that is last gets the total in its registers, and stores that like any tile.
typedef struct {
  global float4* first;  // this lane's, in the slot of slice 0
  int step;              // to the next slice
  int count, own;
} Slices;

INLINE void store_registers(const float sums[SUM_COUNT], Slices slices, int width) {
  global float4* slot = slices.first + slices.own * slices.step;
  UNROLL for (int i = 0; i < SUM_COUNT; i += 4) {
    if (2 * i < width) slot[8 * i] = (float4)(sums[i], sums[i + 1], sums[i + 2], sums[i + 3]);
  }
}

// As take_number(), for a warp-group. The last one leaves the counter at 0.
INLINE bool is_last_slice(volatile global int* counter, Slices slices, uint warp, uint lane) {
  SYNC_WARPGROUP(warp / 4);
  int number = -1;
  if (warp % 4 == 0 && lane == 0)
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(number) : "l"((ulong)counter), "r"(slices.count - 1) : "memory");
  return any_in_warpgroup(number == slices.count - 1, warp / 4);
}

// In the order of the slices, whichever is last. The first two commute, so their sums need not be read again.
INLINE void add_slices(float sums[SUM_COUNT], Slices slices, int width) {
  // Beside a view's producer, three consumers have few registers to spare.
  enum { AT_ONCE = HAS_VIEW && CONSUMERS == 3 ? 16 : 32 };
  const bool keeps_own = slices.own < 2;
  UNROLL for (int i = 0; i < SUM_COUNT; ++i) sums[i] = keeps_own ? sums[i] : 0;
#pragma unroll 1
  for (int slice = keeps_own; slice < slices.count; ++slice) {
    const global float4* slot = slices.first + (slice == 1 && slices.own == 1 ? 0 : slice) * slices.step;
    UNROLL for (int first = 0; first < SUM_COUNT; first += AT_ONCE) {
      if (2 * first >= width) continue;
      float4 terms[AT_ONCE / 4];
      UNROLL for (int i = 0; i < AT_ONCE; i += 4) terms[i / 4] = 2 * (first + i) < width ? slot[8 * (first + i)] : (float4)(0);
      UNROLL for (int i = 0; i < AT_ONCE; i += 4) {
        const float parts[4] = PARTS_OF(terms[i / 4]);
        UNROLL for (int e = 0; e < 4; ++e) sums[first + i + e] += parts[e];
      }
    }
  }
}
#endif
