// A column-major m x n matrix of which a band is stored: the diagonal, and so many diagonals below and above it.
// Full, banded and packed storage differ only in where each column's row 0 would lie, which is a quadratic in its index.

#define BAND_ARGUMENTS                                                                                          \
  const int m, const int n, const int below, const int above, const int first, const long step, const int curve, \
      const int hermitian, const int conjugate, const int unit, global stored *a, const long offset_a
#define VECTOR_ARGUMENTS(x) global stored *x, const long offset_##x, const long inc##x

#define ORIGIN(j) (offset_a + first + (j)*step + curve * ((long)(j) * ((j) + 1) / 2))
#define IS_STORED(i, j) ((i) < m && (j) < n && (i) - (j) <= below && (j) - (i) <= above)
// A unit diagonal is loaded too and then ignored, as a branch would keep loads from overlapping.
INLINE number as_meant(stored raw, bool on_diagonal, int hermitian, int conjugate, int unit) {
  return on_diagonal && unit ? ONE : real_part_if(on_diagonal && hermitian, conjugate_if(conjugate, widen(raw)));
}
#define ELEMENT(i, j) as_meant(a[ORIGIN(j) + (i)], (i) == (j), hermitian, conjugate, unit)

// The ranges that the band has in a column and in a row.
#define FIRST_ROW(j) max((j)-above, 0)
#define LAST_ROW(j) (int)min((long)(j) + below, m - 1L)
#define FIRST_COLUMN(i) max((i)-below, 0)
#define LAST_COLUMN(i) (int)min((long)(i) + above, n - 1L)

#ifdef LANES
// A group takes one tile, in which a work-item has VECTOR rows that lie LANES apart, and STEPS columns. The grid has
// `tiles_down` tiles in each column of tiles, from the first that meets the band.
#define HEIGHT (LANES * VECTOR)
#define WIDTH (ACROSS * STEPS)
#define FIRST_TILE(left) (FIRST_ROW(left) / HEIGHT)
#define FIND_TILE()                                                                                      \
  const uint id = get_local_id(0), lane = id % LANES, place = id / LANES;                                \
  const int left = (uint)get_group_id(0) / tiles_down * WIDTH;                                           \
  const long unbounded_top = (FIRST_TILE(left) + (long)((uint)get_group_id(0) % tiles_down)) * HEIGHT;   \
  const bool meets_band = unbounded_top <= LAST_ROW(left + WIDTH - 1);                                   \
  const int top = meets_band ? unbounded_top : m, bottom = top + HEIGHT - 1, right = left + WIDTH - 1;   \
  /* All of such a tile is stored, and none of it lies on the diagonal. */                               \
  const bool is_plain = IS_STORED(bottom, left) && IS_STORED(top, right) && (top > right || left > bottom);
#endif
