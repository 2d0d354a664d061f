// GEMM on matrix instructions, for f16, bf16, f64 and c64. A work-group of WARPS_M x WARPS_N warps owns a
// tile of C, and each warp keeps WARP_M x WARP_N of its sums in registers.
//
// Panels DEPTH deep arrive by asynchronous copies, STAGES - 1 ahead, and a panel is multiplied in
// STEPS. Each step first reads the next step's blocks and issues a share of the copies, so neither
// is waited for; the one barrier per panel comes before its last step. As in tiled.cl, the last
// panel, which may be ragged, is taken first.
//
// B is the instruction's left factor, so that a work-item's neighbouring sums are neighbours in a
// column of C. They still pass through local memory, which makes every store 16 bytes wide.

#define GROUP_SIZE (32 * WARPS_M * WARPS_N)
#define A_TILE (WARPS_M * WARP_M)
#define B_TILE (WARPS_N * WARP_N)
#define STEPS (DEPTH / MATRIX_DEPTH)
#define STAGE_BYTES (PANEL_BYTES(A) + PANEL_BYTES(B))
#define SLAB_PITCH (WARP_M + 8)

// Runs `action` on a slab of 16 columns of a warp's sums, `length` rows at a time.
#define FOR_EACH_SLAB_VECTOR(length, action)                                          \
  for (int pass = 0; pass < WARP_M / 2 / (length); ++pass) {                       \
    const uint index = (32 * pass + lane) * (length);                              \
    const int row = index % WARP_M, column = index / WARP_M;                       \
    const local number* sum = slab + column * SLAB_PITCH + row;                    \
    if (row < rows && column < columns) {                                          \
      action;                                                                      \
    }                                                                              \
  }

INLINE void store_partial_slab(const local number* slab, global number* first, int pitch, int rows, int columns, uint lane) {
  UNROLL FOR_EACH_SLAB_VECTOR(16 / NUMBER_BYTES, *(global bytes16*)(first + column * pitch + row) = *(const local bytes16*)sum)
}

#define C_VECTOR (16 / C_BYTES)
#define FINISHED(row, sum, old) finished(at(epilogue, row, 0), sum, old)

INLINE void store_vector(Epilogue epilogue, const local number* sums) {
  global bytes16* target = (global bytes16*)element_of(epilogue);
  const uint4 old = reads_c(epilogue) ? *target : (uint4)(0);
#if C_BYTES == 2
  const float4 low = ((const local float4*)sums)[0], high = ((const local float4*)sums)[1];
#define FINISHED_PAIR(row, pair, bits) \
  narrow_pair((float2)(FINISHED(row, pair.x, widen_pair(bits).x), FINISHED(row + 1, pair.y, widen_pair(bits).y)))
  *target = (uint4)(FINISHED_PAIR(0, low.lo, old.x), FINISHED_PAIR(2, low.hi, old.y), FINISHED_PAIR(4, high.lo, old.z),
                    FINISHED_PAIR(6, high.hi, old.w));
#elif C_BYTES == 4
  const float4 quad = *(const local float4*)sums, kept = as_float4(old);
  *target = as_uint4((float4)(FINISHED(0, quad.x, kept.x), FINISHED(1, quad.y, kept.y), FINISHED(2, quad.z, kept.z), FINISHED(3, quad.w, kept.w)));
#elif COMPLEX
  *target = as_uint4(finished(epilogue, *sums, as_double2(old)));
#else
  const double2 pair = *(const local double2*)sums;
  *target = as_uint4((double2)(FINISHED(0, pair.x, as_double(old.lo)), FINISHED(1, pair.y, as_double(old.hi))));
#endif
}

INLINE void store_slab(const local number* slab, Epilogue epilogue, int rows, int columns, bool aligned, uint lane) {
  if (aligned) {
    UNROLL FOR_EACH_SLAB_VECTOR(C_VECTOR, store_vector(at(epilogue, row, column), sum))
  } else {
#pragma unroll 4
    FOR_EACH_SLAB_VECTOR(1, store_element(at(epilogue, row, column), *sum))
  }
}

#define COPY_PANELS(stage, is_ragged, ahead, depth, share, shares)            \
  COPY_SHARE(A, a, memory + (stage), is_ragged, ahead, depth, share, shares) \
  COPY_SHARE(B, b, memory + (stage) + PANEL_BYTES(A), is_ragged, ahead, depth, share, shares)

