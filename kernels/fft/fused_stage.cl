// One stage of fused.cl, as in stage.cl. A program has this text once for each stage, with STAGE defined before it.

#define AXIS JOIN(AXIS_, STAGE)
#define RADIX JOIN(RADIX_, STAGE)
#define BEFORE JOIN(BEFORE_, STAGE)
#define LENGTH (AXIS == 0 ? NX : AXIS == 1 ? NY : NZ)
#define STRIDE (AXIS == 0 ? 1 : AXIS == 1 ? NX : NX * NY)
#define BUTTERFLIES (LENGTH / RADIX)
#define ROUNDS ((POINTS / RADIX + GROUP_SIZE - 1) / GROUP_SIZE)

// The action sees the point where its line starts, and b, the butterfly's number in that line.
#define FOR_ROUNDS(...)                                                                    \
  UNROLL for (uint round = 0; round < ROUNDS; ++round) {                                   \
    const uint index = get_local_id(0) + round * GROUP_SIZE, b = index / STRIDE % BUTTERFLIES; \
    const uint start = index / (STRIDE * BUTTERFLIES) * (STRIDE * LENGTH) + index % STRIDE; \
    if (start < block->points) {                                                           \
      value* v = values[round];                                                            \
      __VA_ARGS__                                                                          \
    }                                                                                      \
  }

INLINE void JOIN(stages_, STAGE)(const Block* block, local value* tile) {
  value values[ROUNDS][RADIX];
#if STAGE == 0
  FOR_ROUNDS(const global real* first = block->in + distance_to(block, block->in_steps, start + b * STRIDE);
             UNROLL for (uint r = 0; r < RADIX; ++r) {
               v[r] = *(const global number*)(first + r * BUTTERFLIES * block->in_steps[AXIS]);
               v[r].y *= block->sign;
             })
#else
  JOIN(stages_, PREVIOUS_STAGE)(block, tile);
  // In place, a point must have been read before another work-item overwrites it.
  barrier(CLK_LOCAL_MEM_FENCE | (STAGE == 1 ? CLK_GLOBAL_MEM_FENCE : 0));
  FOR_ROUNDS(UNROLL for (uint r = 0; r < RADIX; ++r) v[r] = tile[PLACE(start + b * STRIDE, r, BUTTERFLIES * STRIDE)];)
#endif
  FOR_ROUNDS(UNROLL for (uint r = 1; r < (BEFORE > 1 ? RADIX : 0); ++r)
                 v[r] = times(v[r], block->twiddles[AXIS][r * BEFORE + b % BEFORE]);
             JOIN(butterfly_, RADIX)(v);)
#define FIRST_RESULT (start + (b / BEFORE * BEFORE * RADIX + b % BEFORE) * STRIDE)
#if STAGE == LAST_STAGE
  FOR_ROUNDS(global real* first = block->out + distance_to(block, block->out_steps, FIRST_RESULT);
             UNROLL for (uint r = 0; r < RADIX; ++r) *(global number*)(first + r * BEFORE * block->out_steps[AXIS]) =
                 pair(v[r].x * block->scale, v[r].y * (block->scale * block->sign));)
#else
#if STAGE > 0
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  FOR_ROUNDS(UNROLL for (uint r = 0; r < RADIX; ++r) tile[PLACE(FIRST_RESULT, r, BEFORE * STRIDE)] = v[r];)
#endif
}

#if STAGE == LAST_STAGE
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void fft_fused(
    const global real* in, long in_offset, long in_x, long in_y, long in_z, long in_batch, global real* out,
    long out_offset, long out_x, long out_y, long out_z, long out_batch, uint blocks, int sign, int is_last, real scale,
    const global number* UNALIASED twiddles_x, const global number* UNALIASED twiddles_y,
    const global number* UNALIASED twiddles_z) {
  local value tile[POINTS + POINTS / 16];
  const uint first = get_group_id(0) * TILE;
  const Block block = {in + in_offset, out + out_offset, {in_x, in_y, in_z, in_batch}, {out_x, out_y, out_z, out_batch},
                       first * (VOLUME / (NX * NY)), TILE == 1 ? VOLUME : min(blocks - first, (uint)TILE) * VOLUME,
                       sign, is_last ? scale : 1, {twiddles_x, twiddles_y, twiddles_z}};
  JOIN(stages_, LAST_STAGE)(&block, tile);
}
#endif

#undef STAGE
#undef PREVIOUS_STAGE
