// What all GEMM kernels share: their arguments, and which piece of the work a work-group owns.
//
// The first `whole_tiles` pieces are whole tiles of C. Each of the other `split_tiles` is cut into slices of slice_k
// along k, so that the last wave of groups fills the device too. A slice's sums go to its slot in `partial`, and
// reduce.cl adds the slots up.

#define GEMM_ARGUMENTS                                                                               \
  WINDOW_ARGUMENTS const int m, const int n, const int k, const number alpha, const number beta,     \
      const global stored_A *restrict a, const long offset_a, const int lda, const long stride_a,    \
      const global stored_B *restrict b, const long offset_b, const int ldb, const long stride_b,    \
      C_ARGUMENTS, global number *partial, const int whole_tiles, const int split_tiles, const int slice_k, const int shortcut

typedef struct {
  int row, column;  // of the tile's first element in C
  int first_k, depth;
  uint batch;
  int slot;  // negative for a whole tile
} Piece;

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

INLINE Piece piece_at(uint index, int m, int n, int k, int whole_tiles, int split_tiles, int slice_k, int tile_m, int tile_n) {
  Piece piece;
  piece.slot = index - whole_tiles;
  const uint slice = piece.slot < 0 ? 0 : (uint)piece.slot / split_tiles;
  piece.first_k = slice * slice_k;
  piece.depth = piece.slot < 0 ? k : min(slice_k, k - piece.first_k);
  const Corner corner = corner_of(index - slice * split_tiles, m, n, tile_m, tile_n);
  piece.row = corner.row;
  piece.column = corner.column;
  piece.batch = corner.batch;
  return piece;
}

#define PIECE(index, tile_m, tile_n) \
  shortened(piece_at(index, m, n, k, whole_tiles, split_tiles, slice_k, tile_m, tile_n), shortcut, tile_m, tile_n)
#define SLOT(tile_m, tile_n) (partial + (long)piece.slot * slot_size(m, n, tile_m, tile_n))

// The index of the piece's first element in operand X (argument x), whose tile starts at `start`. If X is gathered,
// that of the images' first element.
#define ORIGIN(X, x, start)              \
  (offset_##x + piece.batch * stride_##x + \
   (X##_GATHERED ? 0 : (long)piece.first_k * (X##_ALONG_K ? 1 : ld##x) + (long)(start) * (X##_ALONG_K ? ld##x : 1)))
