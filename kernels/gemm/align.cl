// Copies A, B or both so that each line is padded with zeros to `pitch` elements, a multiple of 16 bytes. Each
// work-item writes 16 bytes, and the first work on A. A factor of another type is converted.

#define ALIGNED_VECTOR (16 / STORED_BYTES)
typedef struct {
  long offset;
  int ld;
  long stride;
  int length, lines, vectors;
  long target;
  int pitch;
} Copy;
#define OWN(member) (is_a ? of_a.member : of_b.member)

kernel void gemm_align(const global stored_A* restrict a, const Copy of_a, const global stored_B* restrict b, const Copy of_b,
                       global stored* restrict scratch) {
  const bool is_a = get_global_id(0) < of_a.vectors;
  const uint id = get_global_id(0) - (is_a ? 0 : of_a.vectors);
  if (id >= OWN(vectors)) return;
  const uint length = OWN(length), vectors_per_line = OWN(pitch) / ALIGNED_VECTOR;
  const uint line = id / vectors_per_line, place = (id - line * vectors_per_line) * ALIGNED_VECTOR;
  const uint matrix = line / OWN(lines);
  const long first = OWN(offset) + matrix * OWN(stride) + (long)(line - matrix * OWN(lines)) * OWN(ld) + place;

  union {
    elements16 whole;
    stored part[ALIGNED_VECTOR];
  } vector;
#if SHORT_A || SHORT_B || FLOAT_A || FLOAT_B
#if FLOAT_B
  if (!is_a && first % 4 == 0 && place + ALIGNED_VECTOR <= length) {
    const float4 low = *(const global float4*)(b + first), high = *(const global float4*)(b + first + 4);
    vector.whole = (elements16)(narrow(low.x), narrow(low.y), narrow(low.z), narrow(low.w), narrow(high.x), narrow(high.y), narrow(high.z), narrow(high.w));
  } else
#endif
  UNROLL for (int e = 0; e < ALIGNED_VECTOR; ++e) vector.part[e] = place + e >= length ? 0 : narrow(is_a ? widen_A(a[first + e]) : widen_B(b[first + e]));
#else
  const global stored* source = (is_a ? a : b) + first;
  if (!OCLGRIND && (OWN(offset) | OWN(stride) | OWN(ld) | length) % ALIGNED_VECTOR == 0) {
    vector.whole = place < length ? *(const global elements16*)source : (elements16)(0);
  } else {
    UNROLL for (int e = 0; e < ALIGNED_VECTOR; ++e) vector.part[e] = place + e < length ? source[e] : (stored)(0);
  }
#endif
  global stored* target = scratch + OWN(target) + (long)id * ALIGNED_VECTOR;
#if OCLGRIND
  UNROLL for (int e = 0; e < ALIGNED_VECTOR; ++e) target[e] = vector.part[e];
#else
  *(global elements16*)target = vector.whole;
#endif
}
