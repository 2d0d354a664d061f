// Transposes a matrix through a tile in local memory, so that both the loads and the stores go down
// columns. The tile's padding spreads a row over the banks. Consecutive groups cover `band` tiles down
// before they move right: that decides how long the streams in A and in B are.

#define PASSES (TILE_M * TILE_N / GROUP_SIZE)
#if GROUP_SIZE > 1
#define EACH_PASS UNROLL for (uint pass = 0; pass < PASSES; ++pass)
#else
#define EACH_PASS for (uint pass = 0; pass < PASSES; ++pass)
#endif

INLINE void read_tile(local stored (*tile)[TILE_M + 1], const global stored* a, long lda, uint rows, uint columns) {
  EACH_PASS {
    const uint at = pass * GROUP_SIZE + get_local_id(0), i = at % TILE_M, j = at / TILE_M;
    if (i < rows && j < columns) tile[j][i] = a[j * lda + i];
  }
}

INLINE void write_tile(local stored (*tile)[TILE_M + 1], number alpha, global stored* b, long ldb, uint rows, uint columns) {
  EACH_PASS {
    const uint at = pass * GROUP_SIZE + get_local_id(0), j = at % TILE_N, i = at / TILE_N;
    if (i < rows && j < columns) b[i * ldb + j] = scaled(tile[j][i], alpha);
  }
}

// A CPU turns a whole tile in squares of vectors. The tile then leaves local memory in whole lines.
#define TURNS_SQUARES (GROUP_SIZE == 1 && STORED_BYTES <= 8 && TILE_M >= 8 && TILE_N >= 8 && !OCLGRIND)
#if TURNS_SQUARES
#if STORED_BYTES == 2
#define BITS ushort
#elif STORED_BYTES == 4
#define BITS uint
#else
#define BITS ulong
#endif
INLINE void turn_tile(const global BITS* a, long lda, local BITS* turned) {
  for (int j = 0; j < TILE_N; j += 8) {
    for (int i = 0; i < TILE_M; i += 8) {
      JOIN(BITS, 8) lines[8];
      UNROLL for (int e = 0; e < 8; ++e) lines[e] = vload8(0, a + (j + e) * lda + i);
      TRANSPOSE(JOIN(BITS, 8), lines, 8)
      UNROLL for (int e = 0; e < 8; ++e) vstore8(lines[e], 0, turned + (i + e) * TILE_N + j);
    }
  }
}
#endif

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void transpose(COPY_ARGUMENTS, const int band) {
  local stored tile[TILE_N][TILE_M + 1];
  const uint tiles_m = ((uint)m + TILE_M - 1) / TILE_M, tiles_n = ((uint)n + TILE_N - 1) / TILE_N;
  const uint group = get_group_id(0), band_start = group / (band * tiles_n) * band;
  const uint height = min((uint)band, tiles_m - band_start), in_band = group - band_start * tiles_n;
  const int row = (band_start + in_band % height) * TILE_M, column = in_band / height * TILE_N;
  const bool whole = m - row >= TILE_M && n - column >= TILE_N;
  a += offset_a + column * lda + row;
  b += offset_b + row * ldb + column;

#if TURNS_SQUARES
  if (whole) {
    const local stored* turned = (local stored*)tile;
    turn_tile((const global BITS*)a, lda, (local BITS*)tile);
    for (int i = 0; i < TILE_M; ++i) {
      for (int j = 0; j < TILE_N; ++j) b[i * ldb + j] = scaled(turned[i * TILE_N + j], alpha);
    }
    return;
  }
#endif
  if (whole) {
    read_tile(tile, a, lda, TILE_M, TILE_N);
  } else {
    read_tile(tile, a, lda, m - row, n - column);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  write_tile(tile, alpha, b, ldb, m - row, n - column);
}
