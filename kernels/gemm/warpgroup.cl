// GEMM on Hopper's warp-group instructions, for f16 and bf16. A work-group stays on its core and takes piece after
// piece. Its last warp is the producer, which has the copy engine fill a ring of STAGES panels 64 deep; the engine
// supplies the zeros beyond the edges. The other warps form CONSUMERS warp-groups, which each own TILE_M x 64 sums.
// Each stage has a gate that opens when it is full, and one that opens when all consumers are done with it.
// B is the left factor, as in matrix.cl.
//
// The engine cannot gather windows. For those, the producer is a whole warp-group, which copies 16 bytes at a time.
// With SPLIT or TF32, the factors are floats that parts.cl has prepared.

#if GATHERS
#define PRODUCERS 128
#define GATHERED_LINES (A_GATHERED ? TILE_M : TILE_N)
#define ARRIVALS (1 + PRODUCERS)
#else
#define PRODUCERS 32
#define GATHERED_LINES 0
#define ARRIVALS 1
#endif
#define GROUP_SIZE (128 * CONSUMERS + PRODUCERS)
#define TILE_N (64 * CONSUMERS)
#define A_BOXES (TILE_M / 64)
#define STAGE_BYTES ((A_BOXES + CONSUMERS) * BOX_BYTES)

// A place in the ring. The parity flips with each round.
typedef struct {
  uint stage, parity;
} Turn;

INLINE Turn next_turn(Turn turn, uint stages) {
  const bool wraps = turn.stage == STAGES - stages;
  const Turn next = {wraps ? 0 : turn.stage + stages, turn.parity ^ wraps};
  return next;
}

#define FULL_GATE(stage) (gates + 8 * (stage))
#define FREE_GATE(stage) (gates + 8 * (STAGES + (stage)))
#define BOX_AT(X, x, start, p) (X##_ALONG_K ? p : start), (X##_ALONG_K ? start : p), (stride_##x == 0 ? 0 : piece.batch)
#define EXPAND(macro, ...) macro(__VA_ARGS__)

INLINE void release_stage(uint gate, uint lane) {
  if (lane == 0) ARRIVE(gate);
}

