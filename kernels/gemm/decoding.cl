// Quantized weights times a few columns, on any device. The time is that of reading the weights once.
//
// LANES work-items lie along k, and each takes a pair of code vectors from each of LINES lines at a time. It keeps its
// part of the columns in registers for up to ROUNDS such sets of lines, as loading that takes longer than loading the
// weights. The lanes finally add their sums in local memory, in a fixed order.
//
// With STAGES, the blocks of each round are copied to local memory ahead of time: through registers if there are two,
// and else asynchronously.
//
// With NORMED, the columns are multiplied by a norm's weights as they are read. Their squares are added up like one
// more line, and divide the sums at the end.

#if A_VIEWED
#define WEIGHTS(for_a, for_b) for_a
#else
#define WEIGHTS(for_a, for_b) for_b
#endif
#define SLIM(for_a, for_b) WEIGHTS(for_b, for_a)
#define ROUND_LINES (GROUP_SIZE / LANES * LINES)
#define PAIR (2 * VECTOR_CODES)
// Integers leave registers for loading the columns a pass ahead.
#define LOADS_AHEAD (LIMBS > 0 && COLUMNS == 1 && ROUNDS > 1)

// The tile's columns.
typedef struct {
  const global stored* first;
  long k_step, column_step;
  int count;
} Columns;

// Beyond the edge the last column repeats, and is not stored.
INLINE Weights floats_at(Columns columns, int column, uint k) {
  const global stored* first = columns.first + min(column, columns.count - 1) * columns.column_step + k * columns.k_step;
  WeightParts floats;
#if SLIM_VECTORS
  UNROLL for (int i = 0; i < VECTOR_CODES; i += 16 / STORED_BYTES) {
    union {
      elements16 whole;
      stored part[16 / STORED_BYTES];
    } vector = {*(const global elements16*)(first + i)};
    UNROLL for (int e = 0; e < 16 / STORED_BYTES; ++e) floats.part[i + e] = widen(vector.part[e]);
  }
#else
  UNROLL for (int i = 0; i < VECTOR_CODES; ++i) floats.part[i] = widen(first[i * columns.k_step]);
#endif
  return floats.whole;
}

// The first weight of a lane's pair, in the pass from `start` on. Lanes beyond the end repeat the first.
INLINE uint pair_start(uint start, uint lane, uint end_k) {
  const uint half_way = (start / PAIR + (start + lane * PAIR < end_k ? lane : 0)) * VECTOR_CODES;
  return half_way / APART * 2 * APART + half_way % APART;
}

#if NORMED
#define NORM_ARGUMENTS , const global float *restrict norm_buffer, const long norm_offset, const float epsilon
INLINE Factors normed_factors(Weights floats, const global float* weights, Sum* squares, bool exists) {
#if GROUP_SIZE == 1
  *squares += floats * floats;
#else
  *squares += exists ? sum_of(floats * floats) : 0;
#endif
  const global float4* quads = (const global float4*)weights;
  return factors_of(floats * ((size_t)weights % 16 == 0 ? (Weights)(quads[0], quads[1], quads[2], quads[3]) : vload16(0, weights)));
}
#define FACTORS(floats, column, high) normed_factors(floats, norm_buffer + norm_offset + first + (high)*APART, &squares[column], exists)
#else
#define NORM_ARGUMENTS
#define FACTORS(floats, column, high) factors_of(floats)
#endif

#if STAGES
// Where a work-item's copies have come to: its line in the tile, the span's place in a line, and what is left from there.
typedef struct {
  uint row;
  long place, left;
} Cursor;

INLINE Cursor advanced(Cursor cursor, uint tile) {
  cursor.row += ROUND_LINES;
  if (cursor.row < tile) return cursor;
  const Cursor next = {cursor.row - tile, cursor.place + SPAN_BYTES, cursor.left - SPAN_BYTES};
  return next;
}

// All lines but the last may be read to the end of a vector. Beyond the edge nothing is copied.
INLINE SpanCopy copy_at(const global uchar* first_line, long line_bytes, int lines, Cursor cursor, uint sharer) {
  const global uchar* span = first_line + cursor.row * line_bytes + cursor.place;
  const int bytes = min(cursor.left, 2L * SPAN_BYTES);
  const int readable = cursor.row + 1 < lines ? bytes + (-skew_of(span + bytes) & 15) : bytes;
  return span_copy(span, cursor.row < lines && bytes > 0 ? readable : -16, sharer);
}

