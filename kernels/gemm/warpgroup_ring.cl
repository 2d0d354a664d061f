// The ring of STAGES panels in warpgroup.cl, and the producer and the consumers on its two sides. A panel is 64 deep.
// Each stage has an mbarrier that opens when it is full, and one that opens when all consumers are done with it.

#define TILE_N (64 * CONSUMERS)
#define A_BOXES (TILE_M / 64)
#define STAGE_BYTES ((A_BOXES + CONSUMERS) * BOX_BYTES)
#define SUM_COUNT (TILE_M / 2)

// TMA cannot read a view. There the producer is a whole warp-group, which copies 16 bytes at a time.
#define PRODUCERS (HAS_VIEW ? 128 : 32)
#define VIEWED_LINES (A_VIEWED ? TILE_M : B_VIEWED ? TILE_N : 0)

typedef struct {
  local uchar* memory;
  uint stages, mbarriers;  // addresses
} Ring;

// A place in the ring. The parity flips with each round.
typedef struct {
  uint stage, parity;
} Turn;

INLINE Turn next_turn(Turn turn, uint stages) {
  const bool wraps = turn.stage == STAGES - stages;
  const Turn next = {wraps ? 0 : turn.stage + stages, turn.parity ^ wraps};
  return next;
}

INLINE uint full_mbarrier(Ring ring, uint stage) { return ring.mbarriers + 8 * stage; }
INLINE uint free_mbarrier(Ring ring, uint stage) { return ring.mbarriers + 8 * (STAGES + stage); }

INLINE void init_stage(Ring ring, uint stage) {
  INIT_MBARRIER(full_mbarrier(ring, stage), HAS_VIEW ? 1 + PRODUCERS : 1);
  INIT_MBARRIER(free_mbarrier(ring, stage), 4 * CONSUMERS);
}

INLINE void release_stage(Ring ring, uint stage, uint lane) {
  if (lane == 0) ARRIVE(free_mbarrier(ring, stage));
}

// Has TMA fetch 64 lines at depth p. It supplies the zeros beyond the edges.
INLINE void load_box(uint target, const global uchar* map, bool along_k, int line, int p, int matrix, uint full) {
  LOAD_BOX(target, map, along_k ? p : line, along_k ? line : p, matrix, full);
}

// Fills the ring with a work tile's panels. `matrices` says which A and which B of the batch it has.
INLINE Turn produce(Ring ring, Turn turn, WorkTile work, const global uchar* maps, int2 matrices, View view, int m, int n,
                    int k, uint producer) {
#if HAS_VIEW
  // A producer has one chunk of every 16th line.
  const uint line = producer / 8, chunk = producer % 8;
  const uint target = (A_VIEWED ? 0 : A_BOXES * BOX_BYTES) + line * LINE_BYTES + (chunk ^ line % 8) * 16;
  Line lines[VIEWED_LINES / 16];
  UNROLL for (int i = 0; i < VIEWED_LINES / 16; ++i) lines[i] = TILE_LINE(line + 16 * i);
#endif
#pragma unroll 1
  for (int p = work.first_k; p < work.first_k + work.depth; p += 64, turn = next_turn(turn, 1)) {
    const uint stage = ring.stages + turn.stage * STAGE_BYTES, full = full_mbarrier(ring, turn.stage);
#if HAS_VIEW
    const Step step = step_at(view, p + 8 * chunk, p + 8 * chunk < k);
#endif
    await_mbarrier(free_mbarrier(ring, turn.stage), turn.parity ^ 1);
    if (producer == 0) {
      ARRIVE_WITH_BYTES(full, STAGE_BYTES - VIEWED_LINES * LINE_BYTES);
      UNROLL for (int i = 0; i < (A_VIEWED ? 0 : A_BOXES); ++i) {
        load_box(stage + i * BOX_BYTES, maps, A_ALONG_K, work.row + 64 * i, p, matrices.x, full);
      }
      UNROLL for (int j = 0; j < (B_VIEWED ? 0 : CONSUMERS); ++j) {
        load_box(stage + (A_BOXES + j) * BOX_BYTES, maps + MAP_BYTES, B_ALONG_K, work.column + 64 * j, p, matrices.y, full);
      }
    }
#if HAS_VIEW
    UNROLL for (int i = 0; i < VIEWED_LINES / 16; ++i) {
      copy_vector(ring.memory + turn.stage * STAGE_BYTES + target + 16 * i * LINE_BYTES, view, lines[i], step);
    }
#if VIEW_COPIES_ASYNC
    ARRIVE_AFTER_COPIES(full);
#else
    FENCE_FOR_TMA();
    ARRIVE(full);
#endif
#endif
  }
  return turn;
}

