// GEMM on any matrix instruction of kernels/instructions/. A work-group of WAVES_M x WAVES_N waves owns a tile of C,
// and each wave keeps WAVE_M x WAVE_N of its sums in registers.
//
// Panels DEPTH deep are staged through registers in plain OpenCL C, while the panel before is multiplied. In local
// memory their lines always go along k, as the instructions want; an operand that lies across k is transposed on the
// way. B is the left factor, so that neighbouring lanes hold neighbouring rows of C.

#define GROUP_SIZE (WAVE * WAVES_M * WAVES_N)
#define A_TILE (WAVES_M * WAVE_M)
#define B_TILE (WAVES_N * WAVE_N)
#define RUN (16 / STORED_BYTES)
// The padding moves each line to other banks.
#define PITCH (DEPTH + RUN)
#define STAGE_ELEMENTS ((A_TILE + B_TILE) * PITCH)

// A work-item moves bundles of 16-byte runs. Across k, 16-bit runs come in pairs, which make whole words along k.
#define BUNDLE(X) (X##_ALONG_K || STORED_BYTES > 2 ? 1 : 2)
#define BUNDLES(X) (X##_TILE * DEPTH / RUN / BUNDLE(X))
#define MY_BUNDLES(X) ((BUNDLES(X) + GROUP_SIZE - 1) / GROUP_SIZE)
// Runs `action` on bundle i, which starts `across` into the tile and at depth p.
#define FOR_EACH_BUNDLE(X, action)                                                                            \
  UNROLL for (int i = 0; i < MY_BUNDLES(X); ++i) {                                                            \
    const uint index = i * GROUP_SIZE + id, depths = DEPTH / BUNDLE(X);                                       \
    const int across = X##_ALONG_K ? index / (DEPTH / RUN) : (index / (2 * depths) * 2 + index % 2) * RUN;    \
    const int p = X##_ALONG_K ? index % (DEPTH / RUN) * RUN : index / 2 % depths * BUNDLE(X);                 \
    if (BUNDLES(X) % GROUP_SIZE == 0 || index < BUNDLES(X)) {                                                 \
      action;                                                                                                 \
    }                                                                                                         \
  }

