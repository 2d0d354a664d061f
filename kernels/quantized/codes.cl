// What the decoders of ggml's block formats share. The host defines BLOCK_WEIGHTS, BLOCK_BYTES and BLOCK_ALIGNMENT.
//
// A decoder's file follows this one. It reads a code vector: the codes of VECTOR_CODES consecutive weights of one block,
// with their scale. It defines:
//
//   CODE_BITS   the width of a code
//   ZERO_CODE   a weight is scale (code - ZERO_CODE) - minimum
//   APART       weights this far apart have their codes in the two halves of a byte
//   CodeVector code_vector_at(Bytes block, uint place, uint high)
//               the code vector from weight place + high APART on, where place / APART is even
//
// A kernel that asks for both values of `high` loads their bytes once.
//
// With SPAN, the blocks have been copied to local memory by spans.cl. With IN_FRAGMENTS, a code vector is a lane's
// share of a line in NVIDIA's matrix instructions: the weights 0, 1, 8 and 9 from its place on.

#if SPAN
#define BLOCK_SPACE local
#else
#define BLOCK_SPACE global
#endif
typedef const BLOCK_SPACE uchar* Bytes;

#ifndef VECTOR_CODES
#ifdef WIDTH
#define VECTOR_CODES 16
#elif VIEW_BYTES / STORED_BYTES == 8
#define VECTOR_CODES 8
#else
#define VECTOR_CODES 4
#endif
#endif

// A byte for each weight.
#if VECTOR_CODES == 16
typedef uint4 Codes;
#define FIRST_WEIGHTS_OF_WORDS ((uint4)(0, 4, 8, 12))
#define LOAD_SHORTS(source) as_uint4(vload8(0, source))
#elif VECTOR_CODES == 8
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
} CodeVector;

#ifdef __NV_CL_C_VERSION
// Each digit of `choice` names one of the eight bytes.
INLINE uint chosen_bytes(uint low, uint high, uint choice) {
  uint word;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(choice));
  return word;
}
#endif

// The lower 16 bits of each word, or with `upper` the others.
INLINE uint halves_of(uint first, uint second, bool upper) {
#ifdef __NV_CL_C_VERSION
  return chosen_bytes(first, second, upper ? 0x7632 : 0x5410);
#else
  return (first >> 16 * upper & 0xffff) | second >> 16 * upper << 16;
#endif
}

// `scale` times a byte below 128.
INLINE float scaled_byte(float scale, uint word, uint byte) {
#ifdef __NV_CL_C_VERSION
  // Conversions are slow there. Among the first digits of 128, the byte adds itself to that.
  return fma(scale, as_float(chosen_bytes(word, as_uint(128.0f), 0x7044 + 0x100 * byte)), -128 * scale);
#else
  return scale * (word >> 8 * byte & 0xff);
#endif
}

INLINE ushort short_at(Bytes source) { return *(const BLOCK_SPACE ushort*)source; }
INLINE float scale_at(Bytes source) { return widen_f16(short_at(source)); }

// The bits that belong to a code vector's weights, of a word that has one for each, as 0 or 16 in each byte.
INLINE Codes fifth_bits(uint bits) {
#if IN_FRAGMENTS
  bits = (bits & 3) | (bits >> 6 & 12);
#endif
  return ((Codes)(bits) >> FIRST_WEIGHTS_OF_WORDS & 15) * 0x02040810 & IN_EACH_BYTE(16);
}

INLINE Codes bytes_at(Bytes source) {
#if IN_FRAGMENTS
  return halves_of(short_at(source), short_at(source + 8), false);
#elif BLOCK_ALIGNMENT == 16
  return *(const BLOCK_SPACE Codes*)source;
#elif VECTOR_CODES == 16 && GROUP_SIZE > 1
  // A GPU has no unaligned loads, and this takes five for eight. The last is short, as the buffer may end there.
  const uint skew = (uint)(size_t)source & 2;
  const BLOCK_SPACE uint* words = (const BLOCK_SPACE uint*)(source - skew);
  const uint4 own = (uint4)(words[0], words[1], words[2], words[3]);
  const uint4 next = (uint4)(own.yzw, (uint)short_at(source + 14));
#ifdef __NV_CL_C_VERSION
  const uint choice = 0x3210 + 0x1111 * skew;
  return (uint4)(chosen_bytes(own.x, next.x, choice), chosen_bytes(own.y, next.y, choice), chosen_bytes(own.z, next.z, choice),
                 chosen_bytes(own.w, next.w, choice));
#else
  return convert_uint4(upsample(next, own) >> (ulong)(8 * skew));
#endif
#else
  return LOAD_SHORTS((const BLOCK_SPACE ushort*)source);
#endif
}

INLINE Codes nibbles_at(Bytes source, uint high) { return bytes_at(source) >> 4 * high & IN_EACH_BYTE(15); }

// The first 16 bytes of Q4_K and Q5_K hold two scales, and six-bit factors of them for each group of 32 weights.
// The code vector is of group + high, where `group` is even.
INLINE CodeVector with_group_scales(Codes codes, Bytes block, uint group, uint high) {
  const uint4 head = *(const BLOCK_SPACE uint4*)block;
  // The scales of an even group and the next, and then their minimums.
  const uint sixes = halves_of(head.y, head.z, group & 2), fours = halves_of(head.w, head.w >> 4, group & 2);
  const uint low_bits = IN_EACH_BYTE(group < 4 ? 63 : 15);
  const uint factors = ((group < 4 ? sixes : fours) & low_bits) | (sixes >> 2 & (IN_EACH_BYTE(63) - low_bits));
  const CodeVector coded = {codes, scaled_byte(widen_f16(head.x), factors, high), scaled_byte(widen_f16(head.x >> 16), factors, 2 + high)};
  return coded;
}
