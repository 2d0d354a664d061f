// Copies the blocks of SPAN weights of a line to local memory, in whole vectors from the last multiple of 16 bytes on.
// SPAN_SHARERS work-items do that together. The kernel then finds the first block at skew_of() from the target.

#define SPAN_BYTES (SPAN / BLOCK_WEIGHTS * BLOCK_BYTES)
#define SPAN_VECTORS ((SPAN_BYTES + 31 - BLOCK_ALIGNMENT) / 16)
#define MY_VECTORS ((SPAN_VECTORS + SPAN_SHARERS - 1) / SPAN_SHARERS)

// A work-item's part of one copy.
typedef struct {
  const global uchar* first;
  // The bytes from there to the end of what may be read, or enough for the span.
  int left;
} SpanCopy;

INLINE uint skew_after(const global uchar* span, uint bytes) { return BLOCK_ALIGNMENT == 16 ? 0 : ((uint)(size_t)span + bytes) % 16; }
INLINE uint skew_of(const global uchar* span) { return skew_after(span, 0); }

INLINE SpanCopy span_copy(const global uchar* span, int bytes, uint sharer) {
  const int place = 16 * sharer - skew_of(span);
  const SpanCopy copy = {span + place, bytes - place};
  return copy;
}

INLINE bool has_vector(int i, uint sharer) { return (i + 1) * SPAN_SHARERS <= SPAN_VECTORS || i * SPAN_SHARERS + sharer < SPAN_VECTORS; }

#ifdef ASYNC_COMMIT
// Beyond the end there are zeros, which decode to zeros.
INLINE void start_copy(local uchar* target, SpanCopy copy, uint sharer) {
  UNROLL for (int i = 0; i < MY_VECTORS; ++i) {
    const int place = 16 * SPAN_SHARERS * i;
    if (has_vector(i, sharer)) ASYNC_COPY_SOME(target + 16 * sharer + place, copy.first + place, clamp(copy.left - place, 0, 16));
  }
}
#else
INLINE void fetch_vectors(uint4 vectors[MY_VECTORS], SpanCopy copy, uint sharer) {
  UNROLL for (int i = 0; i < MY_VECTORS; ++i) {
    const int place = 16 * SPAN_SHARERS * i;
    vectors[i] = 0;
    if (has_vector(i, sharer) && place + 16 <= copy.left) vectors[i] = *(const global uint4*)(copy.first + place);
  }
}

INLINE void put_vectors(local uchar* target, const uint4 vectors[MY_VECTORS], SpanCopy copy, uint sharer) {
  target += 16 * sharer;
  UNROLL for (int i = 0; i < MY_VECTORS; ++i) {
    if (has_vector(i, sharer)) *(local uint4*)(target + 16 * SPAN_SHARERS * i) = vectors[i];
  }
  // The buffer may end within a vector.
  const int cut = copy.left & ~15;
  if (BLOCK_ALIGNMENT == 16 || copy.left <= 0 || cut % (16 * SPAN_SHARERS) != 0 || cut / 16 + sharer >= SPAN_VECTORS) return;
#pragma unroll 1
  for (int place = cut; place < copy.left; ++place) target[place] = copy.first[place];
}
#endif