#define FETCH_PANEL_0(X, runs, source, ld, width, depth)                                                        \
  FOR_EACH_BUNDLE(X, UNROLL for (int r = 0; r < BUNDLE(X); ++r) runs[i][r] =                                    \
                         across < (width) && p + r < (depth)                                                    \
                             ? *(const global bytes16*)(source + (X##_ALONG_K ? (long)across * ld + p : (long)(p + r) * ld + across)) \
                             : (bytes16)(0))
// A gathered factor lies along k.
#define FETCH_PANEL_1(X, runs, source, ld, width, left)                                                        \
  FOR_EACH_BUNDLE(X, const Spot tap = tap_at(windows, piece.first_k + piece.depth - (left) + p, p < (left)); \
                  runs[i][0] = IN_IMAGE(my_windows[i], tap) ? *(const global bytes16*)(source + PIXEL_INDEX(my_windows[i], tap)) : (bytes16)(0))
#define FIND_WINDOWS_0(X)
#define FIND_WINDOWS_1(X)           \
  DECLARE_WINDOWS                   \
  Spot my_windows[MY_BUNDLES(X)];   \
  FOR_EACH_BUNDLE(X, my_windows[i] = TILE_WINDOW(across))

INLINE void put_transposed(local stored* first, bytes16 run, bytes16 next) {
#if STORED_BYTES == 2
  const uint4 even = (run & 0xffff) | next << 16, odd = run >> 16 | (next & 0xffff0000);
  const uint words[8] = {even.x, odd.x, even.y, odd.y, even.z, odd.z, even.w, odd.w};
  UNROLL for (int e = 0; e < 8; ++e) *(local uint*)(first + e * PITCH) = words[e];
#elif STORED_BYTES == 4
  const uint words[4] = {run.x, run.y, run.z, run.w};
  UNROLL for (int e = 0; e < 4; ++e) first[e * PITCH] = as_float(words[e]);
#else
  first[0] = as_double(run.lo);
  first[PITCH] = as_double(run.hi);
#endif
}

#define PUT_PANEL(X, panel, runs)                                                                  \
  FOR_EACH_BUNDLE(X, if (X##_ALONG_K) *(local bytes16*)((panel) + across * PITCH + p) = runs[i][0]; \
                  else put_transposed((panel) + across * PITCH + p, runs[i][0], runs[i][BUNDLE(X) - 1]))

#define BLOCKS_M (WAVE_M / UNIT_RIGHT)
#define BLOCKS_N (WAVE_N / UNIT_LEFT)

kernel WAVE_ATTRIBUTE __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_staged(GEMM_ARGUMENTS) {
  local stored memory[LOCAL_ELEMENTS] __attribute__((aligned(16)));
  const uint id = get_local_id(0), lane = id % WAVE, wave = id / WAVE;
  const Piece piece = PIECE(get_group_id(0), A_TILE, B_TILE);
  const int wave_row = wave % WAVES_M * WAVE_M, wave_column = wave / WAVES_M * WAVE_N;
  const int rows = m - piece.row, columns = n - piece.column;
  a += ORIGIN(A, a, piece.row);
  b += ORIGIN(B, b, piece.column);
  FORM(FIND_WINDOWS, A)(A)
  FORM(FIND_WINDOWS, B)(B)

  SumParts sums[BLOCKS_N][BLOCKS_M];
  UNROLL for (int j = 0; j < BLOCKS_N; ++j) {
    UNROLL for (int i = 0; i < BLOCKS_M; ++i) sums[j][i].whole = 0;
  }
  bytes16 a_runs[MY_BUNDLES(A)][BUNDLE(A)], b_runs[MY_BUNDLES(B)][BUNDLE(B)];
  FORM(FETCH_PANEL, A)(A, a_runs, a, lda, rows, piece.depth)
  FORM(FETCH_PANEL, B)(B, b_runs, b, ldb, columns, piece.depth)
  int stage = 0;
#pragma unroll 1
  for (int left = piece.depth - DEPTH; left > -DEPTH; left -= DEPTH) {
    local stored* a_panel = memory + stage * STAGE_ELEMENTS;
    local stored* b_panel = a_panel + A_TILE * PITCH;
    stage = STAGES - 1 - stage;
    if (STAGES == 1) barrier(CLK_LOCAL_MEM_FENCE);
    PUT_PANEL(A, a_panel, a_runs)
    PUT_PANEL(B, b_panel, b_runs)
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!A_GATHERED) a += DEPTH * (A_ALONG_K ? 1L : lda);
    if (!B_GATHERED) b += DEPTH * (B_ALONG_K ? 1L : ldb);
    FORM(FETCH_PANEL, A)(A, a_runs, a, lda, rows, left)
    FORM(FETCH_PANEL, B)(B, b_runs, b, ldb, columns, left)

    UNROLL for (int p = 0; p < DEPTH; p += UNIT_K) {
      RightRun rights[BLOCKS_M][RIGHT_RUNS];
      UNROLL for (int i = 0; i < BLOCKS_M; ++i) {
        READ_FRAGMENT(RIGHT, RightRun, rights[i], a_panel + (wave_row + i * UNIT_RIGHT) * PITCH + p, PITCH)
      }
      UNROLL for (int j = 0; j < BLOCKS_N; ++j) {
        LeftRun lefts[LEFT_RUNS];
        READ_FRAGMENT(LEFT, LeftRun, lefts, b_panel + (wave_column + j * UNIT_LEFT) * PITCH + p, PITCH)
        UNROLL for (int i = 0; i < BLOCKS_M; ++i) {
          MULTIPLY(lefts, rights[i], sums[j][i].whole);
        }
      }
    }
  }

#define FOR_EACH_SUM(action)                                                  \
  UNROLL for (int j = 0; j < BLOCKS_N; ++j) {                                 \
    UNROLL for (int i = 0; i < BLOCKS_M; ++i) {                               \
      UNROLL for (int e = 0; e < SUM_COUNT; ++e) {                            \
        const int row = wave_row + i * UNIT_RIGHT + SUM_RIGHT(lane, e);       \
        const int column = wave_column + j * UNIT_LEFT + SUM_LEFT(lane, e);   \
        if (row < rows && column < columns) action;                           \
      }                                                                       \
    }                                                                         \
  }
  if (piece.slot >= 0) {
    FOR_EACH_SUM(SLOT(A_TILE, B_TILE)[column * slot_pitch(m, A_TILE) + row] = sums[j][i].part[e])
  } else {
    DECLARE_EPILOGUE(piece)
    FOR_EACH_SUM(store_element(at(epilogue, row, column), sums[j][i].part[e]))
  }
}
