// Prepares the floats of A and B for warpgroup.cl, in lines along k that are padded with zeros to a multiple of 64.
//   SPLIT  Each float is the exact sum of three bf16 numbers. For every 64 of k, a line has their low, middle and high parts.
//   TF32   Each float is rounded to 11 significant bits.
// A work-item takes 8 floats of a line, four neighbours 32, and the first `vectors_a` work on A.

#define PART_ARGUMENTS(x)                                                                                   \
  const global float *restrict x, const long offset_##x, const int ld_##x, const long stride_##x,           \
      const int along_k_##x, const Divisor lines_##x, const int vectors_##x, const long target_##x
#define OWN(name) (is_a ? name##a : name##b)

// Keeps the upper `bits` bits. Where rounding would overflow, it truncates. A NaN stays one.
INLINE uint8 rounded(float8 values, int bits) {
  const uint8 whole = as_uint8(values), size = whole & 0x7fffffff, step = 1U << (32 - bits);
  return select(select(whole + step / 2, whole, size + step / 2 >= 0x7f800000), whole | 0x400000, size > 0x7f800000) & -step;
}

kernel void gemm_parts(PART_ARGUMENTS(a), PART_ARGUMENTS(b), const int k, const Divisor by_spans, global ushort* restrict scratch) {
  const bool is_a = get_global_id(0) < vectors_a;
  const uint id = get_global_id(0) - (is_a ? 0 : vectors_a);
  if (id >= OWN(vectors_)) return;
  // Neighbours follow the direction in which the source is contiguous.
  uint matrix = id / 4, line, span;
  if (OWN(along_k_)) {
    span = take_digit(&matrix, by_spans);
    line = take_digit(&matrix, OWN(lines_));
  } else {
    line = take_digit(&matrix, OWN(lines_));
    span = take_digit(&matrix, by_spans);
  }
  const uint p = 32 * span + id % 4 * 8;
  const long step = OWN(along_k_) ? 1 : OWN(ld_);
  const long first = OWN(offset_) + matrix * OWN(stride_) + line * (long)(OWN(along_k_) ? OWN(ld_) : 1) + p * step;
  const global float* source = (is_a ? a : b) + first;
  float8 values;
  if (step == 1 && first % 4 == 0 && p + 8 <= k) {
    values = (float8)(((const global float4*)source)[0], ((const global float4*)source)[1]);
  } else {
#define VALUE(e) (p + e < k ? source[e * step] : 0)
    values = (float8)(VALUE(0), VALUE(1), VALUE(2), VALUE(3), VALUE(4), VALUE(5), VALUE(6), VALUE(7));
  }

  const long place = ((long)matrix * OWN(lines_).x + line) * 32 * by_spans.x + p;
#if TF32
  *(global uint8*)(scratch + OWN(target_) + 2 * place) = rounded(values, 19);
#else
  global ushort* target = scratch + OWN(target_) + place / 64 * 3 * 64 + place % 64;
  // An infinity goes into the low part, which meets only the other factor's high part, and leaves its sign in its own.
  const int8 is_infinite = isinf(values);
  const float8 infinities = select((float8)0, values, is_infinite);
  values = select(values, copysign((float8)1, values), is_infinite);
  UNROLL for (int part = 2; part >= 0; --part) {
    const uint8 bits = rounded(part == 0 ? values + infinities : values, 16);
    *(global uint4*)(target + 64 * part) = bits.even >> 16 | bits.odd;
    values -= as_float8(bits);
  }
#endif
}
