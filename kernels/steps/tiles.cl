// For steps that visit each element of a matrix once. A group takes one square tile of one matrix.

#define SIDE 32
#define STEP kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

typedef struct {
  int row, column;
  uint matrix;
} Tile;

INLINE Tile find_tile(int m, int n) {
  const uint down = ((uint)m + SIDE - 1) / SIDE, across = ((uint)n + SIDE - 1) / SIDE, group = get_group_id(0);
  Tile tile;
  tile.matrix = group / (down * across);
  tile.row = group % down * SIDE;
  tile.column = (group - tile.matrix * down * across) / down * SIDE;
  return tile;
}

// Runs the next statement with each row `i` and column `j` of the tile that this work-item has.
#define FOR_EACH_ELEMENT(tile, m, n)                                                                              \
  for (int j = tile.column + get_local_id(0) / SIDE; j < min(n, tile.column + SIDE); j += (GROUP_SIZE + SIDE - 1) / SIDE) \
    for (int i = tile.row + get_local_id(0) % SIDE; i < min(m, tile.row + SIDE); i += GROUP_SIZE)
