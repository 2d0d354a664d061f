// GEMM for GPUs whose local memory is slow or absent, as in phones. A work-item keeps ITEM_M x ITEM_N sums in
// registers and reads its factors straight from global memory, VECTOR elements at a time and VECTOR deep in k. Neighbours
// share them only through the cache. With IMAGES, A and B are read through the texture cache, as one image over the
// scratch memory that they were copied to.

#define A_TILE (GROUP_M * ITEM_M)
#define B_TILE (GROUP_N * ITEM_N)

typedef union {
  JOIN(elements, VECTOR_BYTES) whole;
  stored part[VECTOR];
} Vector;

#if IMAGES
#define IMAGE_ARGUMENT , read_only image1d_buffer_t image
#define READ_VECTOR(values, x, index)                              \
  const float4 texel = read_imagef(image, (int)((index) / 4)); \
  const number values[4] = {texel.s0, texel.s1, texel.s2, texel.s3};
#else
#define IMAGE_ARGUMENT
#define READ_VECTOR(values, x, index)                                     \
  Vector vector;                                                             \
  vector.whole = *(const global JOIN(elements, VECTOR_BYTES)*)(x + (index)); \
  number values[VECTOR];                                                  \
  UNROLL for (int e = 0; e < VECTOR; ++e) values[e] = widen(vector.part[e]);
#endif

// Where a work-item's i-th row or column lies, counted from its first. Its vectors are interleaved with its neighbours'.
#define SPREAD(i, group) ((i) / VECTOR * (group) * VECTOR + (i) % VECTOR)

// A viewed factor lies along k.
#if HAS_VIEW
#define READ_VIEWED(factors, items, lines, step)                                       \
  UNROLL for (int i = 0; i < (items); ++i) {                                           \
    Vector vector;                                                                     \
    vector.whole = load_vector(view, lines[i], step);                                  \
    UNROLL for (int e = 0; e < VECTOR; ++e) factors[e][i] = widen(vector.part[e]);     \
  }
#else
#define READ_VIEWED(factors, items, lines, step)
#endif

// Fills factors[k][item] from depth p on, of which `left` steps lie within k. Beyond the edges of C, the last line or
// vector is read again; those sums are not stored. A line along k ends in zeros.
#define READ_FACTORS(X, x, factors, items, group, mine, width, p, left)                                            \
  number factors[VECTOR][items];                                                                                      \
  READ_VIEWED(factors, X##_VIEWED ? items : 0, x##_lines, step_at(view, work.first_k + (p), true))                 \
  UNROLL for (int i = 0; i < (X##_VIEWED ? 0 : items); i += VECTOR) {                                                  \
    UNROLL for (int line = 0; line < VECTOR; ++line) {                                                                \
      const int along = min(mine + SPREAD(i + line, group), width - 1);                                            \
      const int across = min(mine + SPREAD(i, group), (width - 1) / VECTOR * VECTOR);                                    \
      READ_VECTOR(values, x,                                                                                          \
               first_##x + (X##_ALONG_K ? (long)along * call.ld##x + (p) : (long)((p) + min(line, (left)-1)) * call.ld##x + across)) \
      UNROLL for (int e = 0; e < VECTOR; ++e) {                                                                       \
        factors[X##_ALONG_K ? e : line][i + (X##_ALONG_K ? line : e)] =                                            \
            X##_ALONG_K || line < (left) ? conjugate_if(CONJUGATE_##X, values[e]) : ZERO;                          \
      }                                                                                                            \
    }                                                                                                              \
  }

#define MULTIPLY_VECTORS(p, left)                                                                                  \
  READ_FACTORS(A, a, as, ITEM_M, GROUP_M, my_row, rows, p, left)                                       \
  READ_FACTORS(B, b, bs, ITEM_N, GROUP_N, my_column, columns, p, left)                                 \
  UNROLL for (int e = 0; e < VECTOR; ++e) {                                                                        \
    UNROLL for (int j = 0; j < ITEM_N; ++j) {                                                                   \
      UNROLL for (int i = 0; i < ITEM_M; ++i) sums[j][i] = multiply_add(as[e][i], bs[e][j], sums[j][i]);        \
    }                                                                                                           \
  }

kernel __attribute__((reqd_work_group_size(GROUP_M * GROUP_N, 1, 1))) void gemm_direct(GEMM_ARGUMENTS IMAGE_ARGUMENT) {
  const WorkTile work = WORK_TILE(get_group_id(0), A_TILE, B_TILE);
  const int my_row = get_local_id(0) % GROUP_M * VECTOR, my_column = get_local_id(0) / GROUP_M * VECTOR;
  const int rows = call.m - work.row, columns = call.n - work.column;
  if (my_row >= rows || my_column >= columns) return;
  const long first_a = A_ORIGIN(work), first_b = B_ORIGIN(work);
  const View view = VIEW_OF(work);
  Line a_lines[ITEM_M], b_lines[ITEM_N];
  UNROLL for (int i = 0; i < ITEM_M; ++i) a_lines[i] = TILE_LINE(my_row + SPREAD(i, GROUP_M));
  UNROLL for (int j = 0; j < ITEM_N; ++j) b_lines[j] = TILE_LINE(my_column + SPREAD(j, GROUP_N));

  number sums[ITEM_N][ITEM_M];
  UNROLL for (int j = 0; j < ITEM_N; ++j) {
    UNROLL for (int i = 0; i < ITEM_M; ++i) sums[j][i] = ZERO;
  }
  int p = 0;
#pragma unroll 1
  for (; p + VECTOR <= work.depth; p += VECTOR) {
    MULTIPLY_VECTORS(p, VECTOR)
  }
  if (p < work.depth) {
    MULTIPLY_VECTORS(p, work.depth - p)
  }

  DECLARE_EPILOGUE(work)
  UNROLL for (int j = 0; j < ITEM_N; ++j) {
    UNROLL for (int i = 0; i < ITEM_M; ++i) {
      const int row = my_row + SPREAD(i, GROUP_M), column = my_column + SPREAD(j, GROUP_N);
      if (row < rows && column < columns && work.slot >= 0) {
        SLOT(A_TILE, B_TILE)[column * slot_pitch(call.m, A_TILE) + row] = sums[j][i];
      } else if (row < rows && column < columns) {
        store_element(at(epilogue, row, column), sums[j][i]);
      }
    }
  }
}
