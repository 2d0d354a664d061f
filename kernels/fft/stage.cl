// One stage of Stockham's algorithm. A program has this text once for each stage, with STAGE defined before it.
//
// Butterfly b takes the points b + r BUTTERFLIES, and leaves its results BEFORE apart, where BEFORE is the
// product of the earlier radices. So the points end in their natural order.

#define RADIX JOIN(RADIX_, STAGE)
#define BEFORE JOIN(BEFORE_, STAGE)
#define BUTTERFLIES (LENGTH / RADIX)
#define ROUNDS ((BUTTERFLIES + ITEMS - 1) / ITEMS)
#define FROM_GLOBAL (STAGE == 0 && !STAGED_IN)
#define TO_GLOBAL (STAGE == LAST_STAGE && !STAGED_OUT)
#define OWN(name) JOIN(name, STAGE)

// Where the step is a whole number of periods, all of a butterfly's places follow from its first.
#define PLACE(first, r, step) \
  ((step) % max(PAD_PERIOD, 1) == 0 ? padded(first) + (r) * padded(step) : padded((first) + (r) * (step)))

INLINE void OWN(gather_)(const Pass* pass, const local value* from, uint line, uint b, value* v) {
  UNROLL for (uint r = 0; r < RADIX; ++r) {
#if STAGE == 0
    v[r] = input(pass, from, line, b + r * BUTTERFLIES);
#else
    v[r] = from[PLACE(b, r, BUTTERFLIES)];
#endif
  }
}

// Only the twiddles of r = 0 to 3 and of the multiples of 4 are fetched; each other one is a product of two.
INLINE void OWN(compute_)(const Pass* pass, uint line, uint b, value* v) {
#if STAGE == 0 && TWIDDLES
  value low[4], high;
  UNROLL for (uint r = 0; r < RADIX; ++r) {
    if (r < 4) low[r % 4] = twiddle_between_passes(pass, line, b + r * BUTTERFLIES);
    if (r >= 4 && r % 4 == 0) high = twiddle_between_passes(pass, line, r * BUTTERFLIES);
    v[r] = times(v[r], r < 4 ? low[r % 4] : times(low[r % 4], high));
  }
#elif BEFORE > 1
  const table twiddles = pass->twiddles + b % BEFORE;
  UNROLL for (uint r = 1; r < RADIX; ++r) {
    const number twiddle = r < 4 || r % 4 == 0 || LANES > 1
                               ? twiddles[r * BEFORE]
                               : multiply(twiddles[r % 4 * BEFORE], twiddles[(r - r % 4) * BEFORE]);
    v[r] = times(v[r], in_all_lanes(twiddle));
  }
#endif
  JOIN(butterfly_, RADIX)(v);
}

INLINE void OWN(scatter_)(const Pass* pass, local value* to, uint line, uint b, value* v) {
  const uint first = b / BEFORE * BEFORE * RADIX + b % BEFORE;
  if (STAGE == FILTER_STAGE) {
    UNROLL for (uint r = 0; r < RADIX; ++r) v[r] = filtered(pass, line, first + r * BEFORE, v[r]);
  }
  UNROLL for (uint r = 0; r < RADIX; ++r) {
#if STAGE == LAST_STAGE
    if (CHIRPS_OUT && r * BEFORE >= HALF) continue;
    v[r] = output(pass, line, first + r * BEFORE, v[r]);
#endif
#if TO_GLOBAL
    write_value(pass, line, first + r * BEFORE, v[r]);
#else
    to[BEFORE == 1 && PAD_PERIOD % RADIX == 0 ? padded(first) + r : PLACE(first, r, BEFORE)] = v[r];
#endif
  }
}

// Runs all stages up to this one.
INLINE void OWN(stages_)(const Pass* pass, local value* tile) {
#if STAGE > 0
  JOIN(stages_, PREVIOUS_STAGE)(pass, tile);
#endif
#if GROUP_SIZE == 1
  // A lone work-item cannot hold a line in registers, so it alternates between two copies.
  for (uint b = 0; b < BUTTERFLIES; ++b) {
    value v[RADIX];
    OWN(gather_)(pass, tile + STAGE % 2 * PITCH, 0, b, v);
    OWN(compute_)(pass, 0, b, v);
    OWN(scatter_)(pass, tile + (STAGE + 1) % 2 * PITCH, 0, b, v);
  }
#else
  // Work-items can change lines between stages for free, so each end is dealt out as its memory likes.
  const uint id = get_local_id(0);
  const bool across = STAGE == LAST_STAGE ? OUT_ACROSS : IN_ACROSS;
  const uint line = across ? id % TILE : id / ITEMS;
  const uint item = across ? id / TILE : id % ITEMS;
  const bool active = (TILE * ITEMS == GROUP_SIZE || id < TILE * ITEMS) && (TILE == 1 || line < pass->lines);
  local value* own = tile + (active ? line * PITCH : 0);
#define FOR_ROUNDS(action)                                   \
  if (active) {                                              \
    UNROLL for (uint round = 0; round < ROUNDS; ++round) {   \
      const uint b = item + round * ITEMS;                   \
      if ((round + 1) * ITEMS <= BUTTERFLIES || b < BUTTERFLIES) action; \
    }                                                        \
  }
  value v[ROUNDS][RADIX];
#if !FROM_GLOBAL
  barrier(STAGE < 2 ? ALL_MEMORY : CLK_LOCAL_MEM_FENCE);
#endif
  FOR_ROUNDS(OWN(gather_)(pass, own, line, b, v[round]))
  FOR_ROUNDS(OWN(compute_)(pass, line, b, v[round]))
#if !FROM_GLOBAL && !TO_GLOBAL
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  FOR_ROUNDS(OWN(scatter_)(pass, own, line, b, v[round]))
#undef FOR_ROUNDS
#endif
}

#undef STAGE
#undef PREVIOUS_STAGE
