// For kernels that stream through memory. A work-item loads and stores VECTOR consecutive elements at a time. With
// WHOLE_VECTORS they are 16 aligned bytes, which move in one instruction; a CPU's compiler vectorizes them
// itself. `count` is how many elements are left before the edge: those beyond read as zero.

// Oclgrind cannot hold the 128-bit integers that its compiler makes of a whole vector.
#if OCLGRIND
#undef WHOLE_VECTORS
#define WHOLE_VECTORS 0
#endif

typedef union {
  stored part[VECTOR];
#if WHOLE_VECTORS
  elements16 whole;
#endif
} Vector;

INLINE void load_vector(Vector* vector, const global stored* source, int count) {
#if WHOLE_VECTORS
  if (count >= VECTOR) {
    vector->whole = *(const global elements16*)source;
    return;
  }
#endif
  UNROLL for (int r = 0; r < VECTOR; ++r) vector->part[r] = r < count ? source[r] : (stored)(0);
}

INLINE void store_vector(global stored* target, const Vector* vector, int count) {
#if WHOLE_VECTORS
  if (count >= VECTOR) {
    *(global elements16*)target = vector->whole;
    return;
  }
#endif
  UNROLL for (int r = 0; r < VECTOR; ++r) {
    if (r < count) target[r] = vector->part[r];
  }
}

// With a negative increment, a vector's first element lies last in memory.
INLINE long first_element(int length, long increment) { return increment < 0 ? (1 - length) * increment : 0; }

#define STREAMING kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

#ifdef LANES
// Over a matrix, LANES work-items lie down the columns, and the rest of the group across them.
#define ACROSS (GROUP_SIZE / LANES)

// The first row and column of this work-item, if each takes a vector from STEPS columns that lie ACROSS apart.
INLINE int2 panel_corner(int m) {
  const uint id = get_local_id(0), group = get_group_id(0);
  const uint panels_down = ((uint)m + LANES * VECTOR - 1) / (LANES * VECTOR);
  return (int2)((group % panels_down * LANES + id % LANES) * VECTOR, group / panels_down * ACROSS * STEPS + id / LANES);
}
#else
// In one dimension, a group takes tiles in which each work-item has STEPS vector loads.
#define TILE (GROUP_SIZE * STEPS * VECTOR)
#endif
