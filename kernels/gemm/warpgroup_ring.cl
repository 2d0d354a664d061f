// The ring of stages in warpgroup.cl, and the producer and the consumers on its two sides. A stage holds a panel of B and
// then one of A, 64 deep. It has an mbarrier that opens when it is full, and one that opens when all consumers are done
// with it. Smaller tiles make more stages of the same memory.

#define SUM_COUNT (TILE_M / 2)
#define MOST_STAGES 12
#define MOST_ROWS (SWAP ? 64 * CONSUMERS : TILE_M)
#define MOST_COLUMNS (SWAP ? TILE_M : 64 * CONSUMERS)

// TMA cannot read a view. There the producer is a whole warp-group, which copies 16 bytes at a time.
#define VIEWED_LINES (A_VIEWED ? MOST_ROWS : B_VIEWED ? MOST_COLUMNS : 0)

typedef struct {
  local uchar* memory;
  uint first, mbarriers;  // addresses
  uint stages, tile_m, tile_n;
} Ring;

// A place in the ring. The parity flips with each round.
typedef struct {
  uint stage, parity;
} Turn;

INLINE Turn next_turn(Ring ring, Turn turn, uint stages) {
  const bool wraps = turn.stage == ring.stages - stages;
  const Turn next = {wraps ? 0 : turn.stage + stages, turn.parity ^ wraps};
  return next;
}

// From the ring's first byte.
INLINE uint b_panel(Ring ring, uint stage) { return stage * (ring.tile_m + ring.tile_n) * LINE_BYTES; }
INLINE uint a_panel(Ring ring, uint stage) { return b_panel(ring, stage) + ring.tile_n * LINE_BYTES; }

INLINE uint full_mbarrier(Ring ring, uint stage) { return ring.mbarriers + 8 * stage; }
INLINE uint free_mbarrier(Ring ring, uint stage) { return ring.mbarriers + 8 * (MOST_STAGES + stage); }

// Each takes about as long as a fence, so one lane of each consumer's warp takes a share.
INLINE void init_mbarriers(Ring ring, uint warp) {
#pragma unroll 1
  for (uint stage = warp; stage < ring.stages; stage += 4 * CONSUMERS) {
    INIT_MBARRIER(full_mbarrier(ring, stage), HAS_VIEW ? 1 + PRODUCERS : 1);
    INIT_MBARRIER(free_mbarrier(ring, stage), 4 * CONSUMERS);
  }
  FENCE_FOR_TMA();
}

INLINE void release_stage(Ring ring, uint stage, uint lane) {
  if (lane == 0) ARRIVE(free_mbarrier(ring, stage));
}

// Where a work tile's panels of one factor come from: `width` of the matrix's `lines`, from `first` on.
typedef struct {
  const global uchar* map;
  const global void* matrix;
  bool along_k;
  int first, width, lines;
} Panels;

// Across k, the boxes beyond the edge are left out.
INLINE Panels panels_of(const global uchar* map, const global void* matrix, bool along_k, int first, int tile, int lines) {
  const Panels panels = {map, matrix, along_k, first, along_k ? tile : (min(tile, lines - first) + 63) & ~63, lines};
  return panels;
}

// Has TMA fetch the panel at depth p: as one box along k, or else 64 lines at a time, up to the `most` that a tile has.
// It supplies the zeros beyond the edges.
INLINE void load_panel(uint target, Panels panels, int most, int p, uint full, ulong policy) {
  if (panels.along_k) LOAD_BOX(target, panels.map, panels.matrix, p, panels.first, full, policy);
  UNROLL for (int i = 0; i < 256; i += 64) {
    if (!panels.along_k && i < most && (i == 0 || i < panels.width))
      LOAD_BOX(target + i * LINE_BYTES, panels.map, panels.matrix, panels.first + i, p, full, policy);
  }
}

