// The order of C's tiles, and where the partial sums of a split tile lie. Matrices are column-major.

// Consecutive tiles walk down a band of tile rows before they move right, so that those running at one time share
// their parts of A and B in the cache. The last band may be lower. Divisions would delay a group's first loads by half
// a microsecond, so the host prepares them.
#define ORDER_MEMBERS Divisor by_matrix, by_band, by_height, by_last_height;

typedef struct {
  int row, column;  // of the first element in C
  uint batch;
} Corner;

INLINE Corner corner_of(uint tile, int tile_m, int tile_n, Divisor by_matrix, Divisor by_band, Divisor by_height, Divisor by_last_height) {
  uint band = take_digit(&tile, by_matrix), column = take_digit(&band, by_band);
  const uint in_band = take_digit(&column, (band + 1) * by_band.x > by_matrix.x ? by_last_height : by_height);
  const Corner corner = {(band * by_height.x + in_band) * tile_m, column * tile_n, tile};
  return corner;
}
#define CORNER_OF(tile, tile_m, tile_n) corner_of(tile, tile_m, tile_n, call.by_matrix, call.by_band, call.by_height, call.by_last_height)

// Each slice of a split tile has a slot for its sums: a matrix with this leading dimension.
INLINE int slot_pitch(int m, int tile_m) { return (min(m, tile_m) + 3) & ~3; }
INLINE int slot_size(int m, int n, int tile_m, int tile_n) { return slot_pitch(m, tile_m) * min(n, tile_n); }
