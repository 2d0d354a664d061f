// GEMM for CPUs. A work-group is a single work-item, so there are no barriers. It owns a block of C
// of up to ROW_TILES x COLUMN_TILES register tiles and steps through k in panels DEPTH deep:
//   1. it packs the panel of A, which then stays in the second-level cache;
//   2. for each column of tiles it packs a strip of B, which stays in the first-level cache;
//   3. it multiplies each strip of A with it, holding VECTORS x COLUMNS vectors of sums in registers.
// Packing converts to the type of the sums, pads the edges, undoes A's transpose and
// puts real and imaginary parts in separate planes, so step 3 is the same for every problem.

#define PLANES (1 + COMPLEX)
#define ROWS (VECTORS * WIDTH)

INLINE void put(local real* target, int plane_distance, number value) {
#if COMPLEX
  target[0] = value.x;
  target[plane_distance] = value.y;
#else
  target[0] = value;
#endif
}

// Packs `count` of a strip's ROWS lines as [k][plane][ROWS].
INLINE void pack_a(local wide* UNALIASED strip, const global stored_A* UNALIASED source, long ld, int count, int depth) {
  // So much is done in whole vectors.
  const int rows = COMPLEX ? 0 : count / WIDTH * WIDTH, done = A_ALONG_K ? depth / WIDTH * WIDTH : depth;
#if !COMPLEX && A_ALONG_K
  for (int row = 0; row < rows; row += WIDTH) {
    for (int p = 0; p < done; p += WIDTH) {
      wide lines[WIDTH];
      UNROLL for (int i = 0; i < WIDTH; ++i) lines[i] = load_wide_A(source + (row + i) * ld + p);
      TRANSPOSE(wide, lines, WIDTH)
      UNROLL for (int i = 0; i < WIDTH; ++i) strip[(p + i) * VECTORS + row / WIDTH] = lines[i];
    }
  }
#elif !COMPLEX
  for (int p = 0; p < depth; ++p) {
    UNROLL for (int v = 0; v < VECTORS; ++v) {
      if (v * WIDTH < rows) strip[p * VECTORS + v] = load_wide_A(source + p * ld + v * WIDTH);
    }
  }
#endif
  for (int p = rows == ROWS ? done : 0; p < depth; ++p) {
    const int first = p < done ? rows : 0;
    if (count < ROWS) {
      UNROLL for (int v = 0; v < PLANES * VECTORS; ++v) {
        if (v * WIDTH >= first) strip[p * PLANES * VECTORS + v] = 0;
      }
    }
    for (int i = first; i < count; ++i) {
      const stored_A value = source[A_ALONG_K ? i * ld + p : p * ld + i];
      put((local real*)strip + p * PLANES * ROWS + i, ROWS, conjugate_if(CONJUGATE_A, widen_A(value)));
    }
  }
}

// B's elements are broadcast one by one, so its strip keeps the order that B has. A view's lies along k.
#define B_AT(p, plane, j) (B_ALONG_K || B_VIEWED ? ((plane)*COLUMNS + (j)) * DEPTH + (p) : ((p)*PLANES + (plane)) * COLUMNS + (j))

// Columns beyond the edge repeat the last one, and are not stored.
INLINE void pack_b(local real* UNALIASED strip, const global stored_B* UNALIASED source, long ld, int count, int depth) {
#if B_ALONG_K
  for (int j = 0; j < COLUMNS; ++j) {
    const global stored_B* line = source + min(j, count - 1) * ld;
    for (int p = 0; p < depth; ++p) put(strip + B_AT(p, 0, j), B_AT(0, 1, 0), conjugate_if(CONJUGATE_B, widen_B(line[p])));
  }
#else
#define PACK_B_LINE(column) \
  UNROLL for (int j = 0; j < COLUMNS; ++j) put(strip + B_AT(p, 0, j), COLUMNS, conjugate_if(CONJUGATE_B, widen_B(source[p * ld + (column)])))
  if (count == COLUMNS) {
    for (int p = 0; p < depth; ++p) PACK_B_LINE(j);
  } else {
    for (int p = 0; p < depth; ++p) PACK_B_LINE(min(j, count - 1));
  }
#endif
}

#if HAS_VIEW && !VIEW_PACKS
INLINE real element_at(View view, Line line, int k) {
  union {
    ViewVector whole;
    stored part;
  } value;
  value.whole = load_vector(view, line, step_at(view, k, true));
  return widen(value.part);
}

// WIDTH lines of a view, each k in one vector and `pitch` after the one before. Beyond `last_line`, that one repeats.
INLINE void pack_across(local wide* target, int pitch, View view, int first_line, int last_line, int first_k, int depth) {
  for (int i = 0; i < WIDTH; ++i) {
    const Line line = line_at(view, min(first_line + i, last_line));
    for (int p = 0; p < depth; ++p) ((local real*)(target + p * pitch))[i] = element_at(view, line, first_k + p);
  }
}

