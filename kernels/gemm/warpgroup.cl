// GEMM on Hopper's warp-group instructions, for f16 and bf16. A work-group stays on its compute unit and takes one work
// tile after another. Its last PRODUCERS work-items are the producer of warpgroup_ring.cl. The others form CONSUMERS
// warp-groups, which each own TILE_M x 64 sums. B is the left factor, as in matrix.cl. The host trims the tile to
// tile_m x tile_n, so that the tiles fill whole waves.
//
// Only the right factor's side can be trimmed for free. So with SWAP, A is the left factor, and a warp-group owns
// 64 x TILE_M sums: that suits a short n which is no multiple of 64.
//
// `tiling` holds the tile and the number of stages. `factors` holds the panels of A and of B that are kept, and whether
// each is streamed, so that the cache may drop it first.
//
// With SPLIT or TF32, the factors are floats that parts.cl has prepared.

// That of C describes one tile.
typedef struct {
  TensorMap a, b, c;
} TensorMaps;

// For the consumers and the producer's working warps.
#define SYNC_AT_START() asm volatile("bar.sync 0, %0;" ::"n"(128 * CONSUMERS + (HAS_VIEW ? PRODUCERS : 32 * TEAMS)) : "memory")

kernel __attribute__((reqd_work_group_size(128 * CONSUMERS + PRODUCERS, 1, 1))) void gemm_warpgroup(
    const TensorMaps given, GEMM_ARGUMENTS HANDOFF_ARGUMENTS, const int4 tiling, const int4 factors, const int work_tiles) {
  TARGET_HOPPER();
  const int tile_m = tiling.x, tile_n = tiling.y, stages = tiling.z;
  const int2 kept = factors.xy, streamed = factors.zw;
  local uchar memory[LOCAL_BYTES] __attribute__((aligned(128)));
  const uint id = get_local_id(0), warp = uniform_in_warp(id / 32);
  // The swizzle repeats after 1024 bytes.
  const uint padding = -LOCAL_ADDRESS(memory) % 1024;
  // From one lane, or the assembler reads a slow register for it in every pass.
  const uint first = uniform_in_warp(LOCAL_ADDRESS(memory) + padding + id % 32);
  const Ring ring = {memory + padding, first, first + RING_BYTES + 4 * CONSUMERS * SLABS * SLAB_BYTES, stages, tile_m, tile_n, kept.x, kept.y};
  DECLARE_PARAMETER_ADDRESS(maps, gemm_warpgroup, 0);

  if (warp < 3 && id % 32 == 0) PREFETCH_MAP(maps + warp * MAP_BYTES);

  // The producer finds its first work tile while the consumers set up the mbarriers.
  Turn turn = {0, 0};
  uint index = get_group_id(0);
  if (warp >= 4 * CONSUMERS) {
#if CONSUMER_REGISTERS
    GIVE_REGISTERS(PRODUCER_REGISTERS);
#endif
    const uint producer = id - 128 * CONSUMERS;
    uint first_pass = HAS_VIEW ? 0 : warp - 4 * CONSUMERS;
    if (first_pass >= TEAMS) return;
    turn.stage = first_pass;
    bool is_first = true;
    do {
      const WorkTile work = WORK_TILE(index, tile_m, tile_n);
      const View view = VIEW_OF(work);
      Panels of_a = panels_of(maps, a + call.offset_a + MATRIX_AT(a, work.batch), streamed.x, A_ALONG_K, work.row, tile_m, call.m);
      Panels of_b = panels_of(maps + MAP_BYTES, b + call.offset_b + MATRIX_AT(b, work.batch), streamed.y, B_ALONG_K, work.column, tile_n, call.n);
      if (A_VIEWED || (kept.x && !is_first)) of_a.width = 0;
      if (B_VIEWED || (kept.y && !is_first)) of_b.width = 0;
      if (is_first) SYNC_AT_START();
      turn = produce(ring, turn, &first_pass, work, of_a, of_b, view, call.k, producer);
      is_first = false;
    } while ((index += get_num_groups(0)) < work_tiles);
#if VIEW_COPIES_ASYNC
    ASYNC_COMMIT();
    ASYNC_WAIT(0);
#endif
    return;
  }

  if (id % 32 == 0) init_mbarriers(ring, warp);
  SYNC_AT_START();
#if CONSUMER_REGISTERS
  TAKE_REGISTERS(CONSUMER_REGISTERS);
#endif
  const uint slabs = RING_BYTES + warp * SLABS * SLAB_BYTES;
  uint slab_turn = 0;
  for (; index < work_tiles; index += get_num_groups(0)) {
    const WorkTile work = WORK_TILE(index, tile_m, tile_n);
    const int rows = min(call.m - work.row, tile_m), columns = min(call.n - work.column, tile_n), in_tile = 16 * warp;
    const int width = uniform_in_warp(SWAP ? columns : rows), lines = (SWAP ? rows : columns) - in_tile;
    uint biases[BIAS_WORDS];
#if BIAS_PER_ROW && !FLOAT_C
    load_biases(biases, bias + call.offset_bias + work.batch * call.stride_bias + work.row, call.m - work.row, in_tile, id % 32);
#elif BIAS_PER_COLUMN && !FLOAT_C
    load_biases(biases, bias + call.offset_bias + work.batch * call.stride_bias + work.column, call.n - work.column, in_tile, id % 32);
#endif
    float sums[SUM_COUNT];
    // A tile at an edge takes as long as the others. One that ran ahead would stop sharing its loads with them.
    turn = consume(sums, ring, turn, SWAP ? min(call.n, tile_n) : min(call.m, tile_m), work.depth, warp, id % 32);

    // What the stores work out from the lane would otherwise be kept in registers throughout.
    const uint lane = opaque(id % 32);
    DECLARE_EPILOGUE(work)
    if (lines + in_tile % 64 <= 0) continue;
    bool is_slice = work.slot >= 0;
#if HANDOFF
    if (is_slice && slices_here > 0) {
      const int slice = SLICE_OF(index), tile = work.slot - slice * call.split_tiles;
      const int warp_quads = 4 * (SWAP ? tile_n : tile_m), quads = ((SWAP ? tile_m : tile_n) + 15) / 16 * warp_quads;
      const Slices slices = {(global float4*)partial + tile * quads + warp * warp_quads + lane, call.split_tiles * quads, slices_here, slice};
      store_registers(sums, slices, lines > 0 ? width : 0);
      if (!is_last_slice(counters + tile * CONSUMERS + warp / 4, slices, warp, lane)) continue;
      add_slices(sums, slices, lines > 0 ? width : 0);
      is_slice = false;
    }
#endif
    // Swapped, the warps of a warp-group store their boxes together.
    if (!SWAP && lines <= 0) continue;
    if (is_slice) {
      const int pitch = slot_pitch(call.m, tile_m);
      store_slice(sums, SLOT(tile_m, tile_n) + in_tile * (SWAP ? 1 : pitch), pitch, width, lines, lane);
#if !FLOAT_C
    } else if (call.beta == 0) {
      // The map's matrix is placed so that it ends where this tile has to.
      const int x = min(tile_m, call.m) - rows, y = min(tile_n, call.n) - columns;
      const Boxes boxes = {ring.memory + slabs, maps + 2 * MAP_BYTES, at(epilogue, -x, -y).c, x, y, C_IS_ALIGNED(work.batch, 8)};
      slab_turn = store_boxes(sums, biases, epilogue, boxes, slab_turn, rows, columns, warp, lane);
#elif !SWAP
    } else if (call.beta == 0 && C_IS_ALIGNED(work.batch, 2)) {
      store_pairs(sums, at(epilogue, 0, in_tile), width, lines, lane);
#endif
    } else {
      store_through_slab(sums, (local float*)(ring.memory + slabs), at_sum(epilogue, 0, in_tile), width, lines, lane);
    }
  }
  AWAIT_STORES(0);
}
