// How matrix.cl keeps a panel of A or B in local memory and takes blocks out of it.
//
// A panel keeps the orientation it has in global memory: lines along k or along the tile, made of
// 16-byte chunks. Chunk c of line l is stored at c ^ SWIZZLE(l), so that the lines that a warp reads
// together fall into different banks without any padding.

#define CHUNK (16 / STORED_BYTES)
#define CHUNKS(X) ((X##_ALONG_K ? DEPTH : X##_TILE) / CHUNK)
#define LINES(X) (X##_ALONG_K ? X##_TILE : DEPTH)
#define PANEL_BYTES(X) (X##_TILE * DEPTH * STORED_BYTES)

#if STORED_BYTES == 2
#define SWIZZLE(X, line) ((line) * (CHUNKS(X) < 8 ? CHUNKS(X) : 8) / 8 % (CHUNKS(X) < 8 ? CHUNKS(X) : 8))
#elif COMPLEX
#define SWIZZLE(X, line) ((line) % 2 * 4 + (line) / 2 % 2 * 2)
#else
#define SWIZZLE(X, line) ((line) % 4 * 2)
#endif
#define CHUNK_OFFSET(X, line, chunk) (((line)*CHUNKS(X) + ((chunk) ^ SWIZZLE(X, line))) * 16)

// A work-item copies the same chunk of every LINE_STEP-th line.
#define LINE_STEP(X) (GROUP_SIZE / CHUNKS(X))
#define COPIES(X) ((LINES(X) + LINE_STEP(X) - 1) / LINE_STEP(X))
#define MY_LINE(X) (id / CHUNKS(X))
#define MY_PLACE(X) (id % CHUNKS(X) * CHUNK)

