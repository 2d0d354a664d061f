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
#define MOST_BUNDLES (((A_TILE > B_TILE ? A_TILE : B_TILE) * DEPTH / CHUNK + GROUP_SIZE - 1) / GROUP_SIZE)
INLINE int chunks_in_bundle(Loader panel) { return panel.along_k || STORED_BYTES > 2 ? 1 : 2; }

INLINE bool has_bundle(Loader panel, int tile, int i) {
  const uint bundles = tile * DEPTH / CHUNK / chunks_in_bundle(panel);
  return (i + 1) * GROUP_SIZE <= bundles || (i * GROUP_SIZE < bundles && i * GROUP_SIZE + (uint)get_local_id(0) < bundles);
}

INLINE Loader bundle_at(Loader panel, int i) {
  const uint index = i * GROUP_SIZE + get_local_id(0), depths = DEPTH / chunks_in_bundle(panel);
  if (panel.along_k) return moved(panel, index / (DEPTH / CHUNK), index % (DEPTH / CHUNK) * CHUNK);
  return moved(panel, index / 2 % depths * chunks_in_bundle(panel), (index / (2 * depths) * 2 + index % 2) * CHUNK);
}

// A viewed factor lies along k.
INLINE void fetch_panel(bytes16 chunks[MOST_BUNDLES][2], Loader panel, int tile, const View* view, const Line lines[MOST_BUNDLES], int depth) {
  UNROLL for (int i = 0; i < MOST_BUNDLES; ++i) {
    UNROLL for (int r = 0; r < 2; ++r) {
      if (r >= chunks_in_bundle(panel) || !has_bundle(panel, tile, i)) continue;
      const Fetched chunk = fetch(moved(bundle_at(panel, i), r, 0), view, lines[i], CHUNK, depth);
      chunks[i][r] = (bytes16)(chunk.word[0], chunk.word[1], chunk.word[2], chunk.word[3]);
    }
  }
}

INLINE void put_panel(local stored* target, Loader panel, int tile, bytes16 chunks[MOST_BUNDLES][2]) {
  UNROLL for (int i = 0; i < MOST_BUNDLES; ++i) {
    if (!has_bundle(panel, tile, i)) continue;
    local stored* first = target + into_tile(bundle_at(panel, i)) * PITCH + into_depth(bundle_at(panel, i));
    if (panel.along_k) {
      *(local bytes16*)first = chunks[i][0];
    } else {
      put_transposed(first, PITCH, chunks[i][0], chunks[i][chunks_in_bundle(panel) - 1]);
    }
  }
}

#define BLOCKS_M (WAVE_M / UNIT_RIGHT)
#define BLOCKS_N (WAVE_N / UNIT_LEFT)

kernel WAVE_ATTRIBUTE __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_staged(GEMM_ARGUMENTS) {
  local stored memory[LOCAL_ELEMENTS] __attribute__((aligned(16)));
  const uint id = get_local_id(0), lane = id % WAVE, wave = id / WAVE;
  const WorkTile work = WORK_TILE(get_group_id(0), A_TILE, B_TILE);
  const int wave_row = wave % WAVES_M * WAVE_M, wave_column = wave / WAVES_M * WAVE_N;
  const int rows = call.m - work.row, columns = call.n - work.column;
  Loader a_loader = LOADER_OF_A(work, rows), b_loader = LOADER_OF_B(work, columns);
  const View view = VIEW_OF(work);
  Line lines[MOST_BUNDLES];
  UNROLL for (int i = 0; i < MOST_BUNDLES; ++i) lines[i] = viewed_line(&view, bundle_at(A_VIEWED ? a_loader : b_loader, i));

  SumParts sums[BLOCKS_N][BLOCKS_M];
  UNROLL for (int j = 0; j < BLOCKS_N; ++j) {
    UNROLL for (int i = 0; i < BLOCKS_M; ++i) sums[j][i].whole = 0;
  }
  bytes16 a_chunks[MOST_BUNDLES][2], b_chunks[MOST_BUNDLES][2];
  fetch_panel(a_chunks, a_loader, A_TILE, &view, lines, work.depth);
  fetch_panel(b_chunks, b_loader, B_TILE, &view, lines, work.depth);
  int stage = 0;
#pragma unroll 1
  for (int left = work.depth - DEPTH; left > -DEPTH; left -= DEPTH) {
    local stored* a_panel = memory + stage * STAGE_ELEMENTS;
    local stored* b_panel = a_panel + A_TILE * PITCH;
    stage = STAGES - 1 - stage;
    if (STAGES == 1) barrier(CLK_LOCAL_MEM_FENCE);
    put_panel(a_panel, a_loader, A_TILE, a_chunks);
    put_panel(b_panel, b_loader, B_TILE, b_chunks);
    barrier(CLK_LOCAL_MEM_FENCE);
    a_loader = advanced(a_loader, DEPTH);
    b_loader = advanced(b_loader, DEPTH);
    fetch_panel(a_chunks, a_loader, A_TILE, &view, lines, left);
    fetch_panel(b_chunks, b_loader, B_TILE, &view, lines, left);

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
    FOR_EACH_SUM(SLOT(A_TILE, B_TILE)[column * slot_pitch(call.m, A_TILE) + row] = sums[j][i].part[e])
  } else {
    DECLARE_EPILOGUE(work)
    FOR_EACH_SUM(store_element(at(epilogue, row, column), sums[j][i].part[e]))
  }
}
