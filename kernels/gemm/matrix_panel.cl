// How matrix.cl keeps a panel of A or B in local memory and takes blocks out of it.
//
// A panel keeps the orientation it has in global memory: lines along k or along the tile, made of 16-byte chunks. Chunk
// c of line l is stored at c ^ swizzle(l), so that the lines that a warp reads together fall into different banks
// without any padding.

#define CHUNK (16 / STORED_BYTES)

// It repeats after 8 lines. Across k, that of the wider types repeats after the 4 lines of one block.
INLINE uint swizzle(Share share, uint line) {
  const uint chunks = min(share.pitch / CHUNK, 8);
  if (STORED_BYTES == 2 || (STORED_BYTES == 4 && share.first.along_k)) return line * chunks / 8 % chunks;
  return STORED_BYTES == 16 ? line % 2 * 4 + line / 2 % 2 * 2 : line % 4 * chunks / 8 * 2;
}

INLINE uint swizzled(Share share, uint line, uint place) { return line * share.pitch + (place ^ swizzle(share, line) * CHUNK); }

// What does not affect the swizzle is added apart, so that it becomes a part of the instruction.
INLINE int target_of(Share share, int load) {
  const int lines = lines_to(share, load), places = places_to(share, load);
  return swizzled(share, share.first.line + lines % 8, share.first.place + places % (8 * CHUNK)) + lines / 8 * 8 * share.pitch +
         places / (8 * CHUNK) * 8 * CHUNK;
}

// The byte from which this lane reads the block at depth 0 that starts `start` into the tile.
INLINE uint first_block(Share share, uint start, bool is_left) {
  const uint lane = get_local_id(0) % 32;
#if STORED_BYTES == 2
  // Eight lanes give the lines of a quarter, and the two factors want their quarters in different orders.
  const uint across = start + 8 * (is_left ? lane / 8 % 2 : lane / 16), in_k = 8 * (is_left ? lane / 16 : lane / 8 % 2);
  const uint line = lane % 8;
#else
  const uint across = start + lane / 4, in_k = lane % 4, line = 0;
#endif
  return STORED_BYTES * (share.first.along_k ? swizzled(share, across + line, in_k) : swizzled(share, in_k + line, across));
}

// Where it reads a later block, in the panel so far into `memory`. The swizzle repeats after 128 bytes, and below that a
// move is an exclusive or, as it shares no bit with `start`. The rest is added to the pointer: in an unsigned sum it
// could wrap, so each block's address would take a register.
INLINE const local uchar* later_block(const local uchar* memory, uint panel, Share share, uint first, int across, int in_k) {
  const int lines = share.first.along_k ? across : in_k, bytes = (share.first.along_k ? in_k : across) * STORED_BYTES;
  return memory + (panel + (first ^ bytes % 128)) + (bytes / 128 * 128 + lines * share.pitch * STORED_BYTES);
}

// A work-item's Factors are its part of a block 16 wide.
#if STORED_BYTES == 2
typedef float Sum;
typedef Block Factors;
#define MULTIPLY_BLOCKS MATRIX_MULTIPLY_ADD

INLINE Factors read_block(local uchar* memory, uint panel, Share share, uint first, int across, int in_k, bool is_conjugated) {
  Factors block;
  if (share.first.along_k) {
    LOAD_BLOCK(block, later_block(memory, panel, share, first, across, in_k), "");
  } else {
    LOAD_BLOCK(block, later_block(memory, panel, share, first, across, in_k), ".trans");
  }
  return block;
}
#else
// Floats stay floats until they are multiplied.
typedef double Sum;
typedef struct {
  number near, far;
} Factors;

INLINE Factors read_block(local uchar* memory, uint panel, Share share, uint first, int across, int in_k, bool is_conjugated) {
  const Factors block = {conjugate_if(is_conjugated, *(const local number*)(later_block(memory, panel, share, first, across, in_k))),
                         conjugate_if(is_conjugated, *(const local number*)(later_block(memory, panel, share, first, across + 8, in_k)))};
  return block;
}

INLINE Block real_block(Factors factors) {
  const Block block = {{real_part(factors.near), real_part(factors.far)}};
  return block;
}

#if COMPLEX
INLINE Block imaginary_block(Factors factors, int sign) {
  const Block block = {{sign < 0 ? -(double)factors.near.y : factors.near.y, sign < 0 ? -(double)factors.far.y : factors.far.y}};
  return block;
}

// A complex product is four real ones. Its real sums come first, then the imaginary ones.
#define MULTIPLY_BLOCKS(sums, left, right, side)                                         \
  MATRIX_MULTIPLY_ADD(sums, real_block(left), real_block(right), side);                  \
  MATRIX_MULTIPLY_ADD((sums) + 4, real_block(left), imaginary_block(right, 1), side);    \
  MATRIX_MULTIPLY_ADD(sums, imaginary_block(left, -1), imaginary_block(right, 1), side); \
  MATRIX_MULTIPLY_ADD((sums) + 4, imaginary_block(left, 1), real_block(right), side)
#else
#define MULTIPLY_BLOCKS(sums, left, right, side) MATRIX_MULTIPLY_ADD(sums, real_block(left), real_block(right), side)
#endif
#endif

// Sums e and e + 1 of an instruction, as numbers.
#if COMPLEX
typedef JOIN(REAL, 4) SumPair;
INLINE SumPair pair_at(const Sum sums[8], int e) { return (SumPair)((real)sums[e], (real)sums[4 + e], (real)sums[e + 1], (real)sums[5 + e]); }
#else
typedef JOIN(REAL, 2) SumPair;
INLINE SumPair pair_at(const Sum sums[4], int e) { return (SumPair)((real)sums[e], (real)sums[e + 1]); }
#endif