// Starts to multiply B's panel in one stage by A's in another.
INLINE void multiply_stages(float sums[SUM_COUNT], bool adding, Ring ring, uint b_stage, uint a_stage, uint warp) {
  const ulong left = factor_descriptor(ring.stages + b_stage * STAGE_BYTES + (A_BOXES + warp / 4) * BOX_BYTES, B_ALONG_K);
  const ulong right = factor_descriptor(ring.stages + a_stage * STAGE_BYTES, A_ALONG_K);
  // A descriptor counts 16 bytes, and a step is 16 deep.
  const int left_step = B_ALONG_K ? STORED_BYTES : LINE_BYTES, right_step = A_ALONG_K ? STORED_BYTES : LINE_BYTES;
  UNROLL for (int step = 0; step < 4; ++step) {
    WARPGROUP_MULTIPLY(sums, adding || step > 0, TILE_M, left + step * left_step, B_ALONG_K, right + step * right_step, A_ALONG_K)
  }
}

#if SPLIT
// The instruction rounds its sums toward zero. So the small products come first, and after every 64 of k the sums move
// on to ordinary additions.
INLINE Turn consume(float sums[SUM_COUNT], Ring ring, Turn turn, int depth, uint warp, uint lane) {
  float terms[SUM_COUNT];
  UNROLL for (int i = 0; i < SUM_COUNT; ++i) terms[i] = 0;
#pragma unroll 1
  for (int p = 0; p < depth; p += 3 * 64, turn = next_turn(turn, 3)) {
    const uint low = turn.stage, middle = low + 1, high = low + 2;
    UNROLL for (int part = 0; part < 3; ++part) await_mbarrier(full_mbarrier(ring, low + part), turn.parity);
    WARPGROUP_BEGIN();
    multiply_stages(terms, false, ring, low, high, warp);
    multiply_stages(terms, true, ring, high, low, warp);
    WARPGROUP_COMMIT();
    multiply_stages(terms, true, ring, middle, middle, warp);
    multiply_stages(terms, true, ring, middle, high, warp);
    multiply_stages(terms, true, ring, high, middle, warp);
    WARPGROUP_COMMIT();
    WARPGROUP_AWAIT_ALL_BUT(1);
    release_stage(ring, low, lane);
    multiply_stages(terms, true, ring, high, high, warp);
    WARPGROUP_COMMIT();
    WARPGROUP_AWAIT_ALL_BUT(1);
    release_stage(ring, middle, lane);
    WARPGROUP_AWAIT(terms, TILE_M);
    release_stage(ring, high, lane);
    UNROLL for (int i = 0; i < SUM_COUNT; ++i) sums[i] += terms[i];
  }
  return turn;
}
#else
// Adds the product of a work tile's panels to a warp's sums.
INLINE Turn consume(float sums[SUM_COUNT], Ring ring, Turn turn, int depth, uint warp, uint lane) {
  uint previous = 0;
#pragma unroll 1
  for (int p = 0; p < depth; p += 64, turn = next_turn(turn, 1)) {
    await_mbarrier(full_mbarrier(ring, turn.stage), turn.parity);
    if (HAS_VIEW) FENCE_FOR_TMA();
    WARPGROUP_BEGIN();
    multiply_stages(sums, true, ring, turn.stage, turn.stage, warp);
    WARPGROUP_COMMIT();
    WARPGROUP_AWAIT_ALL_BUT(1);
    if (p > 0) release_stage(ring, previous, lane);
    previous = turn.stage;
  }
  WARPGROUP_AWAIT(sums, TILE_M);
  if (depth > 0) release_stage(ring, previous, lane);
  return turn;
}
#endif
