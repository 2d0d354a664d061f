// Attention on Hopper's warp-group instructions. Each of CONSUMERS warp-groups has 64 rows. Its scores are Q K', and
// become the left factor of the product with V without leaving the registers. That product runs while the softmax of
// the next tile of keys is taken.
//
// TMA brings the keys and the values, each through a ring of STAGES, in boxes of 64 elements of a head. It supplies the
// zeros that pad a head to HEAD_WIDTH.

#define BOXES (HEAD_WIDTH / 64)
#define KEY_BOX_BYTES (TILE_KEYS * LINE_BYTES)
#define STAGE_BYTES (BOXES * KEY_BOX_BYTES)
#define SCORE_COUNT (TILE_KEYS / 2)
#define SUM_COUNT (HEAD_WIDTH / 2)
// Without a mask, scores are kept in the unit that exp2() takes.
#define SCORE_UNIT (mask_type == ABSENT ? M_LOG2E_F : 1)
// Which of a lane's two rows a score or a sum belongs to, and its key or place, less the lane's first.
#define SIDE_OF(i) ((i) / 2 % 2)
#define PLACE_OF(i) ((i) / 4 * 8 + (i) % 2)

typedef struct {
  // Addresses. The mbarrier of a stage is followed by the count of the warps that are done with it.
  uint first, mbarriers;
  const global uchar* map;
  int first_key, tiles;
} Ring;

INLINE void fill_stage(Ring ring, uint tile) {
  const uint stage = tile % STAGES, full = ring.mbarriers + 16 * stage;
  ARRIVE_WITH_BYTES(full, STAGE_BYTES);
  UNROLL for (int box = 0; box < BOXES; ++box)
    LOAD_BOX(ring.first + stage * STAGE_BYTES + box * KEY_BOX_BYTES, ring.map, 0, 64 * box, ring.first_key + tile * TILE_KEYS, full, cache_policy(false));
}

INLINE uint stage_of(Ring ring, uint tile) { return ring.first + tile % STAGES * STAGE_BYTES; }

INLINE void await_stage(Ring ring, uint tile) {
  if (tile < ring.tiles) await_mbarrier(ring.mbarriers + 16 * (tile % STAGES), tile / STAGES % 2);
}

INLINE void leave_stage(Ring ring, int tile, uint lane) {
  const uint counter = ring.mbarriers + 16 * ((uint)tile % STAGES) + 8;
  if (is_last_to_leave(counter, 4 * CONSUMERS, lane == 0 && tile + STAGES < ring.tiles)) fill_stage(ring, tile + STAGES);
}

INLINE void start_scores(float scores[SCORE_COUNT], uint queries, uint keys) {
  const uint left = uniform_in_warp(factor_descriptor(queries, true)), right = uniform_in_warp(factor_descriptor(keys, true));
  WARPGROUP_BEGIN();
  UNROLL for (int p = 0; p < HEAD_SIZE; p += 16) {
    WARPGROUP_MULTIPLY(scores, p > 0, TILE_KEYS, left + p / 64 * (BOX_BYTES / 16) + p % 64 / 8, 1,
                       right + p / 64 * (KEY_BOX_BYTES / 16) + p % 64 / 8, 1)
  }
  WARPGROUP_COMMIT();
}

INLINE void start_values(float sums[SUM_COUNT], const Block weights[TILE_KEYS / 16], uint values) {
  // The descriptor takes boxes to have 64 lines.
  const uint right = uniform_in_warp(factor_descriptor(values, false) + ((KEY_BOX_BYTES - BOX_BYTES) / 16 << 16));
  WARPGROUP_BEGIN();
  UNROLL for (int i = 0; i < TILE_KEYS / 16; ++i) WARPGROUP_MULTIPLY_BLOCK(sums, HEAD_WIDTH, weights[i], right + i * LINE_BYTES, 0)
  WARPGROUP_COMMIT();
}

// The value of the lane whose number differs in these bits.
INLINE float from_neighbour(float value, uint bits) {
  asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+f"(value) : "r"(bits));
  return value;
}

