// Quantized weights in A times many columns, on Hopper's warp-group instructions. A is the left factor, which may come
// from registers, so decoded weights never pass through memory. Each of CONSUMERS warp-groups has 64 x TILE_N sums.
//
// TMA brings B through a ring of STAGES, each 64 deep. Each warp copies the blocks of its own 16 lines to local memory,
// a span of 256 weights at a time, and decodes one stage's weights while the stage before is multiplied.

#define TILE_M (64 * CONSUMERS)
#define GROUP_ITEMS (128 * CONSUMERS)
#define STAGE_BYTES (TILE_N * LINE_BYTES)
#define SPAN_STAGES (SPAN / 64)
// Weights that share their bytes are read together.
#define READ_AT_ONCE (2 * APART > 64 ? 2 * APART : 64)
#define SUM_PITCH (TILE_M + 4)

// Two words of a Block.
INLINE uint2 fragment_of(CodeVector coded) {
#ifdef PRECISION_F16
  // A byte among the digits of 1024 adds itself to that.
  const uint zero = 0x10001 * (0x6400 + ZERO_CODE), scale = narrow_pair(coded.scale), offset = narrow_pair(-coded.minimum);
  uint words[2];
  UNROLL for (int i = 0; i < 2; ++i) {
    const uint raised = chosen_bytes(coded.codes, 0x64, 0x4140 + 0x202 * i);
    asm volatile("{ .reg .b32 level; sub.rn.f16x2 level, %1, %2; fma.rn.f16x2 %0, level, %3, %4; }"
        : "=r"(words[i]) : "r"(raised), "r"(zero), "r"(scale), "r"(offset));
  }
  return (uint2)(words[0], words[1]);
#else
  const float4 weights = weights_of(coded);
  return (uint2)(narrow_pair(weights.lo), narrow_pair(weights.hi));
#endif
}

// A lane's code vectors of one line, from this place in a span on.
INLINE void read_line(CodeVector coded[READ_AT_ONCE / 16], Bytes span, uint start, uint sharer) {
  UNROLL for (int i = 0; i < READ_AT_ONCE / 16; ++i) {
    const uint place = start + 16 * i;
    coded[i] = code_vector_at(span + place / BLOCK_WEIGHTS * BLOCK_BYTES, (place % BLOCK_WEIGHTS & ~APART) + 2 * sharer, place / APART % 2);
  }
}

INLINE Block block_of(CodeVector upper, CodeVector lower) {
  const uint2 first = fragment_of(upper), second = fragment_of(lower);
  const Block block = {{first.x, second.x, first.y, second.y}};
  return block;
}

// The mbarrier of a stage is followed by the count of the warps that are done with it.
INLINE void fill_stage(uint ring, uint mbarriers, uint stage, const global uchar* map, int k, int column) {
  ARRIVE_WITH_BYTES(mbarriers + 16 * stage, STAGE_BYTES);
  LOAD_BOX(ring + stage * STAGE_BYTES, map, 0, k, column, mbarriers + 16 * stage, cache_policy(false));
}

