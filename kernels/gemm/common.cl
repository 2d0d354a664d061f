// What all GEMM kernels share: their arguments, and which piece of C a work-group owns.
// Matrices are column-major.
//
// With slices > 1, k is cut into slices of slice_k. Each slice's sums go to `partial` as a packed
// m x n matrix, ordered by batch and then slice, and reduce.cl adds them up.

#define GEMM_ARGUMENTS                                                                                       \
  const int m, const int n, const int k, const number alpha, const number beta,                              \
      const global stored *restrict a, const long offset_a, const int lda, const long stride_a,              \
      const global stored *restrict b, const long offset_b, const int ldb, const long stride_b,              \
      global stored *c, const long offset_c, const int ldc, const long stride_c, global number *partial,     \
      const int slices, const int slice_k, const int shortcut

typedef struct {
  int row, column;  // of the tile's first element in C
  int first_k, depth;
  uint batch;
  uint layer;  // batch * slices + slice
} Piece;

// Consecutive work-groups walk down a band of tile rows before they move right, so that those
// running at one time share their parts of A and B in the cache.
#define BAND 8

// Leaves a tile only the part of k that can matter. The shortcuts' names come from tiling.cpp.
INLINE Piece shortened(Piece piece, int shortcut, int tile_m, int tile_n) {
  if (shortcut == NO_SHORTCUT) return piece;
  const long end_row = (long)piece.row + tile_m, end_column = (long)piece.column + tile_n;
  const bool unwanted = (shortcut == LOWER_C && end_row <= piece.column) || (shortcut == UPPER_C && end_column <= piece.row);
  // Multiples of 64 keep the runs along k aligned.
  const long from = (shortcut == UPPER_A ? piece.row : shortcut == LOWER_B ? piece.column : 0) & ~63;
  const long to = ((shortcut == LOWER_A ? end_row : shortcut == UPPER_B ? end_column : INT_MAX) + 63) & ~63L;
  const long first = max(from, (long)piece.first_k), end = min(to, (long)piece.first_k + piece.depth);
  piece.depth = unwanted ? 0 : max(end - first, 0L);
  if (piece.depth > 0) piece.first_k = first;
  return piece;
}

INLINE Piece find_piece(int m, int n, int k, int slices, int slice_k, int shortcut, int tile_m, int tile_n) {
  const uint tiles_m = ((uint)m + tile_m - 1) / tile_m, tiles_n = ((uint)n + tile_n - 1) / tile_n;
  const uint group = get_group_id(0);
  Piece piece;
  piece.layer = group / (tiles_m * tiles_n);
  piece.batch = piece.layer / slices;
  piece.first_k = (piece.layer - piece.batch * slices) * slice_k;
  piece.depth = min(slice_k, k - piece.first_k);

  const uint tile = group - piece.layer * tiles_m * tiles_n;
  const uint band_start = tile / (BAND * tiles_n) * BAND;
  const uint band_height = min((uint)BAND, tiles_m - band_start);
  const uint in_band = tile - band_start * tiles_n;
  piece.row = (band_start + in_band % band_height) * tile_m;
  piece.column = in_band / band_height * tile_n;
  return shortened(piece, shortcut, tile_m, tile_n);
}

// The index of the piece's first element in operand X (argument x), whose tile starts at `start`.
#define ORIGIN(X, x, start)                                                                 \
  (offset_##x + piece.batch * stride_##x + (long)piece.first_k * (X##_ALONG_K ? 1 : ld##x) + \
   (long)(start) * (X##_ALONG_K ? ld##x : 1))