// Fills the ring with a work tile's panels.
INLINE Turn produce(Ring ring, Turn turn, WorkTile work, Panels a, Panels b, View view, int k, uint producer) {
  const bool is_first_warp = !HAS_VIEW || uniform_in_warp(producer / 32) == 0;
  // Where one side has few tiles, those that share a panel of the other run at the same time.
  const ulong a_policy = cache_policy(a.lines > b.lines && b.lines <= 8 * ring.tile_n);
  const ulong b_policy = cache_policy(b.lines > a.lines && a.lines <= 4 * ring.tile_m);
#if HAS_VIEW
  // A producer has one chunk of every 16th line.
  const uint line = producer / 8, chunk = producer % 8;
  const uint target = line * LINE_BYTES + (chunk ^ line % 8) * 16;
  const Panels viewed = A_VIEWED ? a : b;
  Line lines[VIEWED_LINES / 16];
  UNROLL for (int i = 0; i < VIEWED_LINES / 16; ++i) lines[i] = line_at(view, min(viewed.first + (int)line + 16 * i, viewed.lines - 1));
#endif
#pragma unroll 1
  for (int p = work.first_k; p < work.first_k + work.depth; p += 64, turn = next_turn(ring, turn, 1)) {
    const uint a_place = a_panel(ring, turn.stage), b_place = b_panel(ring, turn.stage), full = full_mbarrier(ring, turn.stage);
#if HAS_VIEW
    const Step step = step_at(view, p + 8 * chunk, p + 8 * chunk < k);
#endif
    await_mbarrier(free_mbarrier(ring, turn.stage), turn.parity ^ 1);
    if (is_first_warp && is_elected()) {
      ARRIVE_WITH_BYTES(full, ((A_VIEWED ? 0 : a.width) + (B_VIEWED ? 0 : b.width)) * LINE_BYTES);
      if (!A_VIEWED) load_panel(ring.first + a_place, a, MOST_ROWS, p, full, a_policy);
      if (!B_VIEWED) load_panel(ring.first + b_place, b, MOST_COLUMNS, p, full, b_policy);
    }
#if HAS_VIEW
    UNROLL for (int i = 0; i < VIEWED_LINES / 16; ++i) {
      if (16 * i < (A_VIEWED ? ring.tile_m : ring.tile_n))
        copy_vector(ring.memory + (A_VIEWED ? a_place : b_place) + target + 16 * i * LINE_BYTES, view, lines[i], step);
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

// Descriptors that are not in uniform registers would hold up each instruction for longer than a small one takes.
INLINE uint in_stage(Ring ring, uint stage, uint descriptor) {
  return uniform_in_warp(descriptor + stage * ((ring.tile_m + ring.tile_n) * (LINE_BYTES / 16)));
}
INLINE uint left_factor(Ring ring, uint stage, uint warp) {
  return in_stage(ring, stage, factor_descriptor(ring.first + (SWAP ? a_panel(ring, 0) : 0) + warp / 4 * BOX_BYTES, LEFT_ALONG_K));
}
INLINE uint right_factor(Ring ring, uint stage) {
  return in_stage(ring, stage, factor_descriptor(ring.first + (SWAP ? 0 : a_panel(ring, 0)), RIGHT_ALONG_K));
}

// Starts to multiply a panel of the left factor by `width` lines of the right one. What lies beyond a narrow panel only reaches sums that
// are not stored. A descriptor counts 16 bytes, and a step is 16 deep.
#define MULTIPLY_PANELS(sums, width, adding, left, right)                                                            \
  UNROLL for (int step = 0; step < 4; ++step) {                                                                      \
    WARPGROUP_MULTIPLY(sums, adding || step > 0, width, left + step * (LEFT_ALONG_K ? STORED_BYTES : LINE_BYTES), LEFT_ALONG_K, \
                       right + step * (RIGHT_ALONG_K ? STORED_BYTES : LINE_BYTES), RIGHT_ALONG_K)                        \
  }

#if SPLIT
// The instruction rounds its sums toward zero. So the small products come first, and after every 64 of k the sums move
// on to ordinary additions.
INLINE Turn consume(float sums[SUM_COUNT], Ring ring, Turn turn, int needed_width, int depth, uint warp, uint lane) {
  float terms[SUM_COUNT];
  UNROLL for (int i = 0; i < SUM_COUNT; ++i) terms[i] = 0;
#pragma unroll 1
  for (int p = 0; p < depth; p += 3 * 64, turn = next_turn(ring, turn, 3)) {
    const uint low = turn.stage, middle = low + 1, high = low + 2;
    const uint b_low = left_factor(ring, low, warp), b_middle = left_factor(ring, middle, warp), b_high = left_factor(ring, high, warp);
    const uint a_low = right_factor(ring, low), a_middle = right_factor(ring, middle), a_high = right_factor(ring, high);
    UNROLL for (int part = 0; part < 3; ++part) await_mbarrier(full_mbarrier(ring, low + part), turn.parity);
    WARPGROUP_BEGIN();
    MULTIPLY_PANELS(terms, TILE_M, false, b_low, a_high)
    MULTIPLY_PANELS(terms, TILE_M, true, b_high, a_low)
    WARPGROUP_COMMIT();
    MULTIPLY_PANELS(terms, TILE_M, true, b_middle, a_middle)
    MULTIPLY_PANELS(terms, TILE_M, true, b_middle, a_high)
    MULTIPLY_PANELS(terms, TILE_M, true, b_high, a_middle)
    WARPGROUP_COMMIT();
    WARPGROUP_AWAIT_ALL_BUT(1);
    release_stage(ring, low, lane);
    MULTIPLY_PANELS(terms, TILE_M, true, b_high, a_high)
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
// The instruction's width is compiled in, so each has a main loop of its own. WIDTHS has a bit for each multiple of 16.
#define CONSUME_IF_UP_TO(width)                                                      \
  if (WIDTHS >> (width / 16 - 1) & 1 && needed_width <= width) {                     \
    _Pragma("unroll 1") for (int p = 0; p < depth; p += 64) {                        \
      const uint left = left_factor(ring, turn.stage, warp), right = right_factor(ring, turn.stage); \
      await_mbarrier(full_mbarrier(ring, turn.stage), turn.parity);                  \
      if (HAS_VIEW) FENCE_FOR_TMA();                                                 \
      WARPGROUP_BEGIN();                                                             \
      MULTIPLY_PANELS(sums, width, true, left, right)                                 \
      WARPGROUP_COMMIT();                                                            \
      WARPGROUP_AWAIT_ALL_BUT(1);                                                    \
      if (p > 0) release_stage(ring, previous, lane);                                \
      previous = turn.stage;                                                         \
      turn = next_turn(ring, turn, 1);                                               \
    }                                                                                \
    WARPGROUP_AWAIT(sums, width);                                                    \
    if (depth > 0) release_stage(ring, previous, lane);                              \
    return turn;                                                                     \
  }
#define CONSUME_IF_ANY_OF(a, b, c, d) CONSUME_IF_UP_TO(a) CONSUME_IF_UP_TO(b) CONSUME_IF_UP_TO(c) CONSUME_IF_UP_TO(d)

// Adds the product of a work tile's panels to a warp's sums.
INLINE Turn consume(float sums[SUM_COUNT], Ring ring, Turn turn, int needed_width, int depth, uint warp, uint lane) {
  uint previous = 0;
  CONSUME_IF_ANY_OF(16, 32, 48, 64)
  CONSUME_IF_ANY_OF(80, 96, 112, 128)
  CONSUME_IF_ANY_OF(144, 160, 176, 192)
  CONSUME_IF_ANY_OF(208, 224, 240, 256)
  return turn;
}
#endif