// Stores a tile from local memory, four rows at a time.
INLINE void store_tile(const local float* tile, Epilogue epilogue, bool is_aligned, int rows, int columns, uint id) {
  enum { AT_ONCE = 8, ACROSS = GROUP_ITEMS / (TILE_M / 4) };
  typedef union {
    JOIN(ELEMENTS_C, C_QUAD_BYTES) whole;
    stored_C part[4];
  } Stored;
  const int row = id % (TILE_M / 4) * 4;
  if (row >= rows) return;
#pragma unroll 1
  for (int column = id / (TILE_M / 4); column < (is_aligned ? 0 : columns); column += ACROSS)
    store_quad(at(epilogue, row, column), *(const local float4*)(tile + column * SUM_PITCH + row), rows - row);
#pragma unroll 1
  for (int start = id / (TILE_M / 4); start < (is_aligned ? columns : 0); start += AT_ONCE * ACROSS) {
    // All loads come before the first store, which they would otherwise wait for.
    Stored quads[AT_ONCE];
    UNROLL for (int j = 0; j < AT_ONCE; ++j) {
      const int column = start + j * ACROSS;
      quads[j].whole = 0;
      if (reads_c(epilogue) && column < columns) quads[j].whole = ((global Stored*)element_of(at(epilogue, row, column)))->whole;
    }
    UNROLL for (int j = 0; j < AT_ONCE; ++j) {
      const int column = start + j * ACROSS;
      if (column >= columns) break;
      const float4 quad = *(const local float4*)(tile + column * SUM_PITCH + row);
      const float sums[4] = PARTS_OF(quad);
      UNROLL for (int e = 0; e < 4; ++e) quads[j].part[e] = narrow_C(finished(at(epilogue, row + e, column), sums[e], widen_C(quads[j].part[e])));
      ((global Stored*)element_of(at(epilogue, row, column)))->whole = quads[j].whole;
    }
  }
}

kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1))) void gemm_warpgroup_decoding(GEMM_ARGUMENTS HANDOFF_ARGUMENTS,
                                                                                             const long maps_offset, const int work_tiles) {
  TARGET_HOPPER();
  DECLARE_HANDOFF
  local uchar memory[LOCAL_BYTES] __attribute__((aligned(128)));
  const uint id = get_local_id(0), lane = id % 32, warp = uniform_in_warp(id / 32), sharer = lane % 4;
  // The swizzle repeats after 1024 bytes. The mbarriers come first, and then the ring and the spans.
  const uint mbarriers = LOCAL_ADDRESS(memory), ring = (mbarriers + 16 * STAGES + 1023) & ~1023;
  local uchar* const aligned = memory + (ring - mbarriers);
  local uchar* const spans = aligned + STAGES * STAGE_BYTES + (16 * warp + lane / 4) * SPAN_PITCH;
  global uchar* map = (global uchar*)partial + maps_offset + MAP_BYTES * get_group_id(0);

  const WorkTile work = WORK_TILE(get_group_id(0), TILE_M, TILE_N);
  const View view = VIEW_OF(work);
  const int steps = (work.depth + SPAN - 1) / SPAN * SPAN_STAGES;
  const global uchar* lines[2];
  UNROLL for (int side = 0; side < 2; ++side) lines[side] = block_at(view, TILE_LINE(16 * warp + 8 * side + lane / 4), work.first_k);
  const long line_bytes = (long)(work.depth / BLOCK_WEIGHTS) * BLOCK_BYTES;
  long copied = 0;
#define SPAN_AT(slot, side) (spans + ((slot)*TILE_M + 8 * (side)) * SPAN_PITCH)
#define COPY_SPANS(slot)                                                                            \
  UNROLL for (int side = 0; side < 2; ++side)                                                       \
    start_copy(SPAN_AT(slot, side), span_copy(lines[side] + copied, clamp(line_bytes - copied, -16L, 2L * SPAN_BYTES), sharer), sharer); \
  ASYNC_COMMIT();                                                                                   \
  copied += SPAN_BYTES
  UNROLL for (int slot = 0; slot < SPANS - 1; ++slot) {
    COPY_SPANS(slot);
  }

  if (warp == 0) {
    publish_map(map, (local uint*)aligned, b + call.offset_b + MATRIX_AT(b, work.batch), call.k, call.n, call.ldb, TILE_N, lane);
  } else if (warp == 1 && lane < STAGES) {
    INIT_MBARRIER(mbarriers + 16 * lane, 1);
    ((local uint*)memory)[4 * lane + 2] = 0;
  }
  FENCE_FOR_TMA();
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (lane == 0) {
    ACQUIRE_MAP(map);
    for (int stage = warp; stage < min(STAGES, steps); stage += 4 * CONSUMERS)
      fill_stage(ring, mbarriers, stage, map, work.first_k + 64 * stage, work.column);
  }

  float sums[TILE_N / 2];
  UNROLL for (int i = 0; i < TILE_N / 2; ++i) sums[i] = 0;
  // The stages of a span follow each other in the ring.
  uint first_stage = 0, parity = 0, slot = 0;
  int step = 0;
  // If the loop might not run, the assembler would wait for each instruction to finish.
#pragma unroll 1
  do {
    ASYNC_WAIT(SPANS - 2);
    SYNC_WARP();
    COPY_SPANS(slot == 0 ? SPANS - 1 : slot - 1);
    const uint stage = STAGES == SPAN_STAGES ? 0 : uniform_in_warp(first_stage);
    const uint right = factor_descriptor(ring + stage * STAGE_BYTES, true);
    UNROLL for (int start = 0; start < SPAN; start += READ_AT_ONCE) {
      CodeVector coded[2][READ_AT_ONCE / 16];
      UNROLL for (int side = 0; side < 2; ++side)
        read_line(coded[side], SPAN_AT(slot, side) + skew_of(lines[side] + copied - SPANS * SPAN_BYTES), start, sharer);
      UNROLL for (int i = 0; i < READ_AT_ONCE / 16; i += 4) {
        const int own = (start + 16 * i) / 64, coming = step + own - 1 + STAGES;
        const uint done = own > 0 ? stage + own - 1 : (stage == 0 ? STAGES : stage) - 1;
        Block blocks[4];
        UNROLL for (int j = 0; j < 4; ++j) blocks[j] = block_of(coded[0][i + j], coded[1][i + j]);
        await_mbarrier(mbarriers + 16 * (stage + own), parity);
        WARPGROUP_BEGIN();
        UNROLL for (int j = 0; j < 4; ++j) WARPGROUP_MULTIPLY_BLOCK(sums, TILE_N, blocks[j], right + own * (STAGE_BYTES / 16) + 2 * j, 1)
        WARPGROUP_COMMIT();
        WARPGROUP_AWAIT_ALL_BUT(1);
        if (is_last_to_leave(mbarriers + 16 * done + 8, 4 * CONSUMERS, lane == 0 && coming >= STAGES && coming < steps))
          fill_stage(ring, mbarriers, done, map, work.first_k + 64 * coming, work.column);
      }
    }
    slot = slot == SPANS - 1 ? 0 : slot + 1;
    first_stage = first_stage == STAGES - SPAN_STAGES ? 0 : first_stage + SPAN_STAGES;
    parity ^= first_stage == 0;
    step += SPAN_STAGES;
  } while (step < steps);
  WARPGROUP_AWAIT(sums, TILE_N);
  ASYNC_WAIT(0);

  barrier(CLK_LOCAL_MEM_FENCE);
  local float* const tile = (local float*)aligned;
  UNROLL for (int i = 0; i < TILE_N / 2; ++i) tile[(i / 4 * 8 + 2 * sharer + i % 2) * SUM_PITCH + 16 * warp + i / 2 % 2 * 8 + lane / 4] = sums[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  DECLARE_EPILOGUE(work)
  const int rows = min(call.m - work.row, TILE_M), columns = min(call.n - work.column, TILE_N);
  if (work.slot < 0) {
    store_tile(tile, epilogue, C_IS_ALIGNED(work.batch, 4), rows, columns, id);
  } else if (id % (TILE_M / 4) * 4 < rows) {
    const int row = id % (TILE_M / 4) * 4;
#pragma unroll 4
    for (int column = id / (TILE_M / 4); column < columns; column += 8)
      *(global float4*)(SLOT(TILE_M, TILE_N) + column * slot_pitch(call.m, TILE_M) + row) = *(const local float4*)(tile + column * SUM_PITCH + row);
  }
  FINISH_SLICE(TILE_M, TILE_N)
}