INLINE float weight_of(float difference) {
  float weight;
  asm volatile("ex2.approx.ftz.f32 %0, %1;" : "=f"(weight) : "f"(difference * (M_LOG2E_F / SCORE_UNIT)));
  return weight;
}

// The running softmax of a row. Each of its four lanes has a part of the total.
typedef struct {
  float largest, total;
  // What the last tile left of the weights before it.
  float kept;
} Softmax;

// Turns scores into weights.
INLINE void take_softmax(float scores[SCORE_COUNT], Softmax rows[2]) {
  UNROLL for (int side = 0; side < 2; ++side) {
    float2 largest = rows[side].largest, total = 0;
    UNROLL for (int i = 2 * side; i < SCORE_COUNT; i += 4) largest = fmax(largest, (float2)(scores[i], scores[i + 1]));
    float now = fmax(largest.x, largest.y);
    UNROLL for (int bit = 1; bit < 4; bit *= 2) now = fmax(now, from_neighbour(now, bit));
    const float centre = centre_of(now), kept = weight_of(rows[side].largest - centre);
    UNROLL for (int i = 2 * side; i < SCORE_COUNT; i += 4) {
      UNROLL for (int e = 0; e < 2; ++e) scores[i + e] = weight_of(scores[i + e] - centre);
      total += (float2)(scores[i], scores[i + 1]);
    }
    const Softmax next = {now, rows[side].total * kept + (total.x + total.y), kept};
    rows[side] = next;
  }
}

INLINE void round_weights(Block weights[TILE_KEYS / 16], const float scores[SCORE_COUNT]) {
  UNROLL for (int i = 0; i < SCORE_COUNT; i += 2) weights[i / 8].word[i / 2 % 4] = narrow_pair((float2)(scores[i], scores[i + 1]));
}

// What a lane needs to mask its scores.
typedef struct {
  const global uchar* rows[2];
  long step;
  int end_keys[2];
  // Below this key all lanes see all keys, and the mask can be read in words.
  int plain_end;
  float scale;
} Masking;

// Loads the mask of a plain tile, before the wait for its scores.
INLINE void load_mask(uint words[SCORE_COUNT / 2], Masking masking, int first, uint sharer) {
  UNROLL for (int i = 0; i < SCORE_COUNT; i += 2) {
    const bool is_wanted = mask_type != ABSENT && first + TILE_KEYS <= masking.plain_end;
    words[i / 2] = is_wanted ? *(const global uint*)(masking.rows[SIDE_OF(i)] + 2L * first + 4 * sharer + 2 * PLACE_OF(i)) : 0;
  }
}

