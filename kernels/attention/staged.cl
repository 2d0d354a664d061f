// Attention on any matrix instruction of kernels/instructions/. A tile of keys takes two products, whose right factors
// are the rows: the scores are K Q', and the sums grow by V' P', where P has the weights of the softmax. WAVES_ROWS waves
// divide the rows, and WAVES_KEYS divide first the keys and then the head.
//
// All factors lie in local memory with lines along their depth, so V is transposed on the way. The scores pass through
// local memory too, which makes the softmax the same for every layout. The next tile waits in registers.

#define HEAD_PITCH (HEAD_SIZE + VECTOR)
#define KEY_PITCH (TILE_KEYS + VECTOR)
#define ROW_BLOCKS (TILE_ROWS / WAVES_ROWS / UNIT_RIGHT)
#define KEY_BLOCKS (TILE_KEYS / WAVES_KEYS / UNIT_LEFT)
#define HEAD_BLOCKS (HEAD_SIZE / WAVES_KEYS / UNIT_LEFT)
// So many work-items take the softmax of one row.
#define SHARERS (GROUP_SIZE / TILE_ROWS)
#define MY_KEYS (TILE_KEYS / SHARERS)

// A work-item moves chunks of two neighbouring keys, which make whole words of V'.
#define PAIRS (TILE_KEYS / 2 * CHUNKS)
#define MY_PAIRS ((PAIRS + GROUP_SIZE - 1) / GROUP_SIZE)
#define FOR_EACH_PAIR(action)                                                                                    \
  UNROLL for (int i = 0; i < MY_PAIRS; ++i) {                                                                    \
    const uint index = i * GROUP_SIZE + id, key = index / 2 % (TILE_KEYS / 2) * 2;                                \
    const uint place = (index / TILE_KEYS * 2 + index % 2) * VECTOR;                                                \
    if (PAIRS % GROUP_SIZE == 0 || index < PAIRS) {                                                              \
      action;                                                                                                    \
    }                                                                                                            \
  }
// Beyond the end the last key repeats, with a weight of 0.
#define FETCH_TILE(first)                                                                  \
  FOR_EACH_PAIR(UNROLL for (int e = 0; e < 2; ++e) {                                       \
    const long position = min((first) + (int)key + e, work.end_key - 1);                   \
    next_keys[i][e] = *(const global bytes16*)(k + position * k_stride1 + place);          \
    next_values[i][e] = *(const global bytes16*)(v + position * v_stride1 + place);        \
  })

// Adds the products of `blocks` blocks of lines of the left factor with the wave's rows of the right one.
#define MULTIPLY_BLOCKS(results, blocks, left_lines, right_lines, pitch, depth)                          \
  UNROLL for (int p = 0; p < (depth); p += UNIT_K) {                                                     \
    RightVector rights[ROW_BLOCKS][RIGHT_VECTORS];                                                             \
    UNROLL for (int i = 0; i < ROW_BLOCKS; ++i) {                                                        \
      READ_FRAGMENT(RIGHT, RightVector, rights[i], (right_lines) + (wave_row + i * UNIT_RIGHT) * (pitch) + p, pitch) \
    }                                                                                                    \
    UNROLL for (int j = 0; j < (blocks); ++j) {                                                          \
      LeftVector lefts[LEFT_VECTORS];                                                                          \
      READ_FRAGMENT(LEFT, LeftVector, lefts, (left_lines) + (wave_part * (blocks) + j) * UNIT_LEFT * (pitch) + p, pitch) \
      UNROLL for (int i = 0; i < ROW_BLOCKS; ++i) MULTIPLY(lefts, rights[i], results[j][i].whole);       \
    }                                                                                                    \
  }

// `line` is the element's key, or its place in the head.
#define FOR_EACH_ELEMENT(blocks, action)                                                   \
  UNROLL for (int j = 0; j < (blocks); ++j) {                                              \
    UNROLL for (int i = 0; i < ROW_BLOCKS; ++i) {                                          \
      UNROLL for (int e = 0; e < SUM_COUNT; ++e) {                                         \
        const uint row = wave_row + i * UNIT_RIGHT + SUM_RIGHT(lane, e);                   \
        const uint line = (wave_part * (blocks) + j) * UNIT_LEFT + SUM_LEFT(lane, e);      \
        action;                                                                            \
      }                                                                                    \
    }                                                                                      \
  }