// As in tiled_panel.cl. A viewed factor lies along k, and is aligned.
#define OPEN_PANELS(X, x, start)                                                                        \
  const long x##_step = X##_ALONG_K ? 1 : ld##x;                                                        \
  const global stored* x##_next = x + ORIGIN(X, x, start) + (long)MY_LINE(X) * ld##x + MY_PLACE(X);     \
  Line x##_lines[COPIES(X)];                                                                            \
  UNROLL for (int i = 0; i < (X##_VIEWED ? COPIES(X) : 0); ++i) x##_lines[i] = TILE_LINE(MY_LINE(X) + i * LINE_STEP(X));

// A chunk is copied whole if its operand is aligned. Otherwise it goes in parts, and `count` says how many elements lie
// before the edge. No asynchronous copy is as short as 16 bits, so a line that starts at an odd one passes through
// registers.
#define WAITS_FOR_COPIES (!ALIGNED && STORED_BYTES == 2)
#if ALIGNED
#define COPY_CHUNK(copy, target, source, count, wanted) copy(16, target, source, (count) > 0 && (wanted))
#elif STORED_BYTES == 8
#define COPY_CHUNK(copy, target, source, count, wanted) \
  UNROLL for (int e = 0; e < 2; ++e) copy(8, (target) + 8 * e, (source) + e, (count) > e && (wanted))
#else
INLINE bytes16 gathered(const global stored* source, int count) {
  if (count >= 8) {
    const global uint* inner = (const global uint*)(source + 1);
    const uint4 high = (uint4)(inner[0], inner[1], inner[2], source[7]);
    return (uint4)(source[0], high.xyz >> 16) | high << 16;
  }
  uint parts[8];
  UNROLL for (int e = 0; e < 8; ++e) parts[e] = e < count ? source[e] : 0;
  return (bytes16)(parts[0] | parts[1] << 16, parts[2] | parts[3] << 16, parts[4] | parts[5] << 16, parts[6] | parts[7] << 16);
}
#define COPY_CHUNK(copy, target, source, count, wanted)                                    \
  if ((count) < 8 || !(wanted) || (size_t)(source) % 4 != 0) {                             \
    *(local bytes16*)(target) = gathered(source, (wanted) ? (count) : 0);                  \
  } else if ((size_t)(source) % 16 == 0) {                                                 \
    copy(16, target, source, true);                                                        \
  } else {                                                                                 \
    UNROLL for (int e = 0; e < 4; ++e) copy(4, (target) + 4 * e, (source) + 2 * e, true); \
  }
#endif

// Issues share `share` of `shares` of this work-item's copies, for the panel that begins so far `ahead` of the next one.
// If that is ragged, zeros come beyond its `depth`. Otherwise `depth` only says whether there is a panel.
#define COPY_SHARE(X, x, panel, is_ragged, ahead, depth, share, shares)                                                  \
  UNROLL for (int i = 0; i < COPIES(X); ++i) {                                                                           \
    const int line = MY_LINE(X) + i * LINE_STEP(X), place = MY_PLACE(X);                                                 \
    if (i * (shares) / COPIES(X) != (share) || (LINES(X) % LINE_STEP(X) != 0 && line >= LINES(X))) continue;             \
    const uint offset = CHUNK_OFFSET(X, MY_LINE(X) + i * LINE_STEP(X) % 8, id % CHUNKS(X)) +                             \
                        i * LINE_STEP(X) / 8 * 8 * CHUNKS(X) * 16;                                                       \
    if (X##_VIEWED) {                                                                                                    \
      const Step step_in_k = step_at(view, next_k + (ahead) + place, !(is_ragged) || place < (depth));                   \
      if ((is_ragged) || (depth)) copy_vector((panel) + offset, view, x##_lines[i], step_in_k);                          \
      continue;                                                                                                          \
    }                                                                                                                    \
    const global stored* source = line_address(x##_next + (ahead)*x##_step, ld##x, i * LINE_STEP(X) * STORED_BYTES);     \
    if (is_ragged) {                                                                                                     \
      COPY_CHUNK(ASYNC_COPY_OR_ZERO, (panel) + offset, source, (X##_ALONG_K ? depth : x##_width) - place,                \
                 line < (X##_ALONG_K ? x##_width : depth));                                                              \
    } else {                                                                                                             \
      COPY_CHUNK(ASYNC_COPY_IF, (panel) + offset, source, X##_ALONG_K ? CHUNK : x##_width - place,                         \
                 (!X##_ALONG_K || line < x##_width) && (depth));                                                         \
    }                                                                                                                    \
  }

// The byte offset from which this lane reads the block at depth 0 that starts `start` into the tile.
// The two factors of the instruction want their quarters in different orders.
#if STORED_BYTES == 2
#define FAR_ACROSS(is_left) ((is_left) ? lane / 8 % 2 : lane / 16)
#define FAR_IN_K(is_left) FAR_ACROSS(!(is_left))
#define FIRST_BLOCK(X, start, is_left)                                                        \
  (X##_ALONG_K ? CHUNK_OFFSET(X, (start) + 8 * FAR_ACROSS(is_left) + lane % 8, FAR_IN_K(is_left)) \
               : CHUNK_OFFSET(X, 8 * FAR_IN_K(is_left) + lane % 8, (start) / 8 + FAR_ACROSS(is_left)))
#elif COMPLEX
#define FIRST_BLOCK(X, start, is_left) \
  (X##_ALONG_K ? CHUNK_OFFSET(X, (start) + lane / 4, lane % 4) : CHUNK_OFFSET(X, lane % 4, (start) + lane / 4))
#else
#define FIRST_BLOCK(X, start, is_left)                                         \
  (X##_ALONG_K ? CHUNK_OFFSET(X, (start) + lane / 4, lane % 4 / 2) + lane % 2 * 8 \
               : CHUNK_OFFSET(X, lane % 4, ((start) + lane / 4) / 2) + lane / 4 % 2 * 8)
#endif

// Moves an offset by whole lines and by bytes within a line. The swizzle repeats after 128 bytes,
// and below that a move is an exclusive or, because `start` is a multiple of the warp's extent.
#define MOVED_(X, offset, lines, bytes) (((offset) ^ (bytes) % 128) + (bytes) / 128 * 128 + (lines)*CHUNKS(X) * 16)
#define MOVED(X, offset, across, in_k) \
  (X##_ALONG_K ? MOVED_(X, offset, across, (in_k)*STORED_BYTES) : MOVED_(X, offset, in_k, (across)*STORED_BYTES))

#if STORED_BYTES == 2
#define READ_BLOCK(X, block, panel, first, across, in_k)          \
  if (X##_ALONG_K) {                                              \
    LOAD_BLOCK(block, (panel) + MOVED(X, first, across, in_k), ""); \
  } else {                                                        \
    LOAD_BLOCK(block, (panel) + MOVED(X, first, across, in_k), ".trans"); \
  }
#elif COMPLEX
#define READ_BLOCK(X, block, panel, first, across, in_k)                                               \
  UNROLL for (int h = 0; h < 2; ++h) {                                                                 \
    const number factor = *(const local number*)((panel) + MOVED(X, first, (across) + 8 * h, in_k)); \
    (block).re.word[h] = factor.x;                                                                     \
    (block).im.word[h] = conjugate_if(CONJUGATE_##X, factor).y;                                        \
  }
#else
#define READ_BLOCK(X, block, panel, first, across, in_k) \
  UNROLL for (int h = 0; h < 2; ++h)(block).word[h] = *(const local double*)((panel) + MOVED(X, first, (across) + 8 * h, in_k));
#endif

// A complex product is four real ones. Its real sums come first, then the imaginary ones.
#if COMPLEX
typedef struct {
  Block re, im;
} Factors;
typedef double4 SumPair;
#define SUM_AT(sums, e) (sums)[e], (sums)[4 + (e)]
#define MULTIPLY_BLOCKS(sums, left, right, side)                       \
  const Block negated = {{-(left).im.word[0], -(left).im.word[1]}};    \
  MATRIX_MULTIPLY_ADD(sums, (left).re, (right).re, side);              \
  MATRIX_MULTIPLY_ADD((sums) + 4, (left).re, (right).im, side);        \
  MATRIX_MULTIPLY_ADD(sums, negated, (right).im, side);                \
  MATRIX_MULTIPLY_ADD((sums) + 4, (left).im, (right).re, side)
#else
typedef Block Factors;
typedef JOIN(REAL, 2) SumPair;
#define SUM_AT(sums, e) (sums)[e]
#define MULTIPLY_BLOCKS MATRIX_MULTIPLY_ADD
#endif