// One line, with k contiguous.
INLINE void pack_along(local real* target, View view, Line line, int first_k, int depth) {
  for (int p = 0; p < depth; ++p) target[p] = element_at(view, line, first_k + p);
}
#endif

// A tile of sums is [column][plane][vector].
#define TILE_VECTORS (COLUMNS * PLANES * VECTORS)

INLINE void multiply_strips(local wide* UNALIASED tile, const local wide* UNALIASED a, const local real* UNALIASED b,
                            int depth, bool first) {
  wide sums[TILE_VECTORS];
  UNROLL for (int s = 0; s < TILE_VECTORS; ++s) sums[s] = 0;
#pragma unroll 4
  for (int p = 0; p < depth; ++p, a += PLANES * VECTORS, b += B_AT(1, 0, 0)) {
    UNROLL for (int j = 0; j < COLUMNS; ++j) {
      UNROLL for (int v = 0; v < VECTORS; ++v) {
        const int s = j * PLANES * VECTORS + v;
        sums[s] += a[v] * b[B_AT(0, 0, j)];
#if COMPLEX
        sums[s] -= a[VECTORS + v] * b[B_AT(0, 1, j)];
        sums[s + VECTORS] += a[v] * b[B_AT(0, 1, j)];
        sums[s + VECTORS] += a[VECTORS + v] * b[B_AT(0, 0, j)];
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

INLINE void store_column(Epilogue epilogue, const local real* UNALIASED sums, int count) {
  global stored_C* UNALIASED target = element_of(epilogue);
  if (count == ROWS && !reads_c(epilogue) && is_contiguous(epilogue, ROWS)) {
    UNROLL for (int i = 0; i < ROWS; ++i) target[i] = narrow_C(finished(at(epilogue, i, 0), sum_at(sums, i), ZERO));
  } else {
    for (int i = 0; i < count; ++i) store_element(at(epilogue, i, 0), sum_at(sums, i));
  }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void gemm_blocked(GEMM_ARGUMENTS, const int block_m, const int block_n) {
  local wide a_strips[ROW_TILES][DEPTH * PLANES * VECTORS];
  local real b_strip[DEPTH * PLANES * COLUMNS];
  local wide tiles[COLUMN_TILES][ROW_TILES][TILE_VECTORS];

  const WorkTile work = WORK_TILE(get_group_id(0), block_m, block_n);
  const int rows = min(block_m, call.m - work.row), columns = min(block_n, call.n - work.column);
  const long a_step = A_ALONG_K ? 1 : call.lda, a_line = A_ALONG_K ? call.lda : 1;
  const long b_step = B_ALONG_K ? 1 : call.ldb, b_line = B_ALONG_K ? call.ldb : 1;
  const View view = VIEW_OF(work);
  a += A_ORIGIN(work);
  b += B_ORIGIN(work);

  // One pass even if k is 0, which sets the sums to zero.
  for (int p = 0; p == 0 || p < work.depth; p += DEPTH) {
    const int depth = min(DEPTH, work.depth - p);
    for (int i = 0; i * ROWS < rows; ++i) {
#if A_VIEWED
      for (int v = 0; v < VECTORS; ++v)
        pack_across(a_strips[i] + v, VECTORS, view, work.row + i * ROWS + v * WIDTH, call.m - 1, work.first_k + p, depth);
#else
      pack_a(a_strips[i], a + p * a_step + i * ROWS * a_line, call.lda, min(ROWS, rows - i * ROWS), depth);
#endif
    }
    for (int j = 0; j * COLUMNS < columns; ++j) {
#if B_VIEWED
      for (int column = 0; column < COLUMNS; ++column)
        pack_along(b_strip + B_AT(0, 0, column), view, TILE_LINE(j * COLUMNS + column), work.first_k + p, depth);
#else
      pack_b(b_strip, b + p * b_step + j * COLUMNS * b_line, call.ldb, min(COLUMNS, columns - j * COLUMNS), depth);
#endif
      for (int i = 0; i * ROWS < rows; ++i) multiply_strips(tiles[j][i], a_strips[i], b_strip, depth, p == 0);
    }
  }

  DECLARE_EPILOGUE(work)
  for (int j = 0; j < columns; ++j) {
    for (int i = 0; i * ROWS < rows; ++i) {
      const local real* sums = (const local real*)tiles[j / COLUMNS][i] + j % COLUMNS * PLANES * ROWS;
      const int count = min(ROWS, rows - i * ROWS);
      if (work.slot < 0) {
        store_column(at(epilogue, i * ROWS, j), sums, count);
      } else {
        global number* target = SLOT(block_m, block_n) + j * slot_pitch(call.m, block_m) + i * ROWS;
        for (int row = 0; row < count; ++row) target[row] = sum_at(sums, row);
      }
    }
  }
}
