// What the decoders of ggml's block formats share. The host defines BLOCK_WEIGHTS, BLOCK_BYTES and BLOCK_ALIGNMENT.
//
// A decoder's file follows this one. It reads a piece, which is PIECE consecutive weights of one block, and defines:
//
//   ZERO_CODE   a weight is scale (code - ZERO_CODE) - minimum
//   APART       weights this far apart have their codes in the two halves of a byte
//   Piece piece_at(const global uchar* block, uint place, uint high)
//               the piece from weight place + high APART on, where place / APART is even
//
// A kernel that asks for both values of `high` loads their bytes once.

#ifndef PIECE
#ifdef WIDTH
#define PIECE 16
#elif VIEW_BYTES / STORED_BYTES == 8
#define PIECE 8
#else
#define PIECE 4
#endif
#endif

// A byte for each weight.
#if PIECE == 16
typedef uint4 Codes;
#define FIRST_WEIGHTS_OF_WORDS ((uint4)(0, 4, 8, 12))
#define LOAD_SHORTS(source) as_uint4(vload8(0, source))
#elif PIECE == 8
typedef uint2 Codes;
#define FIRST_WEIGHTS_OF_WORDS ((uint2)(0, 4))
#define LOAD_SHORTS(source) as_uint2(vload4(0, source))
#else
typedef uint Codes;
#define FIRST_WEIGHTS_OF_WORDS 0
#define LOAD_SHORTS(source) as_uint(vload2(0, source))
#endif
#define IN_EACH_BYTE(value) (0x01010101U * (value))

typedef struct {
  Codes codes;
  float scale, minimum;
} Piece;

INLINE float scale_at(const global uchar* source) { return widen_f16(*(const global ushort*)source); }

INLINE Codes bytes_at(const global uchar* source) {
#if BLOCK_ALIGNMENT == 16
  return *(const global Codes*)source;
#elif PIECE == 16 && GROUP_SIZE > 1
  // A GPU has no unaligned loads, and this takes five for eight. The last is short, as the buffer may end there.
  const uint skew = (uint)(size_t)source & 2;
  const global uint* words = (const global uint*)(source - skew);
  const uint4 own = (uint4)(words[0], words[1], words[2], words[3]);
  const uint4 next = (uint4)(own.yzw, (uint)((const global ushort*)source)[7]);
  return convert_uint4(upsample(next, own) >> (ulong)(8 * skew));
#else
  return LOAD_SHORTS((const global ushort*)source);
#endif
}

INLINE Codes nibbles_at(const global uchar* source, uint high) { return bytes_at(source) >> 4 * high & IN_EACH_BYTE(15); }

// The first 16 bytes of Q4_K and Q5_K hold two scales, and six-bit factors of them for each group of 32 weights.
INLINE Piece with_group_scales(Codes codes, const global uchar* block, uint group) {
  const uint4 head = *(const global uint4*)block;
  const uint4 bytes = head >> 8 * (group % 4);
  const uint2 factors = group < 4 ? bytes.yz & 63 : ((uint2)(bytes.w, bytes.w >> 4) & 15) | (bytes.yz >> 2 & 48);
  const Piece piece = {codes, widen_f16(head.x) * factors.x, widen_f16(head.x >> 16) * factors.y};
  return piece;
}
