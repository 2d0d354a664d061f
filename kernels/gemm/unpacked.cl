// GEMM for CPUs where one side of C is very short, so that packing the other side's operand would cost more than using
// it. A work-group is a single work-item. It reads that `broad` operand where it lies, LINES lines at a time and in
// vectors along them, and packs only the `slim` one, DEPTH of k at a time. SWAPPED makes B the broad operand.

#if SWAPPED
#define BROAD(for_a, for_b) for_b
#else
#define BROAD(for_a, for_b) for_a
#endif
#define SLIM(for_a, for_b) BROAD(for_b, for_a)
#define TILE_M BROAD(TILE, COLUMNS)
#define TILE_N SLIM(TILE, COLUMNS)
typedef BROAD(stored_A, stored_B) BroadElement;
#define widen_broad BROAD(widen_A, widen_B)
#define load_broad BROAD(load_wide_A, load_wide_B)

// Lines beyond the edge repeat the last one, and their sums are not stored.
INLINE void add_along_k(local real (*sums)[TILE], const global BroadElement* broad, long ld, const local real (*slim)[DEPTH],
                        int rows, int depth) {
  for (int i = 0; i < rows; i += LINES) {
    WideParts dots[COLUMNS][LINES];
    UNROLL for (int e = 0; e < COLUMNS * LINES; ++e) dots[e / LINES][e % LINES].whole = 0;
    for (int p = 0; p + WIDTH <= depth; p += WIDTH) {
      UNROLL for (int l = 0; l < LINES; ++l) {
        const wide values = load_broad(broad + min(i + l, rows - 1) * ld + p);
        UNROLL for (int j = 0; j < COLUMNS; ++j) dots[j][l].whole += values * *(const local wide*)(slim[j] + p);
      }
    }
    UNROLL for (int e = 0; e < COLUMNS * LINES; ++e) {
      real sum = 0;
      UNROLL for (int lane = 0; lane < WIDTH; ++lane) sum += dots[e / LINES][e % LINES].part[lane];
      sums[e / LINES][i + e % LINES] += sum;
    }
  }
  for (int p = depth / WIDTH * WIDTH; p < depth; ++p) {
    for (int i = 0; i < rows; ++i) {
      UNROLL for (int j = 0; j < COLUMNS; ++j) sums[j][i] += widen_broad(broad[i * ld + p]) * slim[j][p];
    }
  }
}

INLINE void add_across_k(local real (*sums)[TILE], const global BroadElement* broad, long ld, const local real (*slim)[DEPTH],
                         int rows, int depth) {
  for (int p = 0; p < depth; p += LINES) {
    const int vectored = p + LINES <= depth ? rows / WIDTH * WIDTH : 0;
    for (int i = 0; i < vectored; i += WIDTH) {
      wide values[LINES];
      UNROLL for (int l = 0; l < LINES; ++l) values[l] = load_broad(broad + (p + l) * ld + i);
      UNROLL for (int j = 0; j < COLUMNS; ++j) {
        wide sum = *(local wide*)(sums[j] + i);
        UNROLL for (int l = 0; l < LINES; ++l) sum += values[l] * slim[j][p + l];
        *(local wide*)(sums[j] + i) = sum;
      }
    }
    for (int l = p; l < min(p + LINES, depth); ++l) {
      for (int i = vectored; i < rows; ++i) {
        UNROLL for (int j = 0; j < COLUMNS; ++j) sums[j][i] += widen_broad(broad[l * ld + i]) * slim[j][l];
      }
    }
  }
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void gemm_unpacked(GEMM_ARGUMENTS) {
  local real sums[COLUMNS][TILE] __attribute__((aligned(64))), slim[COLUMNS][DEPTH] __attribute__((aligned(64)));
  const WorkTile work = WORK_TILE(get_group_id(0), TILE_M, TILE_N);
  const int rows = min(TILE, BROAD(call.m - work.row, call.n - work.column));
  const int columns = min(COLUMNS, SLIM(call.m - work.row, call.n - work.column));
  const long broad_ld = BROAD(call.lda, call.ldb), slim_ld = SLIM(call.lda, call.ldb);
  a += A_ORIGIN(work);
  b += B_ORIGIN(work);

  for (int j = 0; j < COLUMNS; ++j) {
    for (int i = 0; i < (rows + LINES - 1) / LINES * LINES; ++i) sums[j][i] = 0;
  }
  for (long p = 0; p < work.depth; p += DEPTH) {
    const int depth = min((long)DEPTH, work.depth - p);
    for (int j = 0; j < COLUMNS; ++j) {
      const long line = min(j, columns - 1);
      for (int q = 0; q < depth; ++q)
        slim[j][q] = SLIM(widen_A, widen_B)(SLIM(a, b)[SLIM(A_ALONG_K, B_ALONG_K) ? line * slim_ld + p + q : (p + q) * slim_ld + line]);
    }
#if BROAD(A_ALONG_K, B_ALONG_K)
    add_along_k(sums, BROAD(a, b) + p, broad_ld, slim, rows, depth);
#else
    add_across_k(sums, BROAD(a, b) + p * broad_ld, broad_ld, slim, rows, depth);
#endif
  }

  DECLARE_EPILOGUE(work)
  for (int j = 0; j < columns; ++j) {
    for (int i = 0; i < rows; ++i) {
      if (work.slot >= 0) {
        SLOT(TILE_M, TILE_N)[SLIM(i, j) * slot_pitch(call.m, TILE_M) + BROAD(i, j)] = sums[j][i];
      } else {
        store_element(at(epilogue, BROAD(i, j), SLIM(i, j)), sums[j][i]);
      }
    }
  }
}