#define READ_BLOCKS(step, stage)                                                                                 \
  UNROLL for (int j = 0; j < WARP_N / 16; ++j) {                                                                 \
    READ_BLOCK(B, b_blocks[(step) % 2][j], memory + (stage) + PANEL_BYTES(A), b_first, 16 * j, (step)*MATRIX_DEPTH) \
  }                                                                                                              \
  UNROLL for (int i = 0; i < WARP_M / 16; ++i) {                                                                 \
    READ_BLOCK(A, a_blocks[(step) % 2][i], memory + (stage), a_first, 16 * i, (step)*MATRIX_DEPTH)               \
  }

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_matrix(GEMM_ARGUMENTS HANDOFF_ARGUMENTS) {
  DECLARE_HANDOFF
  local uchar memory[LOCAL_BYTES] __attribute__((aligned(128)));

  const uint id = get_local_id(0), lane = id % 32, warp = id / 32;
  const WorkTile work = WORK_TILE(get_group_id(0), A_TILE, B_TILE);
  const uint warp_row = warp % WARPS_M * WARP_M, warp_column = warp / WARPS_M * WARP_N;
  const int a_width = m - work.row, b_width = n - work.column;
  const uint a_first = FIRST_BLOCK(A, warp_row, false), b_first = FIRST_BLOCK(B, warp_column, true);

  const View view = VIEW_OF(work);
  int next_k = work.first_k;
  OPEN_PANELS(A, a, work.row)
  OPEN_PANELS(B, b, work.column)

  const int full_panels = max(work.depth - 1, 0) / DEPTH;
  const int last_k = full_panels * DEPTH, last_depth = work.depth - last_k;
  COPY_PANELS(0, true, last_k, last_depth, 0, 1)
  ASYNC_COMMIT();
  UNROLL for (int stage = 1; stage < STAGES - 1; ++stage) {
    COPY_PANELS(stage * STAGE_BYTES, false, 0, stage <= full_panels, 0, 1)
    ASYNC_COMMIT();
    a_next += DEPTH * a_step;
    b_next += DEPTH * b_step;
    next_k += DEPTH;
  }

  real sums[WARP_N / 16][WARP_M / 8][4 + 4 * COMPLEX];
  UNROLL for (int j = 0; j < WARP_N / 16; ++j) {
    UNROLL for (int i = 0; i < WARP_M / 8; ++i) {
      UNROLL for (int e = 0; e < 4 + 4 * COMPLEX; ++e) sums[j][i][e] = 0;
    }
  }
  Factors a_blocks[2][WARP_M / 16], b_blocks[2][WARP_N / 16];
  uint ready = 0, vacant = (STAGES - 1) * STAGE_BYTES;
  ASYNC_WAIT(STAGES - 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  READ_BLOCKS(0, ready)

#pragma unroll 1
  for (int left = full_panels; left >= 0; --left) {
    const bool more = left >= STAGES - 1;
    UNROLL for (int step = 0; step < STEPS; ++step) {
      if (step == STEPS - 1) {
        ASYNC_COMMIT();
        ASYNC_WAIT(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        vacant = ready;
        ready = ready == (STAGES - 1) * STAGE_BYTES ? 0 : ready + STAGE_BYTES;
      }
      READ_BLOCKS((step + 1) % STEPS, ready)
      COPY_PANELS(vacant, false, 0, more, step, WAITS_FOR_COPIES ? 1 : STEPS - 1)
      UNROLL for (int j = 0; j < WARP_N / 16; ++j) {
        UNROLL for (int turn = 0; turn < WARP_M / 8; ++turn) {
          const int i = j % 2 ? WARP_M / 8 - 1 - turn : turn;
          MULTIPLY_BLOCKS(sums[j][i], b_blocks[step % 2][j], a_blocks[step % 2][i / 2], i % 2);
        }
      }
    }
    a_next += DEPTH * a_step;
    b_next += DEPTH * b_step;
    next_k += DEPTH;
  }

  // The panels are done with, so each warp takes a slab of that memory for its sums.
  barrier(CLK_LOCAL_MEM_FENCE);
  local number* slab = (local number*)memory + warp * 16 * SLAB_PITCH;
  DECLARE_EPILOGUE(work)
  const int row = work.row + warp_row;
  UNROLL for (int j = 0; j < WARP_N / 16; ++j) {
    UNROLL for (int i = 0; i < WARP_M / 8; ++i) {
      UNROLL for (int h = 0; h < 2; ++h) {
        local number* pair = slab + (lane / 4 + 8 * h) * SLAB_PITCH + 8 * i + lane % 4 * 2;
        *(local SumPair*)pair = (SumPair)(SUM_AT(sums[j][i], 2 * h), SUM_AT(sums[j][i], 2 * h + 1));
      }
    }
    SYNC_WARP();
    const int column = work.column + warp_column + 16 * j;
    if (work.slot >= 0) {
      const int pitch = slot_pitch(m, A_TILE);
      store_partial_slab(slab, SLOT(A_TILE, B_TILE) + (warp_column + 16 * j) * pitch + warp_row, pitch, m - row, n - column, lane);
    } else {
      store_slab(slab, at(epilogue, warp_row, warp_column + 16 * j), m - row, n - column, C_IS_ALIGNED(work.batch, C_VECTOR), lane);
    }
    SYNC_WARP();
  }
  FINISH_SLICE(A_TILE, B_TILE)
}
