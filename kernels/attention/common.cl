// What the kernels of attention share: their arguments, a group's work, and how it ends.
//
// The heads that share their keys are taken together: row r is head r % group of query r / group. A work-group has a
// tile of rows and a slice of the keys, over which it keeps a running softmax. With several slices, each leaves its sums,
// its largest score and its total in `partial`, and they are joined in a fixed order: with
// `slices_here` by the group that finishes the last of them, and else by attention_merge.

#define CHUNKS (HEAD_SIZE / VECTOR)

typedef struct {
  uint rows;
  int keys;
  // Query q sees the keys below q + seen.
  int seen;
  uint slice_keys;
  Divisor by_group, by_kv_heads, by_slices;
} Shape;

#define ATTENTION_ARGUMENTS                                                                                                 \
  const int4 counts, const Divisor by_group, const Divisor by_kv_heads, const Divisor by_slices, const Divisor by_caches,  \
      const float scale, global float *partial, TENSOR(q), TENSOR(k), TENSOR(v), TENSOR(out), TENSOR(mask)
#define SHAPE {counts.x, counts.y, counts.z, counts.w, by_group, by_kv_heads, by_slices}

typedef struct {
  // Counts the heads of the keys through the batch.
  uint cache, slice, first_row;
  int first_key, end_key;
} Work;

// The last rows come first, as they see the most keys.
INLINE Work work_of(Shape shape, Divisor by_caches) {
  uint tile = get_group_id(0);
  Work work;
  work.slice = take_digit(&tile, shape.by_slices);
  work.cache = take_digit(&tile, by_caches);
  work.first_row = ((shape.rows - 1) / TILE_ROWS - tile) * TILE_ROWS;
  work.first_key = work.slice * shape.slice_keys;
  work.end_key = min(work.first_key + shape.slice_keys, (uint)shape.keys);
  if (CAUSAL) work.end_key = min(work.end_key, (int)quotient(min(work.first_row + TILE_ROWS, shape.rows) - 1, shape.by_group) + shape.seen);
  return work;
}

INLINE Row cache_row(Shape shape, uint cache) {
  Row row = {0};
  row.i2 = take_digit(&cache, shape.by_kv_heads);
  row.i3 = cache;
  return row;
}

// Beyond the edge the last row repeats, and is not stored.
INLINE Row query_row(Shape shape, uint cache, uint number) {
  Row row = cache_row(shape, cache);
  row.i1 = min(number, shape.rows - 1);
  row.i2 = row.i2 * shape.by_group.x + take_digit(&row.i1, shape.by_group);
  return row;
}

// Where the keys that a row sees end.
INLINE int end_key_of(Shape shape, Work work, Row row) { return CAUSAL ? min(work.end_key, (int)row.i1 + shape.seen) : work.end_key; }

#define SCORE(product, row, key)                       \
  ((key) >= end_key_of(shape, work, row) ? -INFINITY \
   : mask_type == ABSENT                 ? scale * (product) \
                                         : fma(scale, product, element_at(mask_type, ROW_OF(mask, row), (key) * mask_stride0)))

// What is taken from the scores before exp(). While all are masked, any finite number will do.
INLINE float centre_of(float largest) { return largest == -INFINITY ? 0 : largest; }

// A slice's sums for a row. After them come its largest score and its total.
INLINE global float* partial_of(global float* partial, Shape shape, uint cache, uint row, uint slice) {
  return partial + (((ulong)cache * shape.rows + row) * shape.by_slices.x + slice) * (HEAD_SIZE + VECTOR);
}

// A row that sees no key becomes zeros.
#define STORE_RESULT(cache, number, chunk, sums, total) \
  WRITE(out, ROW_OF(out, query_row(shape, cache, number)), (chunk)*VECTOR, (sums) * ((total) == 0 ? 0 : 1 / (total)))

