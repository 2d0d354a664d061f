// GEMM for CPUs. A work-group is a single work-item, so there are no barriers. It owns a block of C
// of ROW_TILES x COLUMN_TILES register tiles and steps through k in panels DEPTH deep:
//   1. it packs the panel of A, which then stays in the second-level cache;
//   2. for each column of tiles it packs a strip of B, which stays in the first-level cache;
//   3. it multiplies each strip of A with it, holding VECTORS x COLUMNS vectors of sums in registers.
// Packing converts to the type of the sums, pads the edges with zeros, undoes the transposes and
// puts real and imaginary parts in separate planes, so step 3 is the same for every problem.

#define PLANES (1 + COMPLEX)
#define ROWS (VECTORS * WIDTH)
typedef JOIN(REAL, WIDTH) wide;

INLINE void put(local real* target, int plane_distance, number value) {
#if COMPLEX
  target[0] = value.x;
  target[plane_distance] = value.y;
#else
  target[0] = value;
#endif
}

// Packs `count` of a strip's WIDE lines as [k][plane][WIDE].
#define DEFINE_PACK(name, WIDE, ALONG_K, CONJUGATE)                                                     \
  INLINE void name(local real* UNALIASED strip, const global stored* UNALIASED source, long ld, int count, int depth) { \
    if (count == WIDE) {                                                                                \
      for (int p = 0; p < depth; ++p) {                                                                 \
        UNROLL for (int i = 0; i < WIDE; ++i) {                                                         \
          const stored value = source[ALONG_K ? i * ld + p : p * ld + i];                               \
          put(strip + p * PLANES * WIDE + i, WIDE, conjugate_if(CONJUGATE, widen(value)));              \
        }                                                                                               \
      }                                                                                                 \
      return;                                                                                           \
    }                                                                                                   \
    for (int i = 0; i < depth * PLANES * WIDE; ++i) strip[i] = 0;                                       \
    for (int i = 0; i < count; ++i) {                                                                   \
      for (int p = 0; p < depth; ++p) {                                                                 \
        const stored value = source[ALONG_K ? i * ld + p : p * ld + i];                                 \
        put(strip + p * PLANES * WIDE + i, WIDE, conjugate_if(CONJUGATE, widen(value)));                \
      }                                                                                                 \
    }                                                                                                   \
  }

DEFINE_PACK(pack_a, ROWS, A_ALONG_K, CONJUGATE_A)
DEFINE_PACK(pack_b, COLUMNS, B_ALONG_K, CONJUGATE_B)

// A tile of sums is [column][plane][vector].
#define TILE_VECTORS (COLUMNS * PLANES * VECTORS)

INLINE void multiply_strips(local wide* UNALIASED tile, const local wide* UNALIASED a, const local real* UNALIASED b,
                            int depth, bool first) {
  wide sums[TILE_VECTORS];
  UNROLL for (int s = 0; s < TILE_VECTORS; ++s) sums[s] = 0;
#pragma unroll 4
  for (int p = 0; p < depth; ++p, a += PLANES * VECTORS, b += PLANES * COLUMNS) {
    UNROLL for (int j = 0; j < COLUMNS; ++j) {
      UNROLL for (int v = 0; v < VECTORS; ++v) {
        const int s = j * PLANES * VECTORS + v;
        sums[s] += a[v] * b[j];
#if COMPLEX
        sums[s] -= a[VECTORS + v] * b[COLUMNS + j];
        sums[s + VECTORS] += a[v] * b[COLUMNS + j];
        sums[s + VECTORS] += a[VECTORS + v] * b[j];
#endif
      }
    }
  }
  if (first) {
    UNROLL for (int s = 0; s < TILE_VECTORS; ++s) tile[s] = sums[s];
  } else {
    UNROLL for (int s = 0; s < TILE_VECTORS; ++s) tile[s] += sums[s];
  }
}

INLINE number sum_at(const local real* column, int row) {
#if COMPLEX
  return (number)(column[row], column[ROWS + row]);
#else
  return column[row];
#endif
}

INLINE void store_column(global stored* UNALIASED target, const local real* UNALIASED sums, int count, Epilogue epilogue) {
  if (count == ROWS && !reads_c(epilogue)) {
    UNROLL for (int i = 0; i < ROWS; ++i) target[i] = narrow(finished(epilogue, sum_at(sums, i), ZERO));
  } else {
    for (int i = 0; i < count; ++i) store_element(epilogue, target + i, sum_at(sums, i));
  }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void gemm_blocked(GEMM_ARGUMENTS) {
  local wide a_strips[ROW_TILES][DEPTH * PLANES * VECTORS];
  local real b_strip[DEPTH * PLANES * COLUMNS];
  local wide tiles[COLUMN_TILES][ROW_TILES][TILE_VECTORS];
  const Epilogue epilogue = {alpha, beta};

  const Piece piece = PIECE(get_group_id(0), ROW_TILES * ROWS, COLUMN_TILES * COLUMNS);
  const int rows = min(ROW_TILES * ROWS, m - piece.row), columns = min(COLUMN_TILES * COLUMNS, n - piece.column);
  const long a_step = A_ALONG_K ? 1 : lda, a_line = A_ALONG_K ? lda : 1;
  const long b_step = B_ALONG_K ? 1 : ldb, b_line = B_ALONG_K ? ldb : 1;
  a += ORIGIN(A, a, piece.row);
  b += ORIGIN(B, b, piece.column);

  // One pass even if k is 0, which sets the sums to zero.
  for (int p = 0; p == 0 || p < piece.depth; p += DEPTH) {
    const int depth = min(DEPTH, piece.depth - p);
    for (int i = 0; i * ROWS < rows; ++i) {
      pack_a((local real*)a_strips[i], a + p * a_step + i * ROWS * a_line, lda, min(ROWS, rows - i * ROWS), depth);
    }
    for (int j = 0; j * COLUMNS < columns; ++j) {
      pack_b(b_strip, b + p * b_step + j * COLUMNS * b_line, ldb, min(COLUMNS, columns - j * COLUMNS), depth);
      for (int i = 0; i * ROWS < rows; ++i) multiply_strips(tiles[j][i], a_strips[i], b_strip, depth, p == 0);
    }
  }

  c += offset_c + piece.batch * stride_c + (long)piece.column * ldc + piece.row;
  for (int j = 0; j < columns; ++j) {
    for (int i = 0; i * ROWS < rows; ++i) {
      const local real* sums = (const local real*)tiles[j / COLUMNS][i] + j % COLUMNS * PLANES * ROWS;
      const int count = min(ROWS, rows - i * ROWS);
      if (piece.slot < 0) {
        store_column(c + (long)j * ldc + i * ROWS, sums, count, epilogue);
      } else {
        global number* target = SLOT(ROW_TILES * ROWS, COLUMN_TILES * COLUMNS) + j * slot_pitch(m, ROW_TILES * ROWS) + i * ROWS;
        for (int row = 0; row < count; ++row) target[row] = sum_at(sums, row);
      }
    }
  }
}
