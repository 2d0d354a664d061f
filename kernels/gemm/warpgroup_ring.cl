// The ring of stages in warpgroup.cl, and the producer and the consumers on its two sides. A stage holds a panel of B and
// one of A, 64 deep. It has an mbarrier that opens when it is full, and one that opens when all consumers are done
// with it. Smaller tiles make more stages of the same memory.
//
// Where all of a group's tiles have the same few panels of one factor, those are kept: they arrive with the first tile,
// and only the other factor's go round.

#define SUM_COUNT (TILE_M / 2)
#define MOST_STAGES 12
#define MOST_ROWS (SWAP ? 64 * CONSUMERS : TILE_M)
#define MOST_COLUMNS (SWAP ? TILE_M : 64 * CONSUMERS)

// TMA cannot read a view. There the producer is a whole warp-group, which copies 16 bytes at a time.
#define VIEWED_LINES (A_VIEWED ? MOST_ROWS : B_VIEWED ? MOST_COLUMNS : 0)
// Otherwise two of its warps take the passes in turns, as one needs longer for a pass than a small tile does.
#define TEAMS (HAS_VIEW ? 1 : 2)

typedef struct {
  local uchar* memory;
  uint first, mbarriers;  // addresses
  uint stages, tile_m, tile_n;
  uint kept_a, kept_b;  // the panels, or 0
} Ring;

// A place in the ring. The parity flips with each round.
typedef struct {
  uint stage, parity;
} Turn;

INLINE uint passes_for(int depth) { return (depth + 63U) / 64; }

INLINE Turn next_turn(Ring ring, Turn turn, uint stages) {
  const bool wraps = turn.stage + stages >= ring.stages;
  const Turn next = {turn.stage + stages - (wraps ? ring.stages : 0), turn.parity ^ wraps};
  return next;
}

// From the ring's first byte. A panel's place is its stage, or if it is kept, its pass.
INLINE uint b_panel(Ring ring, uint place) { return place * ring.tile_n * LINE_BYTES; }
INLINE uint a_panel(Ring ring, uint place) { return b_panel(ring, ring.kept_b ? ring.kept_b : ring.stages) + place * ring.tile_m * LINE_BYTES; }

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

// Where a work tile's panels of one factor come from: `width` of the matrix's `lines`, from `first` on. With a
// width of 0, TMA has nothing to fetch.
typedef struct {
  const global uchar* map;
  const global void* matrix;
  ulong policy;
  bool along_k;
  int first, width, lines;
} Panels;

// Across k, the boxes beyond the edge are left out.
INLINE Panels panels_of(const global uchar* map, const global void* matrix, bool is_streamed, bool along_k, int first, int tile, int lines) {
  const Panels panels = {map, matrix, cache_policy(is_streamed), along_k, first, along_k ? tile : (min(tile, lines - first) + 63) & ~63, lines};
  return panels;
}

// Has TMA fetch the panel at depth p: as one box along k, or else 64 lines at a time, up to the `most` that a tile has.
// It supplies the zeros beyond the edges.
INLINE void load_panel(uint target, Panels panels, int most, int p, uint full) {
  if (panels.along_k && panels.width > 0) LOAD_BOX(target, panels.map, panels.matrix, p, panels.first, full, panels.policy);
  UNROLL for (int i = 0; i < 256; i += 64) {
    if (!panels.along_k && i < most && i < panels.width)
      LOAD_BOX(target + i * LINE_BYTES, panels.map, panels.matrix, panels.first + i, p, full, panels.policy);
  }
}

// Fills the ring with a team's share of a work tile's panels. Leaves its first pass in the next one in `first_pass`.
INLINE Turn produce(Ring ring, Turn turn, uint* first_pass, WorkTile work, Panels a, Panels b, View view, int k, uint producer) {
  // A view's warps all work on every pass, and take turns at starting TMA.
  const uint warp = HAS_VIEW ? uniform_in_warp(producer / 32) : 0;
#if HAS_VIEW
  // A producer has one chunk of every 16th line.
  const uint line = producer / 8, chunk = producer % 8;
  const uint target = line * LINE_BYTES + (chunk ^ line % 8) * 16;
  const Panels viewed = A_VIEWED ? a : b;
  Line lines[VIEWED_LINES / 16];
  UNROLL for (int i = 0; i < VIEWED_LINES / 16; ++i) lines[i] = line_at(view, min(viewed.first + (int)line + 16 * i, viewed.lines - 1));
  Step step = step_at(view, work.first_k + 8 * chunk, work.first_k + 8 * chunk < k);
#endif
  const uint passes = passes_for(work.depth);
  uint pass = *first_pass;
#pragma unroll 1
  for (; pass < passes; pass += TEAMS, turn = next_turn(ring, turn, TEAMS)) {
    const int p = work.first_k + 64 * pass;
    const uint a_place = a_panel(ring, ring.kept_a ? pass : turn.stage), b_place = b_panel(ring, ring.kept_b ? pass : turn.stage);
    const uint full = full_mbarrier(ring, turn.stage);
    await_mbarrier(free_mbarrier(ring, turn.stage), turn.parity ^ 1);
    if ((!HAS_VIEW || pass % 4 == warp) && is_elected()) {
      ARRIVE_WITH_BYTES(full, (a.width + b.width) * LINE_BYTES);
      if (!A_VIEWED) load_panel(ring.first + a_place, a, MOST_ROWS, p, full);
      if (!B_VIEWED) load_panel(ring.first + b_place, b, MOST_COLUMNS, p, full);
    }
#if HAS_VIEW
    // A pass ahead, so that its divisions overlap the copies.
    const Step next = step_at(view, p + 64 + 8 * chunk, p + 64 + 8 * chunk < k);
    const uint width = A_VIEWED ? ring.tile_m : ring.tile_n;
    UNROLL for (int i = 0; i < VIEWED_LINES / 16; ++i) {
      // Copies with no branch between them overlap. This one spares a narrow tile the second half.
      if (i == 8 && width <= 16 * i) break;
      copy_vector(ring.memory + (A_VIEWED ? a_place : b_place) + target + 16 * i * LINE_BYTES, view, lines[i], step, 16 * i < width);
    }
    step = next;
#if VIEW_COPIES_ASYNC
    ARRIVE_AFTER_COPIES(full);
#else
    FENCE_FOR_TMA();
    ARRIVE(full);
#endif
#endif
  }
  *first_pass = TEAMS > 1 ? pass - passes : 0;
  return turn;
}

