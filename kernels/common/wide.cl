// A CPU's vectors of WIDTH reals. Its compiler finds neither these loads nor the transposition by itself.

#ifdef WIDTH
typedef JOIN(REAL, WIDTH) wide;
typedef union {
  wide whole;
  real part[WIDTH];
} WideParts;

// For the real types. The source need not be aligned.
#ifdef widen_short
INLINE wide load_shorts(const global ushort* source) {
  WideParts parts;
  UNROLL for (int i = 0; i < WIDTH; ++i) parts.part[i] = widen_short(source[i]);
  return parts.whole;
}
#endif
#if !COMPLEX
INLINE wide load_wide(const global stored* source) {
#if STORED_BYTES == 2
  return load_shorts(source);
#elif OCLGRIND
  WideParts parts;
  UNROLL for (int i = 0; i < WIDTH; ++i) parts.part[i] = source[i];
  return parts.whole;
#else
  return JOIN(vload, WIDTH)(0, source);
#endif
}
#endif
#endif

// Each round moves one bit of an element's index from its place in the vector to the number of the vector.
#define TRANSPOSE(type, lines, count)                                       \
  UNROLL for (int round = 1; round < (count); round *= 2) {                 \
    type next[count];                                                       \
    UNROLL for (int i = 0; i < (count) / 2; ++i) {                          \
      next[i] = (type)(lines[2 * i].even, lines[2 * i + 1].even);           \
      next[(count) / 2 + i] = (type)(lines[2 * i].odd, lines[2 * i + 1].odd); \
    }                                                                       \
    UNROLL for (int i = 0; i < (count); ++i) lines[i] = next[i];            \
  }
