// GEMM on NVIDIA's matrix instructions. A work-group of WARPS_M x WARPS_N warps owns a tile of C, and each warp keeps
// WARP_M x WARP_N of its sums in registers. All types but the 16-bit ones are multiplied and summed in f64.
//
// Panels DEPTH deep arrive by asynchronous copies, STAGES - 1 ahead, and a panel is multiplied in
// STEPS. Each step first reads the next step's blocks and issues a share of the copies, so neither
// is waited for; the one barrier per panel comes before its last step. As in tiled.cl, the last
// panel, which may be ragged, is taken first.
//
// The warps along n take blocks of 16 columns in turn. So a narrow tile leaves each of them fewer blocks, and the host
// trims the tiles to tile_n columns, which divide n evenly.
//
// B is the instruction's left factor, so that a work-item's neighbouring sums are neighbours in a
// column of C. They still pass through local memory, which makes every store 16 bytes wide.

#define STEPS (DEPTH / MATRIX_DEPTH)
#define A_PANEL_BYTES (A_TILE * DEPTH * STORED_BYTES)
#define STAGE_BYTES ((A_TILE + B_TILE) * DEPTH * STORED_BYTES)
#define SLAB_PITCH (WARP_M + 8)
// From one of a warp's blocks of columns to its next.
#define BLOCK_STEP (16 * WARPS_N)

typedef Sum Sums[WARP_N / 16][WARP_M / 8][4 + 4 * COMPLEX];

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
#else
  typedef union {
    bytes16 whole;
    number part[C_VECTOR];
  } Vector;
  const Vector kept = {old};
  Vector vector = {*(const local bytes16*)sums};
  UNROLL for (int e = 0; e < C_VECTOR; ++e) vector.part[e] = FINISHED(e, vector.part[e], kept.part[e]);
  *target = vector.whole;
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

// The blocks that a warp multiplies in one step.
typedef struct {
  Factors a[WARP_M / 16], b[WARP_N / 16];
} Blocks;

INLINE void read_blocks(Blocks* blocks, local uchar* memory, uint stage, Share a_share, Share b_share, uint2 firsts, int step, int width) {
  UNROLL for (int j = 0; j < WARP_N / 16; ++j) {
    if (j * BLOCK_STEP < width)
      blocks->b[j] = read_block(memory, stage + A_PANEL_BYTES, b_share, firsts.y, j * BLOCK_STEP, step * MATRIX_DEPTH, CONJUGATE_B);
  }
  UNROLL for (int i = 0; i < WARP_M / 16; ++i)
    blocks->a[i] = read_block(memory, stage, a_share, firsts.x, 16 * i, step * MATRIX_DEPTH, CONJUGATE_A);
}

// Loads that are waited for go together, so that the wait comes once.
#define COPY_PARTS (STORED_BYTES * A_LOAD == 2 || STORED_BYTES * B_LOAD == 2 ? 1 : STEPS - 1)

