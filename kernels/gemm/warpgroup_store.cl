// How a warp of warpgroup.cl stores its 16 columns of a tile. They leave through its slabs in local memory. Where C has
// 16 bits, is aligned and is not read, TMA takes them from there while the next tile is under way.

#define SLAB_BYTES (16 * LINE_BYTES)
#define BIAS_WORDS (TILE_M / 64)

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

// What TMA cannot take passes through a slab as floats, 32 rows at a time, so that lanes store neighbours.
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

// For a slice's sums, which go to `slot`, and for any C.
INLINE void store_through_slab(const float sums[SUM_COUNT], local float* slab, Epilogue epilogue, int first_column,
                               bool is_slice, global float* slot, int pitch, int rows, int columns, uint lane) {
  if (lane == 0) AWAIT_STORES(0);
#pragma unroll 1
  for (int row = 0; row < min(rows, TILE_M); row += 32) {
    SYNC_WARP();
    put_part(slab, sums, row / 32, lane);
    SYNC_WARP();
    if (is_slice) {
      store_partial(slab, slot + first_column * pitch + row, pitch, rows - row, columns, lane);
    } else {
      store_result(slab, at(epilogue, row, first_column), rows - row, columns, lane);
    }
  }
}

#if FLOAT_C
// Four lanes' pairs fill a sector of memory, so floats need no slab.
INLINE void store_pairs(const float sums[SUM_COUNT], Epilogue epilogue, int rows, int columns, int lane) {
  epilogue.beta = 0;
  UNROLL for (int i = 0; i < SUM_COUNT; i += 2) {
    const int row = i / 4 * 8 + lane % 4 * 2, column = i / 2 % 2 * 8 + lane / 4;
    if (row < rows && column < columns) {
      const Epilogue own = at(epilogue, row, column);
      *(global float2*)element_of(own) = (float2)(finished(own, sums[i], 0), finished(at(own, 1, 0), sums[i + 1], 0));
    }
  }
}
#else
// A warp loads its biases before the main loop, which hides their latency. Of those per row, each lane has a pair in
// every 64. Those per column are the lane's own two.
INLINE void load_biases(uint biases[BIAS_WORDS], const global stored* bias, int first_row, int first_column, int m, int n, int lane) {
#if BIAS_PER_ROW
  UNROLL for (int box = 0; box < BIAS_WORDS; ++box) {
    const int row = first_row + 64 * box + 2 * lane;
    biases[box] = row + 1 < m ? upsample(bias[row + 1], bias[row]) : 0;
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
        words[w] = narrow_pair((float2)(activated(alpha * sums[i] + bias.x), activated(alpha * sums[i + 1] + bias.y)));
      }
    }
    STORE_BLOCK(slab + lane % 16 * LINE_BYTES + ((2 * block + lane / 16) ^ lane % 8) * 16, words);
  }
}

// A box must not reach into the next image.
INLINE bool fits_boxes(Epilogue epilogue, int rows) {
#if FOLDED
  return epilogue.ldc % 64 == 0 ||
         quotient(epilogue.row, epilogue.by_image) == quotient(epilogue.row + min(rows, TILE_M) - 1, epilogue.by_image);
#else
  return true;
#endif
}

// Hands the sums to TMA, through the warp's slabs in turn. Returns the next turn.
INLINE uint store_boxes(const float sums[SUM_COUNT], const uint biases[BIAS_WORDS], Epilogue epilogue, WorkTile work, int column,
                        const global uchar* map, uint slabs, uint turn, uint lane) {
  UNROLL for (int box = 0; box < A_BOXES; ++box) {
    const uint slab = slabs + turn++ % SLABS * SLAB_BYTES;
    if (lane == 0) AWAIT_STORES(SLABS - 1);
    SYNC_WARP();
    put_box(slab, sums, box, epilogue.alpha, biases, lane);
    FENCE_FOR_TMA();
    SYNC_WARP();
#if FOLDED
    uint matrix = work.row + 64 * box;
    const uint row = take_digit(&matrix, epilogue.by_image);
#else
    const uint matrix = work.batch, row = work.row + 64 * box;
#endif
    if (lane == 0) STORE_BOX(slab, map, row, column, matrix);
  }
  return turn;
}
#endif
