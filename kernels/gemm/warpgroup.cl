// GEMM on Hopper's warp-group instructions, for f16 and bf16. A work-group stays on its core and takes piece after
// piece. Its last warp is the producer, which has the copy engine fill a ring of STAGES panels 64 deep; the engine
// supplies the zeros beyond the edges. The other warps form CONSUMERS warp-groups, which each own TILE_M x 64 sums.
// Each stage has a gate that opens when it is full, and one that opens when all consumers are done with it.
//
// B is the left factor, as in matrix.cl. A finished tile leaves through each warp's slabs in local memory. Where C is
// aligned and is not read, the engine takes it from there while the next tile is under way.

#define GROUP_SIZE (128 * CONSUMERS + 32)
#define TILE_N (64 * CONSUMERS)
#define A_BOXES (TILE_M / 64)
#define STAGE_BYTES ((A_BOXES + CONSUMERS) * BOX_BYTES)
#define SLAB_BYTES (16 * LINE_BYTES)
#define SUM_COUNT (TILE_M / 2)

// A place in the ring. The parity flips with each round.
typedef struct {
  uint stage, parity;
} Turn;

INLINE Turn next_turn(Turn turn) {
  const bool wraps = turn.stage == STAGES - 1;
  const Turn next = {wraps ? 0 : turn.stage + 1, turn.parity ^ wraps};
  return next;
}

#define FULL_GATE(stage) (gates + 8 * (stage))
#define FREE_GATE(stage) (gates + 8 * (STAGES + (stage)))
#define BOX_AT(X, x, start, p) (X##_ALONG_K ? p : start), (X##_ALONG_K ? start : p), (stride_##x == 0 ? 0 : piece.batch)
#define EXPAND(macro, ...) macro(__VA_ARGS__)

INLINE void release_stage(uint gate, uint lane) {
  if (lane == 0) ARRIVE(gate);
}

#if HANDOFF
// As take_number(), for one warp, as each hands off its own columns.
INLINE int take_warp_number(volatile global int* counter, uint lane) {
  int number = 0;
  SYNC_WARP();
  if (lane == 0) {
    DEVICE_FENCE();
    number = atomic_inc(counter);
    DEVICE_FENCE();
  }
  SYNC_WARP();
  return uniform_in_warp(number);
}
#endif

// What the engine cannot take passes through a slab as floats, 32 rows at a time, so that lanes store neighbours.
INLINE uint slab_place(uint row, uint column) { return 32 * column + (row ^ column % 4 * 8); }

INLINE void put_part(local float* slab, const float sums[SUM_COUNT], int part, uint lane) {
  // A compiler that sees a comparison with `part` indexes the sums by it, and so moves them out of the registers.
  const uint chosen = uniform_in_warp(1 << part);
  UNROLL for (int each = 0; each < TILE_M / 32; ++each) {
    if ((chosen >> each & 1) == 0) continue;
    UNROLL for (int i = 0; i < 16; i += 2) {
      *(local float2*)(slab + slab_place(lane % 4 * 2 + i / 4 * 8, lane / 4 + i / 2 % 2 * 8)) =
          (float2)(sums[16 * each + i], sums[16 * each + i + 1]);
    }
  }
}

// `rows` and `columns` count from the slab's first sum to the edges of C.
INLINE void store_partial(const local float* slab, global float* first, int pitch, int rows, int columns, uint lane) {
  UNROLL for (int pass = 0; pass < 4; ++pass) {
    const int row = lane % 8 * 4, column = 4 * pass + lane / 8;
    if (row < rows && column < columns)
      *(global float4*)(first + column * pitch + row) = *(const local float4*)(slab + slab_place(row, column));
  }
}

