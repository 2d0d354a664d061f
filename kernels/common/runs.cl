// For kernels that stream through memory. A work-item moves runs of RUN consecutive elements. With
// WHOLE_RUNS they are 16 aligned bytes, which move in one instruction; a CPU's compiler finds its
// own vectors. `count` is how many elements are left before the edge: those beyond read as zero.

// Oclgrind cannot hold the 128-bit integers that its compiler makes of a whole run.
#if OCLGRIND
#undef WHOLE_RUNS
#define WHOLE_RUNS 0
#endif

typedef union {
  stored part[RUN];
#if WHOLE_RUNS
  elements16 whole;
#endif
} Run;

INLINE void load_run(Run* run, const global stored* source, int count) {
#if WHOLE_RUNS
  if (count >= RUN) {
    run->whole = *(const global elements16*)source;
    return;
  }
#endif
  UNROLL for (int r = 0; r < RUN; ++r) run->part[r] = r < count ? source[r] : (stored)(0);
}

INLINE void store_run(global stored* target, const Run* run, int count) {
#if WHOLE_RUNS
  if (count >= RUN) {
    *(global elements16*)target = run->whole;
    return;
  }
#endif
  UNROLL for (int r = 0; r < RUN; ++r) {
    if (r < count) target[r] = run->part[r];
  }
}

// With a negative increment, a vector's first element lies last in memory.
INLINE long first_element(int length, long increment) { return increment < 0 ? (1 - length) * increment : 0; }

#define STREAMING kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

#ifdef LANES
// Over a matrix, LANES work-items lie down the columns, and the rest of the group across them.
#define ACROSS (GROUP_SIZE / LANES)

// The first row and column of this work-item, if each takes a run from STEPS columns that lie ACROSS apart.
INLINE int2 panel_corner(int m) {
  const uint id = get_local_id(0), group = get_group_id(0);
  const uint panels_down = ((uint)m + LANES * RUN - 1) / (LANES * RUN);
  return (int2)((group % panels_down * LANES + id % LANES) * RUN, group / panels_down * ACROSS * STEPS + id / LANES);
}
#else
// Over a vector, a group takes tiles in which each work-item has STEPS runs.
#define TILE (GROUP_SIZE * STEPS * RUN)
#endif