// Starts to multiply B's panel in one stage by A's in another.
#define STEP_OF(X) (step * 16 * (X##_ALONG_K ? STORED_BYTES : LINE_BYTES) / 16)
#define MULTIPLY_STAGES(sums, adding, b_stage, a_stage)                                                                     \
  {                                                                                                                         \
    const ulong left = factor_descriptor(stages + (b_stage)*STAGE_BYTES + (A_BOXES + warp / 4) * BOX_BYTES, B_ALONG_K);     \
    const ulong right = factor_descriptor(stages + (a_stage)*STAGE_BYTES, A_ALONG_K);                                       \
    UNROLL for (int step = 0; step < 4; ++step)                                                                             \
      WARPGROUP_MULTIPLY(sums, adding || step > 0, TILE_M, left + STEP_OF(B), B_ALONG_K, right + STEP_OF(A), A_ALONG_K)     \
  }

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_warpgroup(GEMM_ARGUMENTS HANDOFF_ARGUMENTS, const long maps_offset,
                                                                                   const int batch, const int pieces) {
  TARGET_HOPPER();
  local uchar memory[LOCAL_BYTES] __attribute__((aligned(128)));
  const uint id = get_local_id(0), lane = id % 32, warp = uniform_in_warp(id / 32);
  // The swizzle repeats after 1024 bytes.
  const uint padding = -(uint)(size_t)memory % 1024;
  const uint stages = (uint)(size_t)memory + padding, slabs = stages + STAGES * STAGE_BYTES;
  const uint gates = slabs + 4 * CONSUMERS * SLABS * SLAB_BYTES;
  global uchar* maps = (global uchar*)partial + maps_offset + 3 * MAP_BYTES * get_group_id(0);
#if FOLDED
  // To the engine, the images are the batch.
  const int c_rows = ldc, c_batch = quotient(m, by_image);
  const long c_stride = image_skip + ldc;
  const bool engine_stores = C_BYTES == 2 && beta == 0 && batch == 1 && (offset_c | ldc) % 8 == 0;
#else
  const int c_rows = m, c_batch = batch;
  const long c_stride = batch > 1 ? stride_c : 0;
  const bool engine_stores = C_BYTES == 2 && beta == 0 && (offset_c | ldc | m | c_stride) % 8 == 0;
#endif

  // OpenCL tells the host no addresses, so each group makes its own maps.
#define OF_OPERAND(for_a, for_b, for_c) (warp == 0 ? (for_a) : warp == 1 ? (for_b) : (for_c))
  if (warp < 3 && OF_OPERAND(!A_GATHERED, !B_GATHERED, engine_stores)) {
    publish_map(maps + warp * MAP_BYTES, (local uint*)(memory + padding + warp * MAP_BYTES),
                OF_OPERAND(a + offset_a, b + offset_b, (const global stored*)(c + offset_c)),
                OF_OPERAND(A_ALONG_K ? k : m, B_ALONG_K ? k : n, c_rows), OF_OPERAND(A_ALONG_K ? m : k, B_ALONG_K ? n : k, n),
                OF_OPERAND(batch, batch, c_batch), OF_OPERAND(lda, ldb, ldc), OF_OPERAND(stride_a, stride_b, c_stride),
                OF_OPERAND(64, 64, 16), lane);
  } else if (warp == 3 && lane < STAGES) {
    INIT_GATE(FULL_GATE(lane), ARRIVALS);
    INIT_GATE(FREE_GATE(lane), 4 * CONSUMERS);
  }
  FENCE_FOR_ENGINE();
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  Turn turn = {0, 0};
#define FOR_EACH_PIECE for (uint index = get_group_id(0); index < pieces; index += get_num_groups(0))
  if (warp >= 4 * CONSUMERS) {
    const uint producer = id - 128 * CONSUMERS;
    if (GATHERED_LINES == 0 && producer > 0) return;
    if (producer == 0 && !A_GATHERED) ACQUIRE_MAP(maps);
    if (producer == 0 && !B_GATHERED) ACQUIRE_MAP(maps + MAP_BYTES);
    DECLARE_WINDOWS
    FOR_EACH_PIECE {
      const Piece piece = PIECE(index, TILE_M, TILE_N);
#if GATHERS
      // A producer has one chunk of every 16th line.
      const global stored* images = A_GATHERED ? a + ORIGIN(A, a, 0) : b + ORIGIN(B, b, 0);
      const uint line = producer / 8, chunk = producer % 8;
      const uint target = (A_GATHERED ? 0 : A_BOXES * BOX_BYTES) + line * LINE_BYTES + (chunk ^ line % 8) * 16;
      Spot my_windows[GATHERED_LINES / 16];
      UNROLL for (int i = 0; i < GATHERED_LINES / 16; ++i) my_windows[i] = TILE_WINDOW(line + 16 * i);
#endif
#pragma unroll 1
      for (int p = piece.first_k; p < piece.first_k + piece.depth; p += 64, turn = next_turn(turn, 1)) {
        const uint stage = stages + turn.stage * STAGE_BYTES, full = FULL_GATE(turn.stage);
#if GATHERS
        const Spot tap = tap_at(windows, p + 8 * chunk, p + 8 * chunk < k);
#endif
        await_gate(FREE_GATE(turn.stage), turn.parity ^ 1);
        if (producer == 0) {
          ARRIVE_WITH_BYTES(full, STAGE_BYTES - GATHERED_LINES * LINE_BYTES);
          UNROLL for (int i = 0; i < (A_GATHERED ? 0 : A_BOXES); ++i) {
            EXPAND(LOAD_BOX, stage + i * BOX_BYTES, maps, BOX_AT(A, a, piece.row + 64 * i, p), full);
          }
          UNROLL for (int j = 0; j < (B_GATHERED ? 0 : CONSUMERS); ++j) {
            const int column = piece.column + 64 * j;
            EXPAND(LOAD_BOX, stage + (A_BOXES + j) * BOX_BYTES, maps + MAP_BYTES, BOX_AT(B, b, column, p), full);
          }
        }
#if GATHERS
        UNROLL for (int i = 0; i < GATHERED_LINES / 16; ++i) {
          ASYNC_COPY_OR_ZERO(16, stage + target + 16 * i * LINE_BYTES, images + PIXEL_INDEX(my_windows[i], tap),
                             IN_IMAGE(my_windows[i], tap));
        }
        ARRIVE_AFTER_COPIES(full);
#endif
      }
    }
#if GATHERS
    ASYNC_COMMIT();
    ASYNC_WAIT(0);
#endif
  } else {
    uint slab_turn = 0;
    if (engine_stores && lane == 0) ACQUIRE_MAP(maps + 2 * MAP_BYTES);
    FOR_EACH_PIECE {
      const Piece piece = PIECE(index, TILE_M, TILE_N);
      const int in_tile = 16 * warp, column = piece.column + in_tile;
      uint biases[BIAS_WORDS];
#if BIASED && !FLOAT_C
      load_biases(biases, bias + offset_bias + piece.batch * stride_bias, piece.row, column, m, n, lane);
#endif
      float sums[SUM_COUNT];
      UNROLL for (int i = 0; i < SUM_COUNT; ++i) sums[i] = 0;
#if SPLIT
      // The instruction rounds its sums toward zero. So the small products come first, and after every 64 of k the
      // sums move on to ordinary additions.
      float terms[SUM_COUNT];
      UNROLL for (int i = 0; i < SUM_COUNT; ++i) terms[i] = 0;
#pragma unroll 1
      for (int p = 0; p < piece.depth; p += 3 * 64, turn = next_turn(turn, 3)) {
        const uint low = turn.stage, middle = low + 1, high = low + 2;
        UNROLL for (int part = 0; part < 3; ++part) await_gate(FULL_GATE(low + part), turn.parity);
        WARPGROUP_BEGIN();
        MULTIPLY_STAGES(terms, false, low, high)
        MULTIPLY_STAGES(terms, true, high, low)
        WARPGROUP_COMMIT();
        MULTIPLY_STAGES(terms, true, middle, middle)
        MULTIPLY_STAGES(terms, true, middle, high)
        MULTIPLY_STAGES(terms, true, high, middle)
        WARPGROUP_COMMIT();
        WARPGROUP_AWAIT_ALL_BUT(1);
        release_stage(FREE_GATE(low), lane);
        MULTIPLY_STAGES(terms, true, high, high)
        WARPGROUP_COMMIT();
        WARPGROUP_AWAIT_ALL_BUT(1);
        release_stage(FREE_GATE(middle), lane);
        WARPGROUP_AWAIT(terms, TILE_M);
        release_stage(FREE_GATE(high), lane);
        UNROLL for (int i = 0; i < SUM_COUNT; ++i) sums[i] += terms[i];
      }
#else
      uint previous = 0;
#pragma unroll 1
      for (int p = 0; p < piece.depth; p += 64, turn = next_turn(turn, 1)) {
        await_gate(FULL_GATE(turn.stage), turn.parity);
#if GATHERS
        FENCE_FOR_ENGINE();
#endif
        WARPGROUP_BEGIN();
        MULTIPLY_STAGES(sums, true, turn.stage, turn.stage)
        WARPGROUP_COMMIT();
        WARPGROUP_AWAIT_ALL_BUT(1);
        if (p > 0) release_stage(FREE_GATE(previous), lane);
        previous = turn.stage;
      }
      WARPGROUP_AWAIT(sums, TILE_M);
      if (piece.depth > 0) release_stage(FREE_GATE(previous), lane);
#endif

      DECLARE_EPILOGUE(piece)
      const int rows = m - piece.row, columns = n - column;
      const uint own_slabs = slabs + warp * SLABS * SLAB_BYTES;
      if (columns <= 0) continue;
#if FLOAT_C
      if (piece.slot < 0 && beta == 0 && C_IS_ALIGNED(piece.batch, 2)) {
        store_pairs(sums, at(epilogue, 0, in_tile), rows, columns, lane);
        continue;
      }
#else
#if FOLDED
      // A box must not reach into the next image.
      const bool fits_boxes = ldc % 64 == 0 || quotient(piece.row, by_image) == quotient(piece.row + min(rows, TILE_M) - 1, by_image);
#else
      const bool fits_boxes = true;
#endif
      if (piece.slot < 0 && engine_stores && fits_boxes) {
        UNROLL for (int box = 0; box < A_BOXES; ++box) {
          const uint slab = own_slabs + slab_turn++ % SLABS * SLAB_BYTES;
          if (lane == 0) AWAIT_STORES(SLABS - 1);
          SYNC_WARP();
          put_box(slab, sums, box, alpha, biases, lane);
          FENCE_FOR_ENGINE();
          SYNC_WARP();
#if FOLDED
          uint matrix = piece.row + 64 * box;
          const uint row = take_digit(&matrix, by_image);
#else
          const uint matrix = piece.batch, row = piece.row + 64 * box;
#endif
          if (lane == 0) STORE_BOX(slab, maps + 2 * MAP_BYTES, row, column, matrix);
        }
        continue;
      }
#endif
      local float* slab = (local float*)(memory + padding + (own_slabs - stages));
      const int pitch = slot_pitch(m, TILE_M);
      if (lane == 0) AWAIT_STORES(0);
#pragma unroll 1
      for (int row = 0; row < min(rows, TILE_M); row += 32) {
        SYNC_WARP();
        put_part(slab, sums, row / 32, lane);
        SYNC_WARP();
        if (piece.slot >= 0) {
          store_partial(slab, SLOT(TILE_M, TILE_N) + in_tile * pitch + row, pitch, rows - row, columns, lane);
        } else {
          store_result(slab, at(epilogue, row, in_tile), rows - row, columns, lane);
        }
      }
#if HANDOFF
      global int* counter = counters + piece.slot % max(split_tiles, 1) * 4 * CONSUMERS + warp;
      if (piece.slot >= 0 && slices_here > 0 && take_warp_number(counter, lane) == slices_here - 1) {
        *counter = 0;
        ADD_SLOTS(TILE_M, TILE_N, in_tile, 16, lane, 32)
      }
#endif
    }
    if (lane == 0) AWAIT_STORES(0);
  }
}