// For the first `width` columns of the tile, which is a constant. The first panels are under way.
INLINE void multiply_panels(Sums sums, local uchar* memory, Share a_share, Share b_share, const View* view, const Line lines[MOST_LOADS],
                            uint2 firsts, int full_panels, int width) {
  Blocks blocks[2];
  uint ready = 0, vacant = (STAGES - 1) * STAGE_BYTES;
  ASYNC_WAIT(STAGES - 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  read_blocks(&blocks[0], memory, ready, a_share, b_share, firsts, 0, width);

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
      read_blocks(&blocks[(step + 1) % 2], memory, ready, a_share, b_share, firsts, (step + 1) % STEPS, width);
      copy_panel((local stored*)(memory + vacant), a_share, view, lines, more, step, COPY_PARTS);
      copy_panel((local stored*)(memory + vacant + A_PANEL_BYTES), b_share, view, lines, more, step, COPY_PARTS);
      UNROLL for (int j = 0; j < WARP_N / 16; ++j) {
        if (j * BLOCK_STEP >= width) continue;
        UNROLL for (int turn = 0; turn < WARP_M / 8; ++turn) {
          const int i = j % 2 ? WARP_M / 8 - 1 - turn : turn;
          MULTIPLY_BLOCKS(sums[j][i], blocks[step % 2].b[j], blocks[step % 2].a[i / 2], i % 2);
        }
      }
    }
#if HAS_VIEW && !VIEW_COPIES_ASYNC
    // Where a pass begins by decoding weights, the assembler may leave out its wait for the sums of the one before.
    await_products();
#endif
    advance(&a_share);
    advance(&b_share);
  }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_matrix(GEMM_ARGUMENTS HANDOFF_ARGUMENTS, const int tile_n) {
  DECLARE_HANDOFF
  local uchar memory[LOCAL_BYTES] __attribute__((aligned(128)));

  const uint id = get_local_id(0), lane = id % 32, warp = id / 32;
  const WorkTile work = WORK_TILE(get_group_id(0), A_TILE, tile_n);
  const int warp_row = warp % WARPS_M * WARP_M, warp_column = warp / WARPS_M * 16;
  const int a_width = call.m - work.row, b_width = min(call.n - work.column, tile_n);

  const Loader a_loader = LOADER_OF_A(work, a_width), b_loader = LOADER_OF_B(work, b_width);
  Share a_share = share_of(a_loader, A_TILE, A_LOAD, A_LANES, A_PITCH), b_share = share_of(b_loader, B_TILE, B_LOAD, B_LANES, B_PITCH);
  const View view = VIEW_OF(work);
  Line lines[MOST_LOADS];
  find_lines(lines, &view, A_VIEWED ? a_share : b_share);
  const uint2 firsts = {first_block(a_share, warp_row, false), first_block(b_share, warp_column, true)};

  const int full_panels = max(work.depth - 1, 0) / DEPTH;
  const int last_k = full_panels * DEPTH, last_depth = work.depth - last_k;
  copy_ragged_panel((local stored*)memory, ahead(a_share, last_k), &view, lines, last_depth);
  copy_ragged_panel((local stored*)(memory + A_PANEL_BYTES), ahead(b_share, last_k), &view, lines, last_depth);
  ASYNC_COMMIT();
  UNROLL for (int stage = 1; stage < STAGES - 1; ++stage) {
    copy_panel((local stored*)(memory + stage * STAGE_BYTES), a_share, &view, lines, stage <= full_panels, 0, 1);
    copy_panel((local stored*)(memory + stage * STAGE_BYTES + A_PANEL_BYTES), b_share, &view, lines, stage <= full_panels, 0, 1);
    ASYNC_COMMIT();
    advance(&a_share);
    advance(&b_share);
  }

  Sums sums;
  UNROLL for (int j = 0; j < WARP_N / 16; ++j) {
    UNROLL for (int i = 0; i < WARP_M / 8; ++i) {
      UNROLL for (int e = 0; e < 4 + 4 * COMPLEX; ++e) sums[j][i][e] = 0;
    }
  }
  // Each width has a main loop of its own, as an instruction that is skipped in one still takes its time.
#define MULTIPLY_PANELS(width) multiply_panels(sums, memory, a_share, b_share, &view, lines, firsts, full_panels, width)
  if (TRIMS && B_TILE > BLOCK_STEP && b_width <= BLOCK_STEP) {
    MULTIPLY_PANELS(BLOCK_STEP);
  } else if (TRIMS && B_TILE > 2 * BLOCK_STEP && b_width <= 2 * BLOCK_STEP) {
    MULTIPLY_PANELS(2 * BLOCK_STEP);
  } else if (TRIMS && B_TILE > 3 * BLOCK_STEP && b_width <= 3 * BLOCK_STEP) {
    MULTIPLY_PANELS(3 * BLOCK_STEP);
  } else {
    MULTIPLY_PANELS(B_TILE);
  }
  await_products();

  // The panels are done with, so each warp takes a slab of that memory for its sums.
  barrier(CLK_LOCAL_MEM_FENCE);
  local number* slab = (local number*)memory + warp * 16 * SLAB_PITCH;
  DECLARE_EPILOGUE(work)
  const int rows = a_width - warp_row;
  UNROLL for (int j = 0; j < WARP_N / 16; ++j) {
    UNROLL for (int i = 0; i < WARP_M / 8; ++i) {
      UNROLL for (int h = 0; h < 2; ++h) {
        local number* pair = slab + (lane / 4 + 8 * h) * SLAB_PITCH + 8 * i + lane % 4 * 2;
        *(local SumPair*)pair = pair_at(sums[j][i], 2 * h);
      }
    }
    SYNC_WARP();
    const int column = warp_column + j * BLOCK_STEP;
    if (work.slot >= 0) {
      const int pitch = slot_pitch(call.m, A_TILE);
      store_partial_slab(slab, SLOT(A_TILE, tile_n) + column * pitch + warp_row, pitch, rows, b_width - column, lane);
    } else {
      store_slab(slab, at(epilogue, warp_row, column), rows, b_width - column, C_IS_ALIGNED(work.batch, C_VECTOR), lane);
    }
    SYNC_WARP();
  }
  FINISH_SLICE(A_TILE, tile_n)
}
