// GEMM for GPUs whose local memory is slow or absent, as in phones. A work-item keeps ITEM_M x ITEM_N sums in
// registers and reads its factors straight from global memory, RUN elements at a time and RUN deep in k. Neighbours
// share them only through the cache. With IMAGES, A and B are read through the texture cache, as one image over the
// scratch memory that they were copied to.

#define A_TILE (GROUP_M * ITEM_M)
#define B_TILE (GROUP_N * ITEM_N)

#if IMAGES
#define IMAGE_ARGUMENT , read_only image1d_buffer_t image
#define READ_RUN(values, x, index)                              \
  const float4 texel = read_imagef(image, (int)((index) / 4)); \
  const number values[4] = {texel.s0, texel.s1, texel.s2, texel.s3};
#else
#define IMAGE_ARGUMENT
typedef union {
  JOIN(elements, RUN_BYTES) whole;
  stored part[RUN];
} Run;
#define READ_RUN(values, x, index)                                     \
  Run run;                                                             \
  run.whole = *(const global JOIN(elements, RUN_BYTES)*)(x + (index)); \
  number values[RUN];                                                  \
  UNROLL for (int e = 0; e < RUN; ++e) values[e] = widen(run.part[e]);
#endif

// Where a work-item's i-th row or column lies, counted from its first. Its runs are interleaved with its neighbours'.
#define SPREAD(i, group) ((i) / RUN * (group) * RUN + (i) % RUN)

// Fills factors[k][item] from depth p on, of which `left` steps lie within k. Beyond the edges of C, the last line or
// run is read again; those sums are not stored. A line along k ends in zeros.
#define READ_FACTORS_0(X, x, factors, items, group, mine, width, p, left)                                          \
  number factors[RUN][items];                                                                                      \
  UNROLL for (int i = 0; i < (items); i += RUN) {                                                                  \
    UNROLL for (int line = 0; line < RUN; ++line) {                                                                \
      const int along = min(mine + SPREAD(i + line, group), width - 1);                                            \
      const int across = min(mine + SPREAD(i, group), (width - 1) / RUN * RUN);                                    \
      READ_RUN(values, x,                                                                                          \
               first_##x + (X##_ALONG_K ? (long)along * ld##x + (p) : (long)((p) + min(line, (left)-1)) * ld##x + across)) \
      UNROLL for (int e = 0; e < RUN; ++e) {                                                                       \
        factors[X##_ALONG_K ? e : line][i + (X##_ALONG_K ? line : e)] =                                            \
            X##_ALONG_K || line < (left) ? conjugate_if(CONJUGATE_##X, values[e]) : ZERO;                          \
      }                                                                                                            \
    }                                                                                                              \
  }

// A gathered factor lies along k.
#define READ_FACTORS_1(X, x, factors, items, group, mine, width, p, left)                        \
  number factors[RUN][items];                                                                    \
  const Spot tap = tap_at(windows, piece.first_k + (p), true);                                   \
  UNROLL for (int i = 0; i < (items); ++i) {                                                     \
    const bool inside = IN_IMAGE(my_windows[i], tap);                                            \
    READ_RUN(values, x, first_##x + (inside ? PIXEL_INDEX(my_windows[i], tap) : 0))              \
    UNROLL for (int e = 0; e < RUN; ++e) factors[e][i] = inside ? values[e] : ZERO;              \
  }
#define FIND_WINDOWS_0(items, group, mine)
#define FIND_WINDOWS_1(items, group, mine) \
  DECLARE_WINDOWS                          \
  Spot my_windows[items];                  \
  UNROLL for (int i = 0; i < (items); ++i) my_windows[i] = TILE_WINDOW(mine + SPREAD(i, group));

#define MULTIPLY_RUNS(p, left)                                                                                  \
  FORM(READ_FACTORS, A)(A, a, as, ITEM_M, GROUP_M, my_row, rows, p, left)                                       \
  FORM(READ_FACTORS, B)(B, b, bs, ITEM_N, GROUP_N, my_column, columns, p, left)                                 \
  UNROLL for (int e = 0; e < RUN; ++e) {                                                                        \
    UNROLL for (int j = 0; j < ITEM_N; ++j) {                                                                   \
      UNROLL for (int i = 0; i < ITEM_M; ++i) sums[j][i] = multiply_add(as[e][i], bs[e][j], sums[j][i]);        \
    }                                                                                                           \
  }

kernel __attribute__((reqd_work_group_size(GROUP_M * GROUP_N, 1, 1))) void gemm_direct(GEMM_ARGUMENTS IMAGE_ARGUMENT) {
  const Piece piece = PIECE(get_group_id(0), A_TILE, B_TILE);
  const int my_row = get_local_id(0) % GROUP_M * RUN, my_column = get_local_id(0) / GROUP_M * RUN;
  const int rows = m - piece.row, columns = n - piece.column;
  if (my_row >= rows || my_column >= columns) return;
  const long first_a = ORIGIN(A, a, piece.row), first_b = ORIGIN(B, b, piece.column);
  FORM(FIND_WINDOWS, A)(ITEM_M, GROUP_M, my_row)
  FORM(FIND_WINDOWS, B)(ITEM_N, GROUP_N, my_column)

  number sums[ITEM_N][ITEM_M];
  UNROLL for (int j = 0; j < ITEM_N; ++j) {
    UNROLL for (int i = 0; i < ITEM_M; ++i) sums[j][i] = ZERO;
  }
  int p = 0;
#pragma unroll 1
  for (; p + RUN <= piece.depth; p += RUN) {
    MULTIPLY_RUNS(p, RUN)
  }
  if (p < piece.depth) {
    MULTIPLY_RUNS(p, piece.depth - p)
  }

  DECLARE_EPILOGUE(piece)
  UNROLL for (int j = 0; j < ITEM_N; ++j) {
    UNROLL for (int i = 0; i < ITEM_M; ++i) {
      const int row = my_row + SPREAD(i, GROUP_M), column = my_column + SPREAD(j, GROUP_N);
      if (row < rows && column < columns && piece.slot >= 0) {
        SLOT(A_TILE, B_TILE)[column * slot_pitch(m, A_TILE) + row] = sums[j][i];
      } else if (row < rows && column < columns) {
        store_element(at(epilogue, row, column), sums[j][i]);
      }
    }
  }
}
