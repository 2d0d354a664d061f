// GEMM on any matrix instruction of kernels/instructions/. A work-group of WAVES_M x WAVES_N waves owns a tile of C,
// and each wave keeps WAVE_M x WAVE_N of its sums in registers.
//
// Panels DEPTH deep are staged through registers in plain OpenCL C, while the panel before is multiplied. In local
// memory their lines always go along k, as the instructions want; an operand that lies across k is transposed on the
// way. B is the left factor, so that neighbouring lanes hold neighbouring rows of C.

#define GROUP_SIZE (WAVE * WAVES_M * WAVES_N)
#define A_TILE (WAVES_M * WAVE_M)
#define B_TILE (WAVES_N * WAVE_N)
#define CHUNK (16 / STORED_BYTES)
// The padding moves each line to other banks.
#define PITCH (DEPTH + CHUNK)
#define STAGE_ELEMENTS ((A_TILE + B_TILE) * PITCH)

// A work-item moves bundles of 16-byte chunks. Across k, 16-bit chunks come in pairs, which make whole words along k.
#define BUNDLE(X) (X##_ALONG_K || STORED_BYTES > 2 ? 1 : 2)
#define BUNDLES(X) (X##_TILE * DEPTH / CHUNK / BUNDLE(X))
#define MY_BUNDLES(X) ((BUNDLES(X) + GROUP_SIZE - 1) / GROUP_SIZE)
// Runs `action` on bundle i, which starts `across` into the tile and at depth p.
#define FOR_EACH_BUNDLE(X, action)                                                                            \
  UNROLL for (int i = 0; i < MY_BUNDLES(X); ++i) {                                                            \
    const uint index = i * GROUP_SIZE + id, depths = DEPTH / BUNDLE(X);                                       \
    const int across = X##_ALONG_K ? index / (DEPTH / CHUNK) : (index / (2 * depths) * 2 + index % 2) * CHUNK;    \
    const int p = X##_ALONG_K ? index % (DEPTH / CHUNK) * CHUNK : index / 2 % depths * BUNDLE(X);                 \
    if (BUNDLES(X) % GROUP_SIZE == 0 || index < BUNDLES(X)) {                                                 \
      action;                                                                                                 \
    }                                                                                                         \
  }

// A viewed factor lies along k.
#define FIND_LINES(X, x)           \
  Line x##_lines[MY_BUNDLES(X)]; \
  FOR_EACH_BUNDLE(X, if (X##_VIEWED) x##_lines[i] = TILE_LINE(across))
// `left` is what remains of the work tile's k.
#define FETCH_PANEL(X, x, width, left)                                                                                    \
  FOR_EACH_BUNDLE(X, UNROLL for (int r = 0; r < BUNDLE(X); ++r) x##_chunks[i][r] =                                       \
      X##_VIEWED ? as_uint4(load_vector(view, x##_lines[i], step_at(view, work.first_k + work.depth - (left) + p, p < (left)))) \
      : across < (width) && p + r < (left)                                                                                \
          ? *(const global bytes16*)(x + (X##_ALONG_K ? (long)across * ld##x + p : (long)(p + r) * ld##x + across))       \
          : (bytes16)(0))

#define PUT_PANEL(X, panel, chunks)                                                                  \
  FOR_EACH_BUNDLE(X, if (X##_ALONG_K) *(local bytes16*)((panel) + across * PITCH + p) = chunks[i][0]; \
                  else put_transposed((panel) + across * PITCH + p, PITCH, chunks[i][0], chunks[i][BUNDLE(X) - 1]))

#define BLOCKS_M (WAVE_M / UNIT_RIGHT)
#define BLOCKS_N (WAVE_N / UNIT_LEFT)

kernel WAVE_ATTRIBUTE __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_staged(GEMM_ARGUMENTS) {
  local stored memory[LOCAL_ELEMENTS] __attribute__((aligned(16)));
  const uint id = get_local_id(0), lane = id % WAVE, wave = id / WAVE;
  const WorkTile work = WORK_TILE(get_group_id(0), A_TILE, B_TILE);
  const int wave_row = wave % WAVES_M * WAVE_M, wave_column = wave / WAVES_M * WAVE_N;
  const int rows = m - work.row, columns = n - work.column;
  const View view = VIEW_OF(work);
  a += ORIGIN(A, a, work.row);
  b += ORIGIN(B, b, work.column);
  FIND_LINES(A, a)
  FIND_LINES(B, b)

  SumParts sums[BLOCKS_N][BLOCKS_M];
  UNROLL for (int j = 0; j < BLOCKS_N; ++j) {
    UNROLL for (int i = 0; i < BLOCKS_M; ++i) sums[j][i].whole = 0;
  }
  bytes16 a_chunks[MY_BUNDLES(A)][BUNDLE(A)], b_chunks[MY_BUNDLES(B)][BUNDLE(B)];
  FETCH_PANEL(A, a, rows, work.depth)
  FETCH_PANEL(B, b, columns, work.depth)
  int stage = 0;
#pragma unroll 1
  for (int left = work.depth - DEPTH; left > -DEPTH; left -= DEPTH) {
    local stored* a_panel = memory + stage * STAGE_ELEMENTS;
    local stored* b_panel = a_panel + A_TILE * PITCH;
    stage = STAGES - 1 - stage;
    if (STAGES == 1) barrier(CLK_LOCAL_MEM_FENCE);
    PUT_PANEL(A, a_panel, a_chunks)
    PUT_PANEL(B, b_panel, b_chunks)
    barrier(CLK_LOCAL_MEM_FENCE);
    a += DEPTH * (A_ALONG_K ? 1L : lda);
    b += DEPTH * (B_ALONG_K ? 1L : ldb);
    FETCH_PANEL(A, a, rows, left)
    FETCH_PANEL(B, b, columns, left)

    UNROLL for (int p = 0; p < DEPTH; p += UNIT_K) {
      RightVector rights[BLOCKS_M][RIGHT_VECTORS];
      UNROLL for (int i = 0; i < BLOCKS_M; ++i) {
        READ_FRAGMENT(RIGHT, RightVector, rights[i], a_panel + (wave_row + i * UNIT_RIGHT) * PITCH + p, PITCH)
      }
      UNROLL for (int j = 0; j < BLOCKS_N; ++j) {
        LeftVector lefts[LEFT_VECTORS];
        READ_FRAGMENT(LEFT, LeftVector, lefts, b_panel + (wave_column + j * UNIT_LEFT) * PITCH + p, PITCH)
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
  if (work.slot >= 0) {
    FOR_EACH_SUM(SLOT(A_TILE, B_TILE)[column * slot_pitch(m, A_TILE) + row] = sums[j][i].part[e])
  } else {
    DECLARE_EPILOGUE(work)
    FOR_EACH_SUM(store_element(at(epilogue, row, column), sums[j][i].part[e]))
  }
}
