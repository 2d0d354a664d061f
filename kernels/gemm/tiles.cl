// The order of C's tiles, and where the partial sums of a split tile lie. Matrices are column-major.

// Consecutive tiles walk down a band of tile rows before they move right, so that those running at one time share
// their parts of A and B in the cache. Where those span all columns anyway, a low band lets neighbours share more,
// and with a few columns they keep in step best along one row.

typedef struct {
  int row, column;  // of the first element in C
  uint batch;
} Corner;

INLINE Corner corner_of(uint tile, int m, int n, int tile_m, int tile_n) {
  const uint tiles_m = ((uint)m + tile_m - 1) / tile_m, tiles_n = ((uint)n + tile_n - 1) / tile_n;
  Corner corner;
  corner.batch = tile / (tiles_m * tiles_n);
  tile -= corner.batch * tiles_m * tiles_n;
  const uint band = tiles_n <= 6 ? 1 : tiles_n <= 16 ? 4 : 8;
  const uint band_start = tile / (band * tiles_n) * band;
  const uint band_height = min(band, tiles_m - band_start);
  const uint in_band = tile - band_start * tiles_n;
  corner.row = (band_start + in_band % band_height) * tile_m;
  corner.column = in_band / band_height * tile_n;
  return corner;
}

// Each slice of a split tile has a slot for its sums: a matrix with this leading dimension.
INLINE int slot_pitch(int m, int tile_m) { return (min(m, tile_m) + 3) & ~3; }
INLINE int slot_size(int m, int n, int tile_m, int tile_n) { return slot_pitch(m, tile_m) * min(n, tile_n); }