// Ends a kernel whose group has gathered its tile's sums, and each row's largest score and total.
#define FINISH_TILE(sums, largest, totals)                                                             \
  for (uint i = get_local_id(0); i < TILE_ROWS * CHUNKS; i += GROUP_SIZE) {                            \
    const uint row = i / CHUNKS, chunk = i % CHUNKS, number = work.first_row + row;                    \
    if (number >= shape.rows) break;                                                                   \
    global float* own = partial_of(partial, shape, work.cache, number, work.slice);                    \
    if (by_slices.x == 1) {                                                                            \
      STORE_RESULT(work.cache, number, chunk, sums[i], totals[row]);                                   \
    } else {                                                                                           \
      ((global Values*)own)[chunk] = sums[i];                                                          \
      if (chunk == 0) *(global float2*)(own + HEAD_SIZE) = (float2)(largest[row], totals[row]);        \
    }                                                                                                  \
  }

typedef struct {
  Values sums;
  float largest, total;
} Share;

INLINE Share merged(Share one, Share other) {
  const float largest = fmax(one.largest, other.largest);
  const float left = exp(one.largest - centre_of(largest)), right = exp(other.largest - centre_of(largest));
  const Share both = {left * one.sums + right * other.sums, largest, left * one.total + right * other.total};
  return both;
}

#if HANDOFF
// Several slices are loaded at once.
INLINE Share merged_slices(const volatile global float* first, uint slices, uint chunk) {
  enum { AT_ONCE = 6 };
  Share share = {(Values)(0), -INFINITY, 0};
#pragma unroll 1
  for (uint start = 0; start < slices; start += AT_ONCE) {
    Share next[AT_ONCE];
    UNROLL for (uint i = 0; i < AT_ONCE; ++i) {
      const volatile global float* own = first + min(start + i, slices - 1) * (HEAD_SIZE + VECTOR);
      const float2 softmax = *(const volatile global float2*)(own + HEAD_SIZE);
      const volatile global float4* quads = (const volatile global float4*)own + 2 * chunk;
      const Share loaded = {(Values)(quads[0], quads[1]), start + i < slices ? softmax.x : -INFINITY, softmax.y};
      next[i] = loaded;
    }
    UNROLL for (uint i = 0; i < AT_ONCE; ++i) share = merged(share, next[i]);
  }
  return share;
}

#define FINISH_SLICE()                                                                                                       \
  global int* counter = counters + quotient(get_group_id(0), by_slices);                                                     \
  if (slices_here > 0 && take_number(counter, &arrivals) == slices_here - 1) {                                               \
    *counter = 0;                                                                                                            \
    for (uint i = get_local_id(0); i < min(shape.rows - work.first_row, (uint)TILE_ROWS) * CHUNKS; i += GROUP_SIZE) {        \
      const uint number = work.first_row + i / CHUNKS;                                                                       \
      const Share share = merged_slices(partial_of(partial, shape, work.cache, number, 0), slices_here, i % CHUNKS);         \
      STORE_RESULT(work.cache, number, i % CHUNKS, share.sums, share.total);                                                 \
    }                                                                                                                        \
  }
#else
#define FINISH_SLICE()
#endif

// 2^lane_bits work-items share the slices of one chunk of a row.
kernel __attribute__((reqd_work_group_size(MERGERS, 1, 1))) void attention_merge(const uint lane_bits, const Divisor by_rows,
                                                                                 ATTENTION_ARGUMENTS) {
  local Share shares[MERGERS];
  const Shape shape = SHAPE;
  const uint id = get_local_id(0), lanes = 1U << lane_bits, item = (uint)get_global_id(0) >> lane_bits, chunk = item % CHUNKS;
  uint cache = item / CHUNKS;
  const uint number = take_digit(&cache, by_rows);
  const bool exists = cache < by_caches.x;
  Share share = {(Values)(0), -INFINITY, 0};
#pragma unroll 2
  for (uint slice = id & (lanes - 1); slice < (exists ? by_slices.x : 0); slice += lanes) {
    const global float* own = partial_of(partial, shape, cache, number, slice);
    const Share next = {((const global Values*)own)[chunk], own[HEAD_SIZE], own[HEAD_SIZE + 1]};
    share = merged(share, next);
  }
  shares[id] = share;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!exists || (id & (lanes - 1)) != 0) return;
  for (uint lane = 1; lane < lanes; ++lane) share = merged(share, shares[id + lane]);
  STORE_RESULT(cache, number, chunk, share.sums, share.total);
}