// Descriptors that are not in uniform registers would hold up each instruction for longer than a small one takes.
INLINE uint left_factor(Ring ring, uint stage, uint warp) {
  return uniform_in_warp(factor_descriptor(ring.first + warp / 4 * BOX_BYTES + (SWAP ? a_panel(ring, stage) : b_panel(ring, stage)), LEFT_ALONG_K));
}
INLINE uint right_factor(Ring ring, uint stage) {
  return uniform_in_warp(factor_descriptor(ring.first + (SWAP ? b_panel(ring, stage) : a_panel(ring, stage)), RIGHT_ALONG_K));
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
  UNROLL for (int i = 0; i < SUM_COUNT; ++i) sums[i] = terms[i] = 0;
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
// The instruction's width is compiled in, so each has a main loop of its own.
#define CONSUME_IF_UP_TO(width)                                                                    \
  if (width == TILE_M || (width < TILE_M && width % WIDTH_STEP == 0 && needed_width <= width)) {   \
    _Pragma("unroll 1") do {                                                                       \
      const uint left = uniform_in_warp(lefts.x + (keeps_left ? pass : turn.stage) * lefts.y);     \
      const uint right = uniform_in_warp(rights.x + (keeps_right ? pass : turn.stage) * rights.y); \
      await_mbarrier(full_mbarrier(ring, turn.stage), turn.parity);                                \
      if (HAS_VIEW) FENCE_FOR_TMA();                                                               \
      WARPGROUP_BEGIN();                                                                           \
      MULTIPLY_PANELS(sums, width, pass > 0, left, right)                                          \
      WARPGROUP_COMMIT();                                                                          \
      WARPGROUP_AWAIT_ALL_BUT(1);                                                                  \
      if (pass > 0) release_stage(ring, previous, lane);                                           \
      previous = turn.stage;                                                                       \
      turn = next_turn(ring, turn, 1);                                                             \
    } while (++pass < passes);                                                                     \
    WARPGROUP_AWAIT(sums, width);                                                                  \
    release_stage(ring, previous, lane);                                                           \
    return turn;                                                                                   \
  }
#define CONSUME_IF_ANY_OF(a, b, c, d) CONSUME_IF_UP_TO(a) CONSUME_IF_UP_TO(b) CONSUME_IF_UP_TO(c) CONSUME_IF_UP_TO(d)

// Sets a warp's sums to the product of a work tile's panels. Those beyond the width are left undefined.
INLINE Turn consume(float sums[SUM_COUNT], Ring ring, Turn turn, int needed_width, int depth, uint warp, uint lane) {
  if (depth == 0) {
    UNROLL for (int i = 0; i < SUM_COUNT; ++i) sums[i] = 0;
    return turn;
  }
  // The first instruction overwrites them. From zeros, the compiler would copy them to and from each width's loop.
  UNROLL for (int i = 0; i < SUM_COUNT; ++i) asm volatile("" : "=f"(sums[i]));
  // The first panel's descriptor, and what each further one adds. Only lane 0's counts: if all lanes had the same, the
  // assembler would drop the shuffle, and with it the uniform registers.
  const uint2 lefts = {left_factor(ring, 0, warp) + lane, (SWAP ? ring.tile_m : ring.tile_n) * (LINE_BYTES / 16)};
  const uint2 rights = {right_factor(ring, 0) + lane, (SWAP ? ring.tile_n : ring.tile_m) * (LINE_BYTES / 16)};
  const bool keeps_left = SWAP ? ring.kept_a : ring.kept_b, keeps_right = SWAP ? ring.kept_b : ring.kept_a;
  const uint passes = passes_for(depth);
  uint pass = 0, previous = 0;
  CONSUME_IF_ANY_OF(16, 32, 48, 64)
  CONSUME_IF_ANY_OF(80, 96, 112, 128)
  CONSUME_IF_ANY_OF(144, 160, 176, 192)
  CONSUME_IF_ANY_OF(208, 224, 240, 256)
  return turn;
}
#endif
