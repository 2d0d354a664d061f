// How a warp of warpgroup.cl stores its 16 columns of a tile. They leave through its slabs in local memory. Where C has
// 16 bits, is aligned and is not read, TMA takes them from there while the next tile is under way. `rows` and `columns`
// count from the first sum to the edges of the tile or of C.

#define SLAB_BYTES (16 * LINE_BYTES)
#define BIAS_WORDS (TILE_M / 64)

#if HANDOFF
// As take_number(), for one warp, as each hands off its own columns.
INLINE int take_warp_number(volatile global int* counter, uint lane) {
  int number = 0;
  SYNC_WARP();
  if (lane == 0) asm volatile("atom.acq_rel.gpu.global.add.s32 %0, [%1], 1;" : "=r"(number) : "l"((ulong)counter) : "memory");
  SYNC_WARP();
  return uniform_in_warp(number);
}
#endif

// Four lanes' pairs fill a sector of memory, so floats need no slab. `action` sees sums i and i + 1, and how far they
// lie from the lane's first.
#define FIRST_ROW (lane % 4 * 2)
#define FIRST_COLUMN (lane / 4)
#define FOR_EACH_PAIR(action)                                     \
  UNROLL for (int i = 0; i < SUM_COUNT; i += 2) {                 \
    const int down = i / 4 * 8, across = i / 2 % 2 * 8;           \
    if (down < rows - FIRST_ROW && across < columns - FIRST_COLUMN) { \
      action;                                                     \
    }                                                             \
  }

INLINE void store_slice(const float sums[SUM_COUNT], global float* slot, int pitch, int rows, int columns, int lane) {
  global float *near = slot + FIRST_COLUMN * pitch + FIRST_ROW, *far = near + 8 * pitch;
  FOR_EACH_PAIR(*(global float2*)((across == 0 ? near : far) + down) = (float2)(sums[i], sums[i + 1]))
}

// Where C is read, the sums pass through a slab as floats, 32 rows at a time, so that lanes store neighbours.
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

INLINE void store_result(const local float* slab, Epilogue epilogue, int rows, int columns, int lane) {
  if (lane >= rows) return;
#pragma unroll 1
  for (int start = 0; start < min(columns, 16); start += 8) {
    const Epilogue mine = at(epilogue, lane, start);
    stored_C old[8];
    // Running pointers spare each element a 64-bit multiplication.
    const global stored_C* source = element_of(mine);
    UNROLL for (int j = 0; j < 8; ++j, source += mine.ldc) old[j] = reads_c(mine) && start + j < columns ? *source : 0;
    global stored_C* target = element_of(mine);
    UNROLL for (int j = 0; j < 8; ++j, target += mine.ldc) {
      const Epilogue own = at(mine, 0, min(j, columns - start - 1));
      const stored_C value = narrow_C(finished(own, slab[slab_place(lane, start + j)], widen_C(old[j])));
      if (start + j < columns) *target = value;
    }
  }
}

INLINE void store_through_slab(const float sums[SUM_COUNT], local float* slab, Epilogue epilogue, int rows, int columns, uint lane) {
#pragma unroll 1
  for (int row = 0; row < rows; row += 32) {
    SYNC_WARP();
    put_part(slab, sums, row / 32, lane);
    SYNC_WARP();
    store_result(slab, at(epilogue, row, 0), rows - row, columns, lane);
  }
}

#if FLOAT_C
INLINE void store_pairs(const float sums[SUM_COUNT], Epilogue epilogue, int rows, int columns, int lane) {
  epilogue = at(epilogue, FIRST_ROW, FIRST_COLUMN);
  epilogue.beta = 0;
  FOR_EACH_PAIR(const Epilogue own = at(epilogue, down, across);
                *(global float2*)element_of(own) = (float2)(finished(own, sums[i], 0), finished(at(own, 1, 0), sums[i + 1], 0)))
}
#else
// A warp loads its biases before the main loop, which hides their latency. Of those per row, each lane has a pair in
// every 64. Those per column are the lane's own two.
INLINE void load_biases(uint biases[BIAS_WORDS], const global stored* bias, int first_row, int first_column, int m, int n, int lane) {
#if BIAS_PER_ROW
  UNROLL for (int box = 0; box < BIAS_WORDS; ++box) {
    const int row = first_row + 64 * box + 2 * lane;
    biases[box] = upsample(bias[min(row + 1, m - 1)], bias[min(row, m - 1)]);
  }
#elif BIAS_PER_COLUMN
  biases[0] = upsample(bias[min(first_column + lane / 4 + 8, n - 1)], bias[min(first_column + lane / 4, n - 1)]);
#endif
}

