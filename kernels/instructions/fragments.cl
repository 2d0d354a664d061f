// What any matrix instruction's layout file gives, and how its factors are read.
//
// The WAVE lanes of a wave together add a UNIT_LEFT x UNIT_K block times a UNIT_K x UNIT_RIGHT block to their Sums,
// through MULTIPLY(left, right, sums). A lane holds LEFT_VECTORS vectors of the left factor. Vector r lies in line
// LEFT_LINE(lane, r) and goes along k from LEFT_K(lane, r); the right factor likewise. Element e of a lane's sums
// belongs to the lines SUM_LEFT(lane, e) and SUM_RIGHT(lane, e).

#ifndef WAVE_ATTRIBUTE
#define WAVE_ATTRIBUTE
#endif

#define SUM_COUNT (UNIT_LEFT * UNIT_RIGHT / WAVE)
typedef union {
  Sums whole;
  number part[SUM_COUNT];
} SumParts;

// Reads a lane's vectors of the block that begins at `first`, in local memory whose lines go along k.
#define READ_FRAGMENT(SIDE, Vector, vectors, first, pitch)    \
  UNROLL for (int r = 0; r < SIDE##_VECTORS; ++r)          \
    vectors[r] = *(const local Vector*)((first) + SIDE##_LINE(lane, r) * (pitch) + SIDE##_K(lane, r));

// Stores 16 bytes that lie across the lines. 16-bit elements come with those of the next k, which make whole words.
INLINE void put_transposed(local stored* first, int pitch, bytes16 chunk, bytes16 next) {
#if STORED_BYTES == 2
  const uint4 even = (chunk & 0xffff) | next << 16, odd = chunk >> 16 | (next & 0xffff0000);
  const uint words[8] = {even.x, odd.x, even.y, odd.y, even.z, odd.z, even.w, odd.w};
  UNROLL for (int e = 0; e < 8; ++e) *(local uint*)(first + e * pitch) = words[e];
#elif STORED_BYTES == 4
  const uint words[4] = {chunk.x, chunk.y, chunk.z, chunk.w};
  UNROLL for (int e = 0; e < 4; ++e) first[e * pitch] = as_float(words[e]);
#else
  first[0] = as_double(chunk.lo);
  first[pitch] = as_double(chunk.hi);
#endif
}
