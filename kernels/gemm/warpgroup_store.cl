// How a warp of warpgroup.cl stores its 16 lines of a tile, which are columns, or with SWAP rows. They leave through its
// slabs in local memory. Where C has 16 bits, is aligned and is not read, TMA takes them from there while the next tile
// is under way. `width` and `lines`, like `rows` and `columns`, count from the first sum to the edges of the tile or of C.

#define SLAB_BYTES (16 * LINE_BYTES)
#define BIAS_WORDS (TILE_M / 64)

INLINE Epilogue at_sum(Epilogue epilogue, int place, int line) { return SWAP ? at(epilogue, line, place) : at(epilogue, place, line); }

// Neighbouring lanes' floats fill a sector of memory, so they need no slab. `action` sees sums i and i + 1, and how far
// they lie from the lane's first.
#define FIRST_PLACE (lane % 4 * 2)
#define FIRST_LINE (lane / 4)
#define FOR_EACH_PAIR(action)                                       \
  UNROLL for (int i = 0; i < SUM_COUNT; i += 2) {                   \
    const int along = i / 4 * 8, across = i / 2 % 2 * 8;            \
    if (along < width - FIRST_PLACE && across < lines - FIRST_LINE) { \
      action;                                                       \
    }                                                               \
  }

// Where C is read, the sums pass through a slab as floats, 32 of each line at a time, so that lanes store neighbours.
INLINE uint slab_place(uint place, uint line) { return 32 * line + (place ^ line % 4 * 8); }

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

// A lane takes 16 columns of one row.
INLINE void store_result(const local float* slab, Epilogue epilogue, int width, int lines, int lane) {
  const int row = SWAP ? lane % 16 : lane, first = SWAP ? lane / 16 * 16 : 0, columns = SWAP ? width - first : lines;
  if (row >= (SWAP ? lines : width)) return;
#pragma unroll 1
  for (int start = 0; start < min(columns, 16); start += 8) {
    const Epilogue mine = at(epilogue, row, first + start);
    stored_C old[8];
    // Running pointers spare each element a 64-bit multiplication.
    const global stored_C* source = element_of(mine);
    UNROLL for (int j = 0; j < 8; ++j, source += mine.ldc) old[j] = reads_c(mine) && start + j < columns ? *source : 0;
    global stored_C* target = element_of(mine);
    UNROLL for (int j = 0; j < 8; ++j, target += mine.ldc) {
      const Epilogue own = at(mine, 0, min(j, columns - start - 1));
      const float sum = slab[SWAP ? slab_place(first + start + j, row) : slab_place(row, start + j)];
      const stored_C value = narrow_C(finished(own, sum, widen_C(old[j])));
      if (start + j < columns) *target = value;
    }
  }
}

INLINE void store_through_slab(const float sums[SUM_COUNT], local float* slab, Epilogue epilogue, int width, int lines, uint lane) {
#pragma unroll 1
  for (int place = 0; place < width; place += 32) {
    SYNC_WARP();
    put_part(slab, sums, place / 32, lane);
    SYNC_WARP();
    store_result(slab, at_sum(epilogue, place, 0), width - place, lines, lane);
  }
}

#if FLOAT_C
INLINE void store_pairs(const float sums[SUM_COUNT], Epilogue epilogue, int width, int lines, int lane) {
  epilogue = at(epilogue, FIRST_PLACE, FIRST_LINE);
  epilogue.beta = 0;
  FOR_EACH_PAIR(const Epilogue own = at(epilogue, along, across);
                *(global float2*)element_of(own) = (float2)(finished(own, sums[i], 0), finished(at(own, 1, 0), sums[i + 1], 0)))
}
#else
#if SWAP ? BIAS_PER_COLUMN : BIAS_PER_ROW
#define BIAS_PER_PLACE 1
#elif BIASED
#define BIAS_PER_LINE 1
#endif

// A warp loads its biases before the main loop, which hides their latency. `bias` is the first of the tile's `count`.
// Each lane has a pair in every 64 places, or those of its own two lines.
INLINE void load_biases(uint biases[BIAS_WORDS], const global stored* bias, int count, int first_line, int lane) {
#if BIAS_PER_PLACE
  UNROLL for (int box = 0; box < BIAS_WORDS; ++box) {
    const int place = 64 * box + 2 * lane;
    biases[box] = upsample(bias[min(place + 1, count - 1)], bias[min(place, count - 1)]);
  }
#else
  biases[0] = upsample(bias[min(first_line + lane / 4 + 8, count - 1)], bias[min(first_line + lane / 4, count - 1)]);
#endif
}