INLINE void apply_mask(float scores[SCORE_COUNT], const uint words[SCORE_COUNT / 2], Masking masking, int first, uint sharer) {
  if (first + TILE_KEYS <= masking.plain_end) {
    UNROLL for (int i = 0; i < SCORE_COUNT; ++i) {
      const ushort bits = words[i / 2] >> 16 * (i % 2);
      scores[i] = mask_type == ABSENT ? masking.scale * scores[i] : fma(masking.scale, scores[i], mask_type == F16 ? widen_f16(bits) : widen_bf16(bits));
    }
    return;
  }
  const int own = first + 2 * sharer;
  UNROLL for (int i = 0; i < SCORE_COUNT; ++i) {
    const bool is_seen = PLACE_OF(i) < masking.end_keys[SIDE_OF(i)] - own;
    const float added = mask_type == ABSENT || !is_seen ? 0 : element_at(mask_type, masking.rows[SIDE_OF(i)], (own + PLACE_OF(i)) * masking.step);
    scores[i] = is_seen ? fma(masking.scale, scores[i], added) : -INFINITY;
  }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void attention_warpgroup(ATTENTION_ARGUMENTS HANDOFF_ARGUMENTS, const long maps_offset) {
  TARGET_HOPPER();
  DECLARE_HANDOFF
  local uchar memory[LOCAL_BYTES] __attribute__((aligned(128)));
  const uint id = get_local_id(0), lane = id % 32, warp = uniform_in_warp(id / 32), sharer = lane % 4;
  // The swizzle repeats after 1024 bytes. The mbarriers come first, and then the two rings and the queries.
  const uint mbarriers = LOCAL_ADDRESS(memory), first = (mbarriers + 32 * STAGES + 1023) & ~1023;
  local uchar* const aligned = memory + (first - mbarriers);
  local uchar* const queries = aligned + 2 * STAGES * STAGE_BYTES + warp / 4 * BOXES * BOX_BYTES;
  global uchar* maps = (global uchar*)partial + maps_offset + 2 * MAP_BYTES * get_group_id(0);

  const Shape shape = SHAPE;
  const Work work = work_of(shape, by_caches);
  const int tiles = (max(work.end_key - work.first_key, 0) + TILE_KEYS - 1) / TILE_KEYS;
  const Ring keys = {first, mbarriers, maps, work.first_key, tiles};
  const Ring values = {first + STAGES * STAGE_BYTES, mbarriers + 16 * STAGES, maps + MAP_BYTES, work.first_key, tiles};

  // A warp loads its own 16 queries while the maps are made.
  enum { ROW_CHUNKS = HEAD_WIDTH / VECTOR, MY_CHUNKS = ROW_CHUNKS / 2 };
  Values chunks[MY_CHUNKS];
  UNROLL for (int i = 0; i < MY_CHUNKS; ++i) {
    const uint row = (32 * i + lane) / ROW_CHUNKS, chunk = (32 * i + lane) % ROW_CHUNKS;
    chunks[i] = chunk < CHUNKS ? READ(q, ROW_OF(q, query_row(shape, work.cache, work.first_row + 16 * warp + row)), chunk * VECTOR) : 0;
  }
  if (warp < 2) {
    const Row cache = cache_row(shape, work.cache);
    const Ring ring = warp == 0 ? keys : values;
    publish_map(maps + warp * MAP_BYTES, (local uint*)(queries + 16 * warp * LINE_BYTES), (const global stored*)(warp == 0 ? ROW_OF(k, cache) : ROW_OF(v, cache)),
                HEAD_SIZE, max(work.end_key, 1), shape.keys <= 1 ? HEAD_SIZE : warp == 0 ? k_stride1 : v_stride1, TILE_KEYS, lane);
    if (lane < STAGES) {
      INIT_MBARRIER(ring.mbarriers + 16 * lane, 1);
      ((local uint*)memory)[4 * (warp * STAGES + lane) + 2] = 0;
    }
    FENCE_FOR_TMA();
    SYNC_WARP();
    if (lane == 0) {
      ACQUIRE_MAP(ring.map);
      for (int tile = 0; tile < min(STAGES, tiles); ++tile) fill_stage(ring, tile);
    }
    SYNC_WARP();
  }
  UNROLL for (int i = 0; i < MY_CHUNKS; ++i) {
    const uint row = warp % 4 * 16 + (32 * i + lane) / ROW_CHUNKS, chunk = (32 * i + lane) % ROW_CHUNKS;
    *(local uint4*)(queries + chunk / 8 * BOX_BYTES + row * LINE_BYTES + (chunk ^ row) % 8 * 16) =
        (uint4)(narrow_pair(chunks[i].s01), narrow_pair(chunks[i].s23), narrow_pair(chunks[i].s45), narrow_pair(chunks[i].s67));
  }
  FENCE_FOR_TMA();
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (lane == 0 && tiles > STAGES) {
    ACQUIRE_MAP(keys.map);
    ACQUIRE_MAP(values.map);
  }

  Masking masking;
  UNROLL for (int side = 0; side < 2; ++side) {
    const Row row = query_row(shape, work.cache, work.first_row + 16 * warp + 8 * side + lane / 4);
    masking.rows[side] = ROW_OF(mask, row);
    masking.end_keys[side] = end_key_of(shape, work, row);
  }
  const bool has_words = BYTES_OF(mask_type) == 2 && mask_stride0 == 1 && ((mask_offset + mask_first) | mask_stride1 | mask_stride2 | mask_stride3) % 2 == 0;
  masking.plain_end = mask_type == ABSENT || has_words ? uniform_in_warp(masking.end_keys[0]) : 0;
  masking.step = mask_stride0;
  masking.scale = scale * SCORE_UNIT;

  float sums[SUM_COUNT], scores[SCORE_COUNT];
  UNROLL for (int i = 0; i < SUM_COUNT; ++i) sums[i] = 0;
  UNROLL for (int i = 0; i < SCORE_COUNT; ++i) scores[i] = 0;
  Softmax rows[2] = {{-INFINITY, 0, 0}, {-INFINITY, 0, 0}};
  if (tiles > 0) {
    Block weights[TILE_KEYS / 16];
    uint mask[SCORE_COUNT / 2];
    load_mask(mask, masking, work.first_key, sharer);
    await_stage(keys, 0);
    start_scores(scores, LOCAL_ADDRESS(queries), stage_of(keys, 0));
    WARPGROUP_AWAIT(scores, TILE_KEYS);
    leave_stage(keys, 0, lane);
    apply_mask(scores, mask, masking, work.first_key, sharer);
    take_softmax(scores, rows);
    round_weights(weights, scores);
    await_stage(keys, 1);
#pragma unroll 1
    for (int tile = 1; tile < tiles; ++tile) {
      load_mask(mask, masking, work.first_key + tile * TILE_KEYS, sharer);
      start_scores(scores, LOCAL_ADDRESS(queries), stage_of(keys, tile));
      await_stage(values, tile - 1);
      start_values(sums, weights, stage_of(values, tile - 1));
      WARPGROUP_AWAIT_SUMS(scores, TILE_KEYS, 1);
      leave_stage(keys, tile, lane);
      apply_mask(scores, mask, masking, work.first_key + tile * TILE_KEYS, sharer);
      take_softmax(scores, rows);
      // Without a branch here, the assembler moves the next wait before the softmax.
      await_stage(keys, tile + 1);
      WARPGROUP_AWAIT(sums, HEAD_WIDTH);
      leave_stage(values, tile - 1, lane);
      UNROLL for (int i = 0; i < SUM_COUNT; ++i) sums[i] *= rows[SIDE_OF(i)].kept;
      round_weights(weights, scores);
    }
    await_stage(values, tiles - 1);
    start_values(sums, weights, stage_of(values, tiles - 1));
    WARPGROUP_AWAIT(sums, HEAD_WIDTH);
  }

  UNROLL for (int side = 0; side < 2; ++side) {
    float total = rows[side].total;
    UNROLL for (int bit = 1; bit < 4; bit *= 2) total += from_neighbour(total, bit);
    const uint number = work.first_row + 16 * warp + 8 * side + lane / 4;
    if (number >= shape.rows) continue;
    const bool is_slice = by_slices.x > 1;
    global float* own = partial_of(partial, shape, work.cache, number, work.slice);
    global uchar* result = is_slice ? (global uchar*)own : ROW_OF(out, query_row(shape, work.cache, number));
    if (is_slice && sharer == 0) *(global float2*)(own + HEAD_SIZE) = (float2)(rows[side].largest / SCORE_UNIT, total);
    const float factor = is_slice ? 1 : total == 0 ? 0 : 1 / total;
    UNROLL for (int i = 2 * side; i < HEAD_SIZE / 2; i += 4) {
      const float2 pair = factor * (float2)(sums[i], sums[i + 1]);
      if (is_slice || out_type == F32) {
        ((global float2*)result)[PLACE_OF(i) / 2 + sharer] = pair;
      } else {
        ((global uint*)result)[PLACE_OF(i) / 2 + sharer] = narrow_pair(pair);
      }
    }
  }
  FINISH_SLICE()
}
