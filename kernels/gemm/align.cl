// Copies A, B or both so that each line is padded with zeros to `pitch` elements, a multiple of 16 bytes. Each
// work-item writes 16 bytes, and the first `vectors_a` work on A. A factor of another type is converted.

#define ALIGNED_VECTOR (16 / STORED_BYTES)
#define COPY_ARGUMENTS(X, x)                                                                                 \
  const global stored_##X *restrict x, const long offset_##x, const int ld_##x, const long stride_##x,       \
      const int length_##x, const int lines_##x, const int vectors_##x, const long target_##x, const int pitch_##x
#define OWN(name) (is_a ? name##a : name##b)

kernel void gemm_align(COPY_ARGUMENTS(A, a), COPY_ARGUMENTS(B, b), global stored* restrict scratch) {
  const bool is_a = get_global_id(0) < vectors_a;
  const uint id = get_global_id(0) - (is_a ? 0 : vectors_a);
  if (id >= OWN(vectors_)) return;
  const uint length = OWN(length_), vectors_per_line = OWN(pitch_) / ALIGNED_VECTOR;
  const uint line = id / vectors_per_line, place = (id - line * vectors_per_line) * ALIGNED_VECTOR;
  const uint matrix = line / OWN(lines_);
  const long first = OWN(offset_) + matrix * OWN(stride_) + (long)(line - matrix * OWN(lines_)) * OWN(ld_) + place;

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
  if (!OCLGRIND && (OWN(offset_) | OWN(stride_) | OWN(ld_) | length) % ALIGNED_VECTOR == 0) {
    vector.whole = place < length ? *(const global elements16*)source : (elements16)(0);
  } else {
    UNROLL for (int e = 0; e < ALIGNED_VECTOR; ++e) vector.part[e] = place + e < length ? source[e] : (stored)(0);
  }
#endif
  global stored* target = scratch + OWN(target_) + (long)id * ALIGNED_VECTOR;
#if OCLGRIND
  UNROLL for (int e = 0; e < ALIGNED_VECTOR; ++e) target[e] = vector.part[e];
#else
  *(global elements16*)target = vector.whole;
#endif
}
