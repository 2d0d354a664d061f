// Quantized weights times a few columns, on any device. The time is that of reading the weights once.
//
// LANES work-items lie along k, and each takes two pieces from each of LINES lines at a time. It multiplies the bare
// codes, and scales their sum. The lanes finally add their sums in local memory, in a fixed order.

#if A_VIEWED
#define WEIGHTS(for_a, for_b) for_a
#else
#define WEIGHTS(for_a, for_b) for_b
#endif
#define SLIM(for_a, for_b) WEIGHTS(for_b, for_a)
#define TILE (GROUP_SIZE / LANES * LINES)
#define TILE_M WEIGHTS(TILE, COLUMNS)
#define TILE_N SLIM(TILE, COLUMNS)
#define HAS_MINIMUM (ZERO_CODE == 0)

INLINE Weights factors_at(const global stored* first, long step) {
  WeightParts factors;
#if SLIM_VECTORS
  UNROLL for (int i = 0; i < PIECE; i += 16 / STORED_BYTES) {
    union {
      elements16 whole;
      stored part[16 / STORED_BYTES];
    } vector = {*(const global elements16*)(first + i)};
    UNROLL for (int e = 0; e < 16 / STORED_BYTES; ++e) factors.part[i + e] = widen(vector.part[e]);
  }
#else
  UNROLL for (int i = 0; i < PIECE; ++i) factors.part[i] = widen(first[i * step]);
#endif
  return factors.whole;
}

INLINE float sum_of(float16 values) {
  const float8 eight = values.lo + values.hi;
  const float4 four = eight.lo + eight.hi;
  return (four.x + four.z) + (four.y + four.w);
}

// A CPU keeps a vector of sums, and adds that up once.
#if GROUP_SIZE == 1
typedef float16 Sum;
#define products_of(levels, factors) ((levels) * (factors))
#define as_sum(factors) (factors)
#define total_of sum_of
#else
typedef float Sum;
INLINE float products_of(Weights levels, Weights factors) {
  const WeightParts left = {levels}, right = {factors};
  float sum = 0;
  UNROLL for (int i = 0; i < PIECE; ++i) sum = multiply_add(left.part[i], right.part[i], sum);
  return sum;
}
#define as_sum sum_of
#define total_of(sum) (sum)
#endif

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_decoding(GEMM_ARGUMENTS HANDOFF_ARGUMENTS) {
  DECLARE_HANDOFF
  local float shares[LANES][COLUMNS * TILE + 1];

  const uint id = get_local_id(0), lane = id % LANES, my_row = id / LANES * LINES;
  const WorkTile work = WORK_TILE(get_group_id(0), TILE_M, TILE_N);
  const int rows = WEIGHTS(m - work.row, n - work.column), columns = SLIM(m - work.row, n - work.column);
  const View view = VIEW_OF(work);
  const long slim_step = SLIM(A_ALONG_K, B_ALONG_K) ? 1 : SLIM(lda, ldb), slim_line = SLIM(A_ALONG_K, B_ALONG_K) ? SLIM(lda, ldb) : 1;
  const global stored* slim = SLIM(a + ORIGIN(A, a, work.row), b + ORIGIN(B, b, work.column)) - work.first_k * slim_step;

  Line lines[LINES];
  Sum sums[COLUMNS][LINES];
  UNROLL for (int l = 0; l < LINES; ++l) {
    lines[l] = TILE_LINE(my_row + l);
    UNROLL for (int j = 0; j < COLUMNS; ++j) sums[j][l] = 0;
  }
#pragma unroll 1
  for (uint pair = work.first_k / (2 * PIECE) + lane; pair < (uint)(work.first_k + work.depth) / (2 * PIECE); pair += LANES) {
    const uint first = pair * PIECE / APART * 2 * APART + pair * PIECE % APART;
    Piece pieces[2][LINES];
    UNROLL for (int i = 0; i < 2 * LINES; ++i)
      pieces[i % 2][i / 2] = piece_at(block_at(view, lines[i / 2], first), first % BLOCK_WEIGHTS, i % 2);
    UNROLL for (int high = 0; high < 2; ++high) {
      UNROLL for (int j = 0; j < COLUMNS; ++j) {
        // Columns beyond the edge repeat the last one, and are not stored.
        const Weights factors = factors_at(slim + min(j, columns - 1) * slim_line + (first + high * APART) * slim_step, slim_step);
        UNROLL for (int l = 0; l < LINES; ++l) {
          sums[j][l] += pieces[high][l].scale * products_of(levels_of(pieces[high][l].codes), factors);
          if (HAS_MINIMUM) sums[j][l] -= pieces[high][l].minimum * as_sum(factors);
        }
      }
    }
  }

  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    UNROLL for (int l = 0; l < LINES; ++l) shares[lane][j * TILE + my_row + l] = total_of(sums[j][l]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  DECLARE_EPILOGUE(work)
  for (int index = id; index < COLUMNS * TILE; index += GROUP_SIZE) {
    const int i = index % TILE, j = index / TILE;
    if (i >= rows || j >= columns) continue;
    float sum = 0;
#pragma unroll 16
    for (int share = 0; share < LANES; ++share) sum += shares[share][index];
    if (work.slot >= 0) {
      SLOT(TILE_M, TILE_N)[SLIM(i, j) * slot_pitch(m, TILE_M) + WEIGHTS(i, j)] = sum;
    } else {
      store_element(at(epilogue, WEIGHTS(i, j), SLIM(i, j)), sum);
    }
  }
  FINISH_SLICE(TILE_M, TILE_N)
}
