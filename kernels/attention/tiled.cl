// Attention in plain OpenCL C. A group has TEAMS teams of LANES work-items, and a team has ITEM_ROWS rows. Keys and
// values come straight from global memory, a tile at a time:
//   1. each lane multiplies ITEM_KEYS keys by the team's queries, which lie in local memory;
//   2. the lanes agree on each row's largest score, and leave the weights of their keys in local memory;
//   3. each lane adds up a chunk of the values. Where there are more lanes than chunks, they divide the keys too.

#define TILE_KEYS (LANES * ITEM_KEYS)
#define CHUNK_LANES (LANES < CHUNKS ? LANES : CHUNKS)
#define PARTS (LANES / CHUNK_LANES)
#define MY_CHUNKS ((CHUNKS + CHUNK_LANES - 1) / CHUNK_LANES)
#define FOR_EACH_ROW UNROLL for (int r = 0; r < ITEM_ROWS; ++r)

#if GROUP_SIZE == 1
// A CPU keeps a vector of sums for each score. Its loops over the chunks would take long to compile if unrolled.
#define SHARED
#define UNROLL_CHUNKS _Pragma("unroll 1")
typedef Values Product;
#define add_product(sum, query, key) ((sum) + (query) * (key))
#define total_of sum_of
#else
#define SHARED local
#define UNROLL_CHUNKS UNROLL
typedef float Product;
INLINE float add_product(float sum, Values query, Values key) {
  const ValueParts left = {query}, right = {key};
  UNROLL for (int e = 0; e < VECTOR; ++e) sum = left.part[e] * right.part[e] + sum;
  return sum;
}
#define total_of(sum) (sum)
#endif

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void attention_tiled(ATTENTION_ARGUMENTS HANDOFF_ARGUMENTS) {
  DECLARE_HANDOFF
  // At the end it holds the sums.
  SHARED Values tile[TILE_ROWS * CHUNKS];
  SHARED float weights[TEAMS][TILE_KEYS][ITEM_ROWS] __attribute__((aligned(16)));
  SHARED float shares[TEAMS][LANES][ITEM_ROWS] __attribute__((aligned(16)));
  SHARED float row_largest[TILE_ROWS], row_totals[TILE_ROWS];

  const Shape shape = SHAPE;
  const Work work = work_of(shape, by_caches);
  const uint id = get_local_id(0), lane = id % LANES, team = id / LANES, part = lane / CHUNK_LANES;
  const global uchar *k = ROW_OF(k, cache_row(shape, work.cache)), *v = ROW_OF(v, cache_row(shape, work.cache));
  SHARED Values* const my_rows = tile + team * ITEM_ROWS * CHUNKS;
  for (uint i = id; i < TILE_ROWS * CHUNKS; i += GROUP_SIZE)
    tile[i] = READ(q, ROW_OF(q, query_row(shape, work.cache, work.first_row + i / CHUNKS)), i % CHUNKS * VECTOR);
  barrier(CLK_LOCAL_MEM_FENCE);

  float largest[ITEM_ROWS], totals[ITEM_ROWS];
  Values sums[MY_CHUNKS][ITEM_ROWS];
  FOR_EACH_ROW {
    largest[r] = -INFINITY;
    totals[r] = 0;
    UNROLL_CHUNKS for (int c = 0; c < MY_CHUNKS; ++c) sums[c][r] = 0;
  }
#pragma unroll 1
  for (int first = work.first_key; first < work.end_key; first += TILE_KEYS) {
    Product products[ITEM_KEYS][ITEM_ROWS];
    UNROLL for (int j = 0; j < ITEM_KEYS; ++j) FOR_EACH_ROW products[j][r] = 0;
    _Pragma(TEXT(unroll CHUNKS_AT_ONCE)) for (int c = 0; c < CHUNKS; ++c) {
      UNROLL for (int j = 0; j < ITEM_KEYS; ++j) {
        const Values key = read_vector(k_type, k, min(first + j * LANES + (int)lane, work.end_key - 1) * k_stride1 + c * VECTOR);
        FOR_EACH_ROW products[j][r] = add_product(products[j][r], my_rows[r * CHUNKS + c], key);
      }
    }

    float scores[ITEM_KEYS][ITEM_ROWS];
    FOR_EACH_ROW {
      const Row row = query_row(shape, work.cache, work.first_row + team * ITEM_ROWS + r);
      float own = largest[r];
      UNROLL for (int j = 0; j < ITEM_KEYS; ++j) {
        scores[j][r] = SCORE(total_of(products[j][r]), row, first + j * LANES + (int)lane);
        own = fmax(own, scores[j][r]);
      }
      shares[team][lane][r] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float now[ITEM_ROWS];
    FOR_EACH_ROW now[r] = -INFINITY;
#pragma unroll 2
    for (int other = 0; other < LANES; ++other) FOR_EACH_ROW now[r] = fmax(now[r], shares[team][other][r]);
    FOR_EACH_ROW {
      const float centre = centre_of(now[r]), kept = exp(largest[r] - centre);
      largest[r] = now[r];
      totals[r] *= kept;
      UNROLL_CHUNKS for (int c = 0; c < MY_CHUNKS; ++c) sums[c][r] *= kept;
      UNROLL for (int j = 0; j < ITEM_KEYS; ++j) {
        const float weight = exp(scores[j][r] - centre);
        totals[r] += weight;
        weights[team][j * LANES + lane][r] = weight;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int count = part < PARTS ? min(TILE_KEYS, work.end_key - first) : 0;
    UNROLL_CHUNKS for (int c = 0; c < MY_CHUNKS; ++c) {
      const uint chunk = min(c * CHUNK_LANES + lane % CHUNK_LANES, (uint)CHUNKS - 1);
      _Pragma(TEXT(unroll CHUNKS_AT_ONCE)) for (int key = part; key < count; key += PARTS) {
        const Values value = read_vector(v_type, v, (first + key) * v_stride1 + chunk * VECTOR);
        FOR_EACH_ROW sums[c][r] += weights[team][key][r] * value;
      }
    }
  }

  FOR_EACH_ROW {
    shares[team][lane][r] = totals[r];
    if (lane == 0) row_largest[team * ITEM_ROWS + r] = largest[r];
  }
  // The parts add their sums in turn.
#pragma unroll 1
  for (uint turn = 0; turn < PARTS; ++turn) {
    UNROLL_CHUNKS for (int c = 0; c < MY_CHUNKS; ++c) {
      const uint chunk = c * CHUNK_LANES + lane % CHUNK_LANES;
      if (part != turn || chunk >= CHUNKS) continue;
      FOR_EACH_ROW my_rows[r * CHUNKS + chunk] = turn == 0 ? sums[c][r] : my_rows[r * CHUNKS + chunk] + sums[c][r];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (uint row = id; row < TILE_ROWS; row += GROUP_SIZE) {
    float total = 0;
    for (int other = 0; other < LANES; ++other) total += shares[row / ITEM_ROWS][other][row % ITEM_ROWS];
    row_totals[row] = total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FINISH_TILE(tile, row_largest, row_totals)
  FINISH_SLICE()
}