kernel WAVE_ATTRIBUTE __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void attention_staged(ATTENTION_ARGUMENTS HANDOFF_ARGUMENTS) {
  DECLARE_HANDOFF
  // At the end it holds the sums.
  local stored memory[LOCAL_ELEMENTS] __attribute__((aligned(32)));
  local float scores[TILE_ROWS][TILE_KEYS + 1], shares[TILE_ROWS][SHARERS], row_factors[TILE_ROWS], row_totals[TILE_ROWS];
  local stored *const queries = memory, *const keys = queries + TILE_ROWS * HEAD_PITCH;
  local stored *const values = keys + TILE_KEYS * HEAD_PITCH, *const weights = values + HEAD_SIZE * KEY_PITCH;

  const Shape shape = SHAPE;
  const Work work = work_of(shape, by_caches);
  const uint id = get_local_id(0), lane = id % WAVE, wave = id / WAVE;
  const uint wave_row = wave % WAVES_ROWS * (TILE_ROWS / WAVES_ROWS), wave_part = wave / WAVES_ROWS;
  const uint my_row = id % TILE_ROWS, sharer = id / TILE_ROWS;
  const Row query = query_row(shape, work.cache, work.first_row + my_row);
  const global stored* k = (const global stored*)ROW_OF(k, cache_row(shape, work.cache));
  const global stored* v = (const global stored*)ROW_OF(v, cache_row(shape, work.cache));
  for (uint i = id; i < TILE_ROWS * CHUNKS; i += GROUP_SIZE) {
    const ValueParts chunk = {READ(q, ROW_OF(q, query_row(shape, work.cache, work.first_row + i / CHUNKS)), i % CHUNKS * VECTOR)};
    UNROLL for (int e = 0; e < VECTOR; ++e) queries[i / CHUNKS * HEAD_PITCH + i % CHUNKS * VECTOR + e] = narrow(chunk.part[e]);
  }

  SumParts sums[HEAD_BLOCKS][ROW_BLOCKS];
  FOR_EACH_ELEMENT(HEAD_BLOCKS, sums[j][i].part[e] = 0)
  float largest = -INFINITY, total = 0;
  bytes16 next_keys[MY_PAIRS][2], next_values[MY_PAIRS][2];
  if (work.first_key < work.end_key) FETCH_TILE(work.first_key)
#pragma unroll 1
  for (int first = work.first_key; first < work.end_key; first += TILE_KEYS) {
    FOR_EACH_PAIR({
      UNROLL for (int e = 0; e < 2; ++e) *(local bytes16*)(keys + (key + e) * HEAD_PITCH + place) = next_keys[i][e];
      put_transposed(values + place * KEY_PITCH + key, KEY_PITCH, next_values[i][0], next_values[i][1]);
    })
    barrier(CLK_LOCAL_MEM_FENCE);
    FETCH_TILE(first + TILE_KEYS)

    SumParts products[KEY_BLOCKS][ROW_BLOCKS];
    FOR_EACH_ELEMENT(KEY_BLOCKS, products[j][i].part[e] = 0)
    MULTIPLY_BLOCKS(products, KEY_BLOCKS, keys, queries, HEAD_PITCH, HEAD_SIZE)
    FOR_EACH_ELEMENT(KEY_BLOCKS, scores[row][line] = products[j][i].part[e])
    barrier(CLK_LOCAL_MEM_FENCE);

    float own[MY_KEYS], now = largest;
    UNROLL for (int j = 0; j < MY_KEYS; ++j) {
      own[j] = SCORE(scores[my_row][sharer * MY_KEYS + j], query, first + (int)sharer * MY_KEYS + j);
      now = fmax(now, own[j]);
    }
    shares[my_row][sharer] = now;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int other = 0; other < SHARERS; ++other) now = fmax(now, shares[my_row][other]);
    const float centre = centre_of(now), kept = exp(largest - centre);
    largest = now;
    total *= kept;
    UNROLL for (int j = 0; j < MY_KEYS; j += 2) {
      const float2 pair = exp((float2)(own[j], own[j + 1]) - centre);
      total += pair.x + pair.y;
      *(local uint*)(weights + my_row * KEY_PITCH + sharer * MY_KEYS + j) = narrow(pair.x) | (uint)narrow(pair.y) << 16;
    }
    if (sharer == 0) row_factors[my_row] = kept;
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_ELEMENT(HEAD_BLOCKS, sums[j][i].part[e] *= row_factors[row])
    MULTIPLY_BLOCKS(sums, HEAD_BLOCKS, values, weights, KEY_PITCH, TILE_KEYS)
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  // Without any keys, the queries may still be on their way.
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_EACH_ELEMENT(HEAD_BLOCKS, ((local float*)memory)[row * HEAD_SIZE + line] = sums[j][i].part[e])
  shares[my_row][sharer] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (sharer == 0) {
    UNROLL for (int other = 1; other < SHARERS; ++other) total += shares[my_row][other];
    row_factors[my_row] = largest;
    row_totals[my_row] = total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FINISH_TILE(((const local Values*)memory), row_factors, row_totals)
  FINISH_SLICE()
}
