// What all GEMM kernels share: their arguments, and which work tile a work-group owns.
//
// The first `whole_tiles` work tiles are whole tiles of C. Each of the other `split_tiles` is cut into slices of slice_k
// along k, so that the last wave of groups fills the device too. A slice's sums go to its slot in `partial`, and
// reduce.cl adds the slots up.

typedef struct {
  int m, n, k;
  number alpha, beta;
  long offset_a;
  int lda;
  long stride_a, offset_b;
  int ldb;
  long stride_b;
  C_MEMBERS
  int whole_tiles, split_tiles, slice_k, shortcut;
  Divisor by_split_tiles;
  ORDER_MEMBERS
} Call;

#define GEMM_ARGUMENTS \
  VIEW_ARGUMENTS const global stored_A *restrict a, const global stored_B *restrict b, C_ARGUMENTS, global number *partial, const Call call

typedef struct {
  int row, column;  // of the tile's first element in C
  int first_k, depth;
  uint batch;
  int slot;  // negative for a whole tile
} WorkTile;

// Leaves a tile only the part of k that can matter. The shortcuts' names come from tiling.cpp.
INLINE WorkTile shortened(WorkTile work, int shortcut, int tile_m, int tile_n) {
  if (shortcut == NO_SHORTCUT) return work;
  const long end_row = (long)work.row + tile_m, end_column = (long)work.column + tile_n;
  const bool unwanted = (shortcut == LOWER_C && end_row <= work.column) || (shortcut == UPPER_C && end_column <= work.row);
  // Multiples of 64 keep the vectors along k aligned.
  const long from = (shortcut == UPPER_A ? work.row : shortcut == LOWER_B ? work.column : 0) & ~63;
  const long to = ((shortcut == LOWER_A ? end_row : shortcut == UPPER_B ? end_column : INT_MAX) + 63) & ~63L;
  const long first = max(from, (long)work.first_k), end = min(to, (long)work.first_k + work.depth);
  work.depth = unwanted ? 0 : max(end - first, 0L);
  if (work.depth > 0) work.first_k = first;
  return work;
}

INLINE uint slice_of(int slot, Divisor by_split_tiles) { return quotient(max(slot, 0), by_split_tiles); }

INLINE WorkTile work_tile_at(Corner corner, int slot, uint slice, int k, int slice_k) {
  const int first_k = slice * slice_k;
  const WorkTile work = {corner.row, corner.column, first_k, slot < 0 ? k : min(slice_k, k - first_k), corner.batch, slot};
  return work;
}

#define SLICE_OF(index) slice_of((index) - call.whole_tiles, call.by_split_tiles)
#define WORK_TILE(index, tile_m, tile_n)                                                                                    \
  shortened(work_tile_at(CORNER_OF((index) - SLICE_OF(index) * call.split_tiles, tile_m, tile_n), (index) - call.whole_tiles, \
                         SLICE_OF(index), call.k, call.slice_k), call.shortcut, tile_m, tile_n)
#define SLOT(tile_m, tile_n) (partial + (long)work.slot * slot_size(call.m, call.n, tile_m, tile_n))

// The index of the work tile's first element in A, and in B.
INLINE long origin(bool along_k, long ld, int start, int first_k) { return along_k ? start * ld + first_k : first_k * ld + start; }
#define A_ORIGIN(work) (call.offset_a + MATRIX_AT(a, work.batch) + origin(A_ALONG_K, call.lda, work.row, work.first_k))
#define B_ORIGIN(work) (call.offset_b + MATRIX_AT(b, work.batch) + origin(B_ALONG_K, call.ldb, work.column, work.first_k))

// Initializes the View of the work tile's matrix.
#define VIEW_OF(work)                                                                                            \
  {A_VIEWED ? VIEW_START(a, call.offset_a, MATRIX_AT(a, work.batch)) : VIEW_START(b, call.offset_b, MATRIX_AT(b, work.batch)), \
   A_VIEWED ? call.lda : call.ldb, VIEW_VALUES}
// The view's line so far into the tile. Beyond the edge of C the last one repeats, and its sums are not stored.
#define TILE_LINE(place) line_at(view, A_VIEWED ? min(work.row + (int)(place), call.m - 1) : min(work.column + (int)(place), call.n - 1))

#if !VIEW_COPIES_ASYNC
// Does nothing unless `wanted`. The target may be read once the kernel has waited for its asynchronous copies.
INLINE void copy_vector(local uchar* target, View view, Line line, Step step, bool wanted) {
  if (wanted) *(local ViewVector*)target = load_vector(view, line, step);
}
#endif