INLINE void store_result(const local float* slab, Epilogue epilogue, global stored* first, int ldc, int rows, int columns, int lane) {
  if (lane >= rows) return;
#pragma unroll 1
  for (int start = 0; start < min(columns, 16); start += 8) {
    global stored* element = first + (long)start * ldc + lane;
    stored old[8];
    UNROLL for (int j = 0; j < 8; ++j) old[j] = reads_c(epilogue) && start + j < columns ? element[(long)j * ldc] : 0;
    UNROLL for (int j = 0; j < 8; ++j) {
      const stored value = narrow(finished(epilogue, slab[slab_place(lane, start + j)], widen(old[j])));
      if (start + j < columns) element[(long)j * ldc] = value;
    }
  }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_warpgroup(GEMM_ARGUMENTS HANDOFF_ARGUMENTS, const long maps_offset,
                                                                                   const int batch, const int pieces) {
  TARGET_HOPPER();
  local uchar memory[LOCAL_BYTES] __attribute__((aligned(128)));
  const Epilogue epilogue = {alpha, beta};
  const uint id = get_local_id(0), lane = id % 32, warp = uniform_in_warp(id / 32);
  // The swizzle repeats after 1024 bytes.
  const uint padding = -(uint)(size_t)memory % 1024;
  const uint stages = (uint)(size_t)memory + padding, slabs = stages + STAGES * STAGE_BYTES;
  const uint gates = slabs + 4 * CONSUMERS * SLABS * SLAB_BYTES;
  global uchar* maps = (global uchar*)partial + maps_offset + 3 * MAP_BYTES * get_group_id(0);
  const bool engine_stores = !reads_c(epilogue) && (offset_c | ldc | m | (batch > 1 ? stride_c : 0)) % 8 == 0;

  // OpenCL tells the host no addresses, so each group makes its own maps.
  if (warp < 2 + engine_stores) {
#define OF_OPERAND(for_a, for_b, for_c) (warp == 0 ? (for_a) : warp == 1 ? (for_b) : (for_c))
    publish_map(maps + warp * MAP_BYTES, (local uint*)(memory + padding + warp * MAP_BYTES),
                OF_OPERAND(a + offset_a, b + offset_b, c + offset_c), OF_OPERAND(A_ALONG_K ? k : m, B_ALONG_K ? k : n, m),
                OF_OPERAND(A_ALONG_K ? m : k, B_ALONG_K ? n : k, n), batch, OF_OPERAND(lda, ldb, ldc),
                OF_OPERAND(stride_a, stride_b, batch > 1 ? stride_c : 0), OF_OPERAND(64, 64, 16), lane);
  } else if (warp == 3 && lane < STAGES) {
    INIT_GATE(FULL_GATE(lane), 1);
    INIT_GATE(FREE_GATE(lane), 4 * CONSUMERS);
  }
  FENCE_FOR_ENGINE();
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  Turn turn = {0, 0};
#define FOR_EACH_PIECE for (uint index = get_group_id(0); index < pieces; index += get_num_groups(0))
  if (warp == 4 * CONSUMERS) {
    if (lane == 0) {
      ACQUIRE_MAP(maps);
      ACQUIRE_MAP(maps + MAP_BYTES);
      FOR_EACH_PIECE {
        const Piece piece = PIECE(index, TILE_M, TILE_N);
#pragma unroll 1
        for (int p = piece.first_k; p < piece.first_k + piece.depth; p += 64, turn = next_turn(turn)) {
          const uint stage = stages + turn.stage * STAGE_BYTES, full = FULL_GATE(turn.stage);
          await_gate(FREE_GATE(turn.stage), turn.parity ^ 1);
          ARRIVE_WITH_BYTES(full, STAGE_BYTES);
          UNROLL for (int i = 0; i < A_BOXES; ++i) {
            EXPAND(LOAD_BOX, stage + i * BOX_BYTES, maps, BOX_AT(A, a, piece.row + 64 * i, p), full);
          }
          UNROLL for (int j = 0; j < CONSUMERS; ++j) {
            const int column = piece.column + 64 * j;
            EXPAND(LOAD_BOX, stage + (A_BOXES + j) * BOX_BYTES, maps + MAP_BYTES, BOX_AT(B, b, column, p), full);
          }
        }
      }
    }
  } else {
    uint slab_turn = 0;
    if (engine_stores && lane == 0) ACQUIRE_MAP(maps + 2 * MAP_BYTES);
    FOR_EACH_PIECE {
      const Piece piece = PIECE(index, TILE_M, TILE_N);
      float sums[SUM_COUNT];
      UNROLL for (int i = 0; i < SUM_COUNT; ++i) sums[i] = 0;
      uint previous = 0;
#pragma unroll 1
      for (int p = 0; p < piece.depth; p += 64, turn = next_turn(turn)) {
        const uint stage = stages + turn.stage * STAGE_BYTES;
        const ulong left = factor_descriptor(stage + (A_BOXES + warp / 4) * BOX_BYTES, B_ALONG_K);
        const ulong right = factor_descriptor(stage, A_ALONG_K);
        await_gate(FULL_GATE(turn.stage), turn.parity);
        WARPGROUP_BEGIN();
        UNROLL for (int step = 0; step < 4; ++step) {
#define STEP_OF(X) (step * 16 * (X##_ALONG_K ? STORED_BYTES : LINE_BYTES) / 16)
          WARPGROUP_MULTIPLY_ADD(sums, TILE_M, left + STEP_OF(B), B_ALONG_K, right + STEP_OF(A), A_ALONG_K)
        }
        WARPGROUP_COMMIT();
        WARPGROUP_AWAIT_ALL_BUT_ONE();
        if (p > 0) release_stage(FREE_GATE(previous), lane);
        previous = turn.stage;
      }
      WARPGROUP_AWAIT(sums, TILE_M);
      if (piece.depth > 0) release_stage(FREE_GATE(previous), lane);

      const int in_tile = 16 * warp, column = piece.column + in_tile;
      const int rows = m - piece.row, columns = n - column;
      global stored* first = c + offset_c + piece.batch * stride_c + (long)column * ldc + piece.row;
      const uint own_slabs = slabs + warp * SLABS * SLAB_BYTES;
      if (columns <= 0) continue;
      if (piece.slot >= 0 || !engine_stores) {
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
            store_result(slab, epilogue, first + row, ldc, rows - row, columns, lane);
          }
        }
#if HANDOFF
        global int* counter = counters + piece.slot % max(split_tiles, 1) * 4 * CONSUMERS + warp;
        if (piece.slot >= 0 && slices_here > 0 && take_warp_number(counter, lane) == slices_here - 1) {
          *counter = 0;
          ADD_SLOTS(TILE_M, TILE_N, in_tile, 16, lane, 32)
        }
#endif
      } else {
        const Epilogue scaling = {alpha, 0};
        UNROLL for (int box = 0; box < A_BOXES; ++box) {
          const uint slab = own_slabs + slab_turn++ % SLABS * SLAB_BYTES;
          if (lane == 0) AWAIT_STORES(SLABS - 1);
          SYNC_WARP();
          UNROLL for (int block = 0; block < 4; ++block) {
            uint words[4];
            UNROLL for (int w = 0; w < 4; ++w) {
              const int i = 32 * box + 8 * block + 2 * w;
              words[w] = narrow_pair((float2)(finished(scaling, sums[i], 0), finished(scaling, sums[i + 1], 0)));
            }
            STORE_BLOCK(slab + lane % 16 * LINE_BYTES + ((2 * block + lane / 16) ^ lane % 8) * 16, words);
          }
          FENCE_FOR_ENGINE();
          SYNC_WARP();
          if (lane == 0) STORE_BOX(slab, maps + 2 * MAP_BYTES, piece.row + 64 * box, column, piece.batch);
        }
      }
    }
    if (lane == 0) AWAIT_STORES(0);
  }
}