// Puts 64 rows into a slab, as TMA wants them.
INLINE void put_box(uint slab, const float sums[SUM_COUNT], int box, float alpha, const uint biases[BIAS_WORDS], uint lane) {
  UNROLL for (int block = 0; block < 4; ++block) {
    uint words[4];
    UNROLL for (int down = 0; down < 2; ++down) {
#if BIAS_PER_ROW
      const float2 bias = widen_pair(from_lane(biases[box], 8 * block + 4 * down + lane % 4));
#endif
      UNROLL for (int across = 0; across < 2; ++across) {
#if BIAS_PER_COLUMN
        const float2 bias = across == 0 ? widen_pair(biases[0]).xx : widen_pair(biases[0]).yy;
#elif !BIAS_PER_ROW
        const float2 bias = 0;
#endif
        const int w = 2 * down + across, i = 32 * box + 8 * block + 2 * w;
        words[w] = narrow_pair((float2)(finished_alone(alpha * sums[i] + bias.x), finished_alone(alpha * sums[i + 1] + bias.y)));
      }
    }
    STORE_BLOCK(slab + lane % 16 * LINE_BYTES + ((2 * block + lane / 16) ^ lane % 8) * 16, words);
  }
}

INLINE const local uchar* in_box(const local uchar* slab, uint row, uint column) {
  return slab + column * LINE_BYTES + (row / 8 ^ column % 8) * 16 + row % 8 * 2;
}

// For a box that TMA would store too much of.
INLINE void store_box_vectors(const local uchar* slab, Epilogue epilogue, int rows, int columns, uint lane) {
  const int row = lane % 8 * 8;
  global stored* target = element_of(at(epilogue, row, lane / 8));
#pragma unroll 2
  for (int column = lane / 8; column < 16; column += 4, target += 4L * epilogue.ldc) {
    if (row < rows && column < columns) *(global uint4*)target = *(const local uint4*)in_box(slab, row, column);
  }
}

// For a C that is not aligned.
INLINE void store_box_elements(const local uchar* slab, Epilogue epilogue, int rows, int columns, uint lane) {
  global stored *low = element_of(at(epilogue, lane, 0)), *high = element_of(at(epilogue, 32 + lane, 0));
#pragma unroll 4
  for (int column = 0; column < 16; ++column, low += epilogue.ldc, high += epilogue.ldc) {
    const stored first = *(const local stored*)in_box(slab, lane, column), second = *(const local stored*)in_box(slab, 32 + lane, column);
    if ((int)lane < rows && column < columns) *low = first;
    if (32 + (int)lane < rows && column < columns) *high = second;
  }
}

typedef struct {
  local uchar* slabs;
  const global uchar* map;  // null if TMA cannot store C
  bool is_aligned, ends_at_edge;
} Boxes;

// Stores 64 rows at a time, through the warp's slabs in turn. Returns the next turn.
INLINE uint store_boxes(const float sums[SUM_COUNT], const uint biases[BIAS_WORDS], Epilogue epilogue, WorkTile work, int column,
                        Boxes boxes, uint turn, int rows, int columns, uint lane) {
  UNROLL for (int box = 0; box < TILE_M / 64; ++box) {
    const int rows_left = rows - 64 * box;
    if (rows_left <= 0) break;
    local uchar* slab = boxes.slabs + turn++ % SLABS * SLAB_BYTES;
#if FOLDED
    uint matrix = work.row + 64 * box;
    const uint row = take_digit(&matrix, epilogue.by_image);
    const bool fits = row + min(rows_left, 64) <= epilogue.ldc;
#else
    const uint matrix = work.batch, row = work.row + 64 * box;
    const bool fits = true;
#endif
    if (lane == 0) AWAIT_STORES(SLABS - 1);
    SYNC_WARP();
    put_box(LOCAL_ADDRESS(slab), sums, box, epilogue.alpha, biases, lane);
    FENCE_FOR_TMA();
    SYNC_WARP();
    if (boxes.map != 0 && fits && (rows_left >= 64 || boxes.ends_at_edge)) {
      if (lane == 0) STORE_BOX(LOCAL_ADDRESS(slab), boxes.map, row, column, matrix);
    } else if (boxes.is_aligned) {
      store_box_vectors(slab, at(epilogue, 64 * box, 0), rows_left, columns, lane);
    } else {
      store_box_elements(slab, at(epilogue, 64 * box, 0), rows_left, columns, lane);
    }
    // Every box makes a group, so that the count above tells which slab is free.
    if (lane == 0) COMMIT_STORES();
  }
  return turn;
}
#endif