#if STAGES == 2
#define BEGIN_COPY(stage) fetch_vectors(vectors, copy, sharer)
#define END_COPY(stage) put_vectors(stages[stage][copied_row], vectors, copy, sharer)
#else
#define BEGIN_COPY(stage)                                                 \
  if (copy.left > 0) start_copy(stages[stage][copied_row], copy, sharer); \
  ASYNC_COMMIT()
#define END_COPY(stage) ASYNC_WAIT(STAGES - 2)
#endif
#define BEGIN_NEXT_COPY(stage)                                                                 \
  copy = copy_at(first_line, line_bytes, lines_left, cursor, sharer); \
  cursor = advanced(cursor, tile);                                                             \
  BEGIN_COPY(stage)
#endif

// The sums of many lanes are first cut down to so many.
#define PARTS (LANES > 16 ? 8 : LANES)
INLINE float total_of_parts(const local Sum* parts) {
  float total = 0;
  UNROLL for (int i = 0; i < PARTS; ++i) total += total_of(parts[i]);
  return total;
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_decoding(GEMM_ARGUMENTS HANDOFF_ARGUMENTS, const int rounds NORM_ARGUMENTS) {
  DECLARE_HANDOFF
  // For each line, column and lane.
  local Sum shares[(ROUNDS * ROUND_LINES + NORMED) * COLUMNS][LANES + 1];

  const uint id = get_local_id(0), group = get_group_id(0), lane = id % LANES, my_row = id / LANES * LINES;
  const int tile = (ROUNDS == 1 ? 1 : rounds) * ROUND_LINES, tile_m = WEIGHTS(tile, COLUMNS), tile_n = SLIM(tile, COLUMNS);
  // The usual case needs no divisions, which would delay the first loads.
  WorkTile work = {WEIGHTS(group * tile, 0), SLIM(group * tile, 0), 0, call.k, 0, -1};
  if (SLIM(call.m, call.n) > COLUMNS || group >= call.whole_tiles || (ulong)group * tile >= WEIGHTS(call.m, call.n)) work = WORK_TILE(group, tile_m, tile_n);
  const int lines_left = WEIGHTS(call.m - work.row, call.n - work.column), rows = min(lines_left, tile);
  const uint end_k = work.first_k + work.depth;
  const View view = VIEW_OF(work);
  const long k_step = SLIM(A_ALONG_K, B_ALONG_K) ? 1 : SLIM(call.lda, call.ldb);
  const Columns columns = {SLIM(a + A_ORIGIN(work), b + B_ORIGIN(work)) - work.first_k * k_step, k_step,
                           SLIM(A_ALONG_K, B_ALONG_K) ? SLIM(call.lda, call.ldb) : 1, SLIM(call.m - work.row, call.n - work.column)};

#if STAGES
  local uchar stages[STAGES][ROUND_LINES][SPAN_PITCH] __attribute__((aligned(16)));
  const uint copied_row = id / SPAN_SHARERS, sharer = id % SPAN_SHARERS;
  const global uchar* const first_line = block_at(view, TILE_LINE(0), work.first_k);
  const long line_bytes = (long)(view.ld / BLOCK_WEIGHTS) * BLOCK_BYTES;
  Cursor cursor = {copied_row, 0, (long)(work.depth / BLOCK_WEIGHTS) * BLOCK_BYTES};
  SpanCopy copy;
  uint4 vectors[MY_VECTORS];
  uint stage = 0;
  UNROLL for (int early = 0; early < STAGES - 1; ++early) {
    BEGIN_NEXT_COPY(early);
  }
#endif
#if LOADS_AHEAD
  Weights coming[2 * COLUMNS];
  UNROLL for (int i = 0; i < 2 * COLUMNS; ++i) {
    coming[i] = 0;
    if (work.depth > 0) coming[i] = floats_at(columns, i / 2, pair_start(work.first_k, lane, end_k) + i % 2 * APART);
  }
#endif
#pragma unroll 1
  for (uint row = my_row; row < tile; row += ROUND_LINES) {
    UNROLL for (int i = 0; i < LINES * COLUMNS; ++i) shares[row * COLUMNS + i][lane] = 0;
  }

  Sum squares[COLUMNS];
  UNROLL for (int j = 0; j < COLUMNS; ++j) squares[j] = 0;
#pragma unroll 1
  for (uint start = work.first_k; start < end_k; start += LANES * PAIR) {
    const uint first = pair_start(start, lane, end_k);
    const bool exists = start + lane * PAIR < end_k;
#if STAGES
    const global uchar* const span_start = block_at(view, TILE_LINE(0), start);
    const uint my_block = (first - start) / BLOCK_WEIGHTS * BLOCK_BYTES;
#endif
    Factors kept[2 * COLUMNS];
#if LOADS_AHEAD
    UNROLL for (int i = 0; i < 2 * COLUMNS; ++i) kept[i] = FACTORS(coming[i], i / 2, i % 2);
    if (start + LANES * PAIR < end_k) {
      UNROLL for (int i = 0; i < 2 * COLUMNS; ++i) coming[i] = floats_at(columns, i / 2, pair_start(start + LANES * PAIR, lane, end_k) + i % 2 * APART);
    }
#else
    UNROLL for (int i = 0; i < (ROUNDS > 1 ? 2 * COLUMNS : 0); ++i) kept[i] = FACTORS(floats_at(columns, i / 2, first + i % 2 * APART), i / 2, i % 2);
#endif
    uint round = 0;
    // Mesa's rusticl aborts on this hint before a do loop.
#ifdef __NV_CL_C_VERSION
#pragma unroll 1
#endif
    do {
      const uint row = round * ROUND_LINES + my_row;
#if STAGES
      END_COPY(stage);
      barrier(CLK_LOCAL_MEM_FENCE);
      BEGIN_NEXT_COPY(stage == 0 ? STAGES - 1 : stage - 1);
      const uint ready = stage;
      stage = stage == STAGES - 1 ? 0 : stage + 1;
#endif
      // Lines beyond the edge may find any bytes, and are not stored.
      if (!exists || row >= rows) continue;
      CodeVector coded[2][LINES];
      UNROLL for (int l = 0; l < LINES; ++l) {
#if STAGES
        const Bytes block = stages[ready][my_row + l] + skew_after(span_start, (row + l) * (uint)line_bytes) + my_block;
#else
        const Bytes block = block_at(view, TILE_LINE(row + l), first);
#endif
        UNROLL for (int high = 0; high < 2; ++high) coded[high][l] = code_vector_at(block, first % BLOCK_WEIGHTS, high);
      }
      Sum sums[LINES * COLUMNS];
      UNROLL for (int i = 0; i < LINES * COLUMNS; ++i) sums[i] = shares[row * COLUMNS + i][lane];
      UNROLL for (int high = 0; high < 2; ++high) {
        UNROLL for (int j = 0; j < COLUMNS; ++j) {
          const Factors factors = ROUNDS > 1 ? kept[2 * j + high] : FACTORS(floats_at(columns, j, first + high * APART), j, high);
          UNROLL for (int l = 0; l < LINES; ++l)
            sums[l * COLUMNS + j] = add_product(sums[l * COLUMNS + j], coded[high][l], factors);
        }
      }
      UNROLL for (int i = 0; i < LINES * COLUMNS; ++i) shares[row * COLUMNS + i][lane] = sums[i];
    } while (ROUNDS > 1 && ++round < rounds);
  }

  if (NORMED && id < LANES) {
    UNROLL for (int j = 0; j < COLUMNS; ++j) shares[tile * COLUMNS + j][lane] = squares[j];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (PARTS < LANES) {
    for (int index = id; index < (tile + NORMED) * COLUMNS * PARTS; index += GROUP_SIZE) {
      local Sum* own = shares[index / PARTS] + index % PARTS;
      Sum sum = 0;
      UNROLL for (int share = 0; share < LANES; share += PARTS) sum += own[share];
      *own = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  DECLARE_EPILOGUE(work)
  for (int index = id; index < rows * COLUMNS; index += GROUP_SIZE) {
    const int i = index / COLUMNS, j = index % COLUMNS;
    if (j >= columns.count) continue;
    float sum = total_of_parts(shares[index]);
#if NORMED
    if (call.k > 0) sum *= rsqrt(total_of_parts(shares[tile * COLUMNS + j]) / call.k + epsilon);
#endif
    if (work.slot >= 0) {
      SLOT(tile_m, tile_n)[SLIM(i, j) * slot_pitch(call.m, tile_m) + WEIGHTS(i, j)] = sum;
    } else {
      store_element(at(epilogue, WEIGHTS(i, j), SLIM(i, j)), sum);
    }
  }
  FINISH_SLICE(tile_m, tile_n)
}