// Puts 64 sums of each line into slabs, which each hold 64 rows of 16 columns as TMA wants them. With SWAP, the warp
// has 16 rows for the slab of each warp of its warp-group.
INLINE void put_box(uint slab, const float sums[SUM_COUNT], int box, float alpha, const uint biases[BIAS_WORDS], uint warp, uint lane) {
  UNROLL for (int block = 0; block < 4; ++block) {
    uint words[4];
    UNROLL for (int along = 0; along < 2; ++along) {
#if BIAS_PER_PLACE
      const float2 bias = widen_pair(from_lane(biases[box], 8 * block + 4 * along + lane % 4));
#endif
      UNROLL for (int across = 0; across < 2; ++across) {
#if BIAS_PER_LINE
        const float2 bias = across == 0 ? widen_pair(biases[0]).xx : widen_pair(biases[0]).yy;
#elif !BIAS_PER_PLACE
        const float2 bias = 0;
#endif
        const int w = 2 * along + across, i = 32 * box + 8 * block + 2 * w;
        words[w] = narrow_pair((float2)(finished_alone(alpha * sums[i] + bias.x), finished_alone(alpha * sums[i + 1] + bias.y)));
      }
    }
#if SWAP
    const uint column = lane / 16 * 8 + lane % 8, chunk = warp % 4 * 2 + lane / 8 % 2;
    STORE_BLOCK(slab + (block - warp % 4) * SLABS * SLAB_BYTES + column * LINE_BYTES + (chunk ^ lane % 8) * 16, words, ".trans");
#else
    STORE_BLOCK(slab + lane % 16 * LINE_BYTES + ((2 * block + lane / 16) ^ lane % 8) * 16, words, "");
#endif
  }
}

// For those that share slabs.
INLINE void await_writers(uint warp) {
  if (SWAP) {
    SYNC_WARPGROUP(warp / 4);
  } else {
    SYNC_WARP();
  }
}

INLINE const local uchar* in_box(const local uchar* slab, uint row, uint column) {
  return slab + column * LINE_BYTES + (row / 8 ^ column % 8) * 16 + row % 8 * 2;
}

// For a box that runs on from one image of a folded C to the next.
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
  const global uchar* map;
  const global stored* matrix;
  int x, y;  // of the tile in that
  bool is_aligned;
} Boxes;

// Stores one of a warp's boxes of a tile of `rows` x `columns`, through the slab whose turn it is. Returns the next turn.
INLINE uint store_box(int box, const float sums[SUM_COUNT], const uint biases[BIAS_WORDS], Epilogue epilogue, Boxes boxes,
                      uint turn, int rows, int columns, uint warp, uint lane) {
  if (64 * box >= TILE_M || 64 * box >= (SWAP ? columns : rows)) return turn;
  const int down = SWAP ? warp / 4 * 64 : 64 * box, across = SWAP ? 64 * box + warp % 4 * 16 : 16 * warp;
  local uchar* slab = boxes.slabs + turn % SLABS * SLAB_BYTES;
  const int own_rows = min(rows - down, 64), own_columns = min(columns - across, 16);
  const Epilogue own = at(epilogue, down, across);
  AWAIT_STORES(SLABS - 1);
  await_writers(warp);
  put_box(LOCAL_ADDRESS(slab), sums, box, epilogue.alpha, biases, warp, lane);
  FENCE_FOR_TMA();
  await_writers(warp);
  if (!boxes.is_aligned) {
    store_box_elements(slab, own, own_rows, own_columns, lane);
  } else if (!is_contiguous(own, own_rows)) {
    store_box_vectors(slab, own, own_rows, own_columns, lane);
  } else if (own_columns > 0 && is_elected()) {
    STORE_BOX(LOCAL_ADDRESS(slab), boxes.map, boxes.matrix + (element_of(own) - own.c), boxes.x + down, boxes.y + across);
  }
  // Every box makes a group, so that the count above tells which slab is free.
  COMMIT_STORES();
  return turn + 1;
}

// With an activation, NVIDIA's compiler finds a loop over them too long to unroll, and moves the sums to memory.
INLINE uint store_boxes(const float sums[SUM_COUNT], const uint biases[BIAS_WORDS], Epilogue epilogue, Boxes boxes,
                        uint turn, int rows, int columns, uint warp, uint lane) {
  turn = store_box(0, sums, biases, epilogue, boxes, turn, rows, columns, warp, lane);
  turn = store_box(1, sums, biases, epilogue, boxes, turn, rows, columns, warp, lane);
  turn = store_box(2, sums, biases, epilogue, boxes, turn, rows, columns, warp, lane);
  return store_box(3, sums, biases, epilogue, boxes, turn, rows, columns, warp, lane);
}
#endif
