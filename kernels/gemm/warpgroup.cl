// GEMM on Hopper's warp-group instructions, for f16 and bf16. A work-group stays on its compute unit and takes one work
// tile after another. Its last PRODUCERS work-items are the producer of warpgroup_ring.cl. The others form CONSUMERS
// warp-groups, which each own TILE_M x 64 sums. B is the left factor, as in matrix.cl. The host trims the tile to
// tile_m x tile_n, so that the tiles fill whole waves.
//
// Only the right factor's side can be trimmed for free. So with SWAP, A is the left factor, and a warp-group owns
// 64 x TILE_M sums: that suits a short n which is no multiple of 64.
//
// With SPLIT or TF32, the factors are floats that parts.cl has prepared.

kernel __attribute__((reqd_work_group_size(128 * CONSUMERS + PRODUCERS, 1, 1))) void gemm_warpgroup(
    GEMM_ARGUMENTS HANDOFF_ARGUMENTS, const int batch, const int tile_m, const int tile_n, const int stages,
    const long maps_offset, const int work_tiles) {
  TARGET_HOPPER();
  local uchar memory[LOCAL_BYTES] __attribute__((aligned(128)));
  const uint id = get_local_id(0), lane = id % 32, warp = uniform_in_warp(id / 32);
  // The swizzle repeats after 1024 bytes.
  const uint padding = -LOCAL_ADDRESS(memory) % 1024, first = LOCAL_ADDRESS(memory) + padding;
  const Ring ring = {memory + padding, first, first + RING_BYTES + 4 * CONSUMERS * SLABS * SLAB_BYTES, stages, tile_m, tile_n};
  global uchar* maps = (global uchar*)partial + maps_offset + 3 * MAP_BYTES * get_group_id(0);
#if FOLDED
  // To TMA, the images are the batch.
  const int c_rows = ldc, c_batch = quotient(m, by_image);
  const long c_stride = image_skip + ldc;
  const bool tma_stores = C_BYTES == 2 && beta == 0 && batch == 1 && (offset_c | ldc) % 8 == 0;
#else
  const int c_rows = m, c_batch = batch;
  const long c_stride = batch > 1 ? stride_c : 0;
  const bool tma_stores = C_BYTES == 2 && beta == 0 && (offset_c | ldc | m | c_stride) % 8 == 0;
#endif

  // OpenCL tells the host no addresses, so each group makes its own maps.
#define OF_OPERAND(for_a, for_b, for_c) (warp == 0 ? (for_a) : warp == 1 ? (for_b) : (for_c))
  if (warp < 3 && OF_OPERAND(!A_VIEWED, !B_VIEWED, tma_stores)) {
    publish_map(maps + warp * MAP_BYTES, (local uint*)(ring.memory + warp * MAP_BYTES),
                OF_OPERAND(a + offset_a, b + offset_b, (const global stored*)(c + offset_c)),
                OF_OPERAND(A_ALONG_K ? k : m, B_ALONG_K ? k : n, c_rows), OF_OPERAND(A_ALONG_K ? m : k, B_ALONG_K ? n : k, n),
                OF_OPERAND(batch, batch, c_batch), OF_OPERAND(lda, ldb, ldc), OF_OPERAND(stride_a, stride_b, c_stride),
                OF_OPERAND(A_ALONG_K ? tile_m : 64, B_ALONG_K ? tile_n : 64, 16), lane);
  } else if (id == 3 * 32) {
    init_mbarriers(full_mbarrier(ring, 0), stages, HAS_VIEW ? 1 + PRODUCERS : 1);
  } else if (id == 4 * 32) {
    init_mbarriers(free_mbarrier(ring, 0), stages, 4 * CONSUMERS);
  }
  // The producer's first, whose divisions take about as long as the maps.
  WorkTile work;
  if (warp >= 4 * CONSUMERS) work = WORK_TILE(get_group_id(0), tile_m, tile_n);
  FENCE_FOR_TMA();
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  Turn turn = {0, 0};
  if (warp >= 4 * CONSUMERS) {
#if CONSUMER_REGISTERS
    GIVE_REGISTERS(PRODUCER_REGISTERS);
#endif
    const uint producer = id - 128 * CONSUMERS;
    if (!HAS_VIEW && producer > 0) return;
    if (producer == 0 && !A_VIEWED) ACQUIRE_MAP(maps);
    if (producer == 0 && !B_VIEWED) ACQUIRE_MAP(maps + MAP_BYTES);
    for (uint index = get_group_id(0);; work = WORK_TILE(index, tile_m, tile_n)) {
      const View view = VIEW_OF(work);
      const int2 matrices = {stride_a == 0 ? 0 : work.batch, stride_b == 0 ? 0 : work.batch};
      turn = produce(ring, turn, work, maps, matrices, view, m, n, k, producer);
      index += get_num_groups(0);
      if (index >= work_tiles) break;
    }
#if VIEW_COPIES_ASYNC
    ASYNC_COMMIT();
    ASYNC_WAIT(0);
#endif
    return;
  }

#if CONSUMER_REGISTERS
  TAKE_REGISTERS(CONSUMER_REGISTERS);
#endif
  const uint slabs = RING_BYTES + warp * SLABS * SLAB_BYTES;
  uint slab_turn = 0;
  if (tma_stores && lane == 0) ACQUIRE_MAP(maps + 2 * MAP_BYTES);
  WorkTile coming;
  for (uint index = get_group_id(0), count = 0; index < work_tiles; index += get_num_groups(0), ++count) {
    // Each lane works out one of the next 32, as the matrix units idle meanwhile.
    if (count % 32 == 0) coming = WORK_TILE(min(index + id % 32 * (uint)get_num_groups(0), work_tiles - 1U), tile_m, tile_n);
#define COMING(part) from_lane(coming.part, count % 32)
    const WorkTile work = {COMING(row), COMING(column), COMING(first_k), COMING(depth), COMING(batch), index - whole_tiles};
    const int rows = min(m - work.row, tile_m), columns = min(n - work.column, tile_n), in_tile = 16 * warp;
    const int width = uniform_in_warp(SWAP ? columns : rows), lines = (SWAP ? rows : columns) - in_tile;
    uint biases[BIAS_WORDS];
#if BIAS_PER_ROW && !FLOAT_C
    load_biases(biases, bias + offset_bias + work.batch * stride_bias + work.row, m - work.row, in_tile, id % 32);
#elif BIAS_PER_COLUMN && !FLOAT_C
    load_biases(biases, bias + offset_bias + work.batch * stride_bias + work.column, n - work.column, in_tile, id % 32);
#endif
    float sums[SUM_COUNT];
    UNROLL for (int i = 0; i < SUM_COUNT; ++i) sums[i] = 0;
    turn = consume(sums, ring, turn, width, work.depth, warp, id % 32);

    // What the stores work out from the lane would otherwise be kept in registers throughout.
    const uint lane = opaque(id % 32);
    DECLARE_EPILOGUE(work)
    // Swapped, the warps of a warp-group store their boxes together.
    if (lines + (SWAP ? in_tile % 64 : 0) <= 0) continue;
    if (work.slot >= 0) {
      const int pitch = slot_pitch(m, tile_m);
      store_slice(sums, SLOT(tile_m, tile_n) + in_tile * (SWAP ? 1 : pitch), pitch, width, lines, lane);
#if HANDOFF
      global int* counter = counters + work.slot % split_tiles * 4 * CONSUMERS + warp;
      if (slices_here > 0 && take_warp_number(counter, lane) == slices_here - 1) {
        *counter = 0;
        ADD_SLOTS(tile_m, tile_n, in_tile, 16, lane, 32)
      }
#endif
#if !FLOAT_C
    } else if (beta == 0) {
      const Boxes boxes = {ring.memory + slabs, tma_stores ? maps + 2 * MAP_BYTES : 0, C_IS_ALIGNED(work.batch, 8), m - work.row == rows};
      slab_turn = store_boxes(sums, biases, epilogue, work, boxes, slab_turn, rows, columns, warp, lane);
#elif !SWAP
    } else if (beta == 0 && C_IS_ALIGNED(work.batch, 2)) {
      store_pairs(sums, at(epilogue, 0, in_tile), width, lines, lane);
#endif
    } else {
      store_through_slab(sums, (local float*)(ring.memory + slabs), at_sum(epilogue, 0, in_tile), width, lines, lane);
    }
  }
  if (lane == 0) AWAIT_STORES(0);
}
