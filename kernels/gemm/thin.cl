// GEMM where one side of C is very short, so that the time is that of reading the other side's
// operand once. That `wide` operand goes straight from global memory into registers, in vectors of VECTOR
// elements and LINES lines at a time; the `slim` one is read through the cache.
//
// LANES work-items lie along the wide operand's lines and the rest of the group across them.
// Whichever of the two directions is k, the work-items along it finally add their sums in local
// memory, in a fixed order. SWAPPED makes B the wide operand.

#if SWAPPED
#define WIDE(for_a, for_b) for_b
#else
#define WIDE(for_a, for_b) for_a
#endif
#define SLIM(for_a, for_b) WIDE(for_b, for_a)
#define WIDE_ALONG_K WIDE(A_ALONG_K, B_ALONG_K)
#define SLIM_ALONG_K SLIM(A_ALONG_K, B_ALONG_K)

// A work-item's share of one pass, and how many work-items lie in each direction.
#define ITEM_ROWS (WIDE_ALONG_K ? LINES : VECTOR)
#define ITEM_DEPTH (WIDE_ALONG_K ? VECTOR : LINES)
#define GROUP_K (WIDE_ALONG_K ? LANES : GROUP_SIZE / LANES)
#define GROUP_ROWS (GROUP_SIZE / GROUP_K)
#define TILE (GROUP_ROWS * ITEM_ROWS)
#define TILE_M WIDE(TILE, COLUMNS)
#define TILE_N SLIM(TILE, COLUMNS)

typedef WIDE(stored_A, stored_B) WideElement;
typedef SLIM(stored_A, stored_B) SlimElement;
typedef JOIN(WIDE(ELEMENTS_A, ELEMENTS_B), WIDE_VECTOR_BYTES) WideBytes;
typedef JOIN(SLIM(ELEMENTS_A, ELEMENTS_B), SLIM_VECTOR_BYTES) SlimBytes;
typedef union {
  WideBytes whole;
  WideElement part[VECTOR];
} WideVector;
typedef union {
  SlimBytes whole;
  SlimElement part[VECTOR];
} SlimVector;

INLINE WideBytes read_vector(const global WideElement* source, bool wanted) {
  return wanted ? *(const global WideBytes*)source : (WideBytes)(0);
}

// The pointers are at this work-item's first elements; `rows` and `depth` count from there to the edges.
INLINE void multiply_pass(number sums[COLUMNS][ITEM_ROWS], const global WideElement* wide, long wide_ld,
                          const global SlimElement* slim, long slim_ld, int rows, int columns, int depth) {
  WideVector vectors[LINES];
  UNROLL for (int l = 0; l < LINES; ++l) {
    vectors[l].whole = read_vector(wide + l * wide_ld, WIDE_ALONG_K ? l < rows : l < depth && rows > 0);
  }
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    // Columns beyond the edge repeat the last one, and are not stored.
    const global SlimElement* column = slim + min(j, columns - 1) * (SLIM_ALONG_K ? slim_ld : 1);
    SlimVector factors;
    if (WIDE_ALONG_K && SLIM_ALONG_K) factors.whole = *(const global SlimBytes*)column;
    UNROLL for (int p = 0; p < ITEM_DEPTH; ++p) {
      const SlimElement factor = WIDE_ALONG_K && SLIM_ALONG_K ? factors.part[p % VECTOR]
                                 : WIDE_ALONG_K || p < depth  ? column[p * (SLIM_ALONG_K ? 1 : slim_ld)]
                                                              : (SlimElement)(0);
      UNROLL for (int i = 0; i < ITEM_ROWS; ++i) {
        const WideElement value = vectors[WIDE_ALONG_K ? i : p].part[WIDE_ALONG_K ? p : i];
        sums[j][i] = multiply_add(conjugate_if(WIDE(CONJUGATE_A, CONJUGATE_B), WIDE(widen_A, widen_B)(value)),
                                  conjugate_if(SLIM(CONJUGATE_A, CONJUGATE_B), SLIM(widen_A, widen_B)(factor)), sums[j][i]);
      }
    }
  }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_thin(GEMM_ARGUMENTS HANDOFF_ARGUMENTS) {
  DECLARE_HANDOFF
  local number shares[GROUP_K][COLUMNS * TILE + 1];

  const uint id = get_local_id(0);
  const WorkTile work = WORK_TILE(get_group_id(0), TILE_M, TILE_N);
  const uint my_k = WIDE_ALONG_K ? id % LANES : id / LANES;
  const int my_row = (WIDE_ALONG_K ? id / LANES : id % LANES) * ITEM_ROWS;
  const int rows = WIDE(call.m - work.row, call.n - work.column), columns = SLIM(call.m - work.row, call.n - work.column);
  a += A_ORIGIN(work);
  b += B_ORIGIN(work);

  const long wide_ld = WIDE(call.lda, call.ldb), slim_ld = SLIM(call.lda, call.ldb);
  const global WideElement* wide = WIDE(a, b) + my_row * (WIDE_ALONG_K ? wide_ld : 1);
  number sums[COLUMNS][ITEM_ROWS];
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    UNROLL for (int i = 0; i < ITEM_ROWS; ++i) sums[j][i] = ZERO;
  }
#pragma unroll 2
  for (int p = my_k * ITEM_DEPTH; p < work.depth; p += GROUP_K * ITEM_DEPTH) {
    multiply_pass(sums, wide + p * (WIDE_ALONG_K ? 1 : wide_ld), wide_ld, SLIM(a, b) + p * (SLIM_ALONG_K ? 1 : slim_ld),
                  slim_ld, rows - my_row, columns, work.depth - p);
  }

  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    UNROLL for (int i = 0; i < ITEM_ROWS; ++i) shares[my_k][j * TILE + my_row + i] = sums[j][i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  DECLARE_EPILOGUE(work)
  for (int index = id; index < COLUMNS * TILE; index += GROUP_SIZE) {
    const int i = index % TILE, j = index / TILE;
    if (i >= rows || j >= columns) continue;
    number sum = ZERO;
#pragma unroll 16
    for (int share = 0; share < GROUP_K; ++share) sum += shares[share][index];
    if (work.slot >= 0) {
      SLOT(TILE_M, TILE_N)[SLIM(i, j) * slot_pitch(call.m, TILE_M) + WIDE(i, j)] = sum;
    } else {
      store_element(at(epilogue, WIDE(i, j), SLIM(i, j)), sum);
    }
  }
  FINISH_SLICE(TILE_M, TILE_N)
}
