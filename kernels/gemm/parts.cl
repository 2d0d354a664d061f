// Prepares the floats of A and B for warpgroup.cl, in lines along k that are padded with zeros to a multiple of 64.
//   SPLIT  Each float is the exact sum of three bf16 numbers. For every 64 of k, a line has their low, middle and high parts.
//   TF32   Each float is rounded to 11 significant bits.
// A work-item takes 8 floats of a line, four neighbours 32, and the first work on A.

typedef struct {
  long offset;
  int ld;
  long stride;
  int along_k;
  Divisor lines;
  int vectors;
  long target;
} Factor;
#define OWN(member) (is_a ? of_a.member : of_b.member)

// Keeps the upper `bits` bits. Where rounding would overflow, it truncates. A NaN stays one.
INLINE uint8 rounded(float8 values, int bits) {
  const uint8 whole = as_uint8(values), size = whole & 0x7fffffff, step = 1U << (32 - bits);
  return select(select(whole + step / 2, whole, size + step / 2 >= 0x7f800000), whole | 0x400000, size > 0x7f800000) & -step;
}

kernel void gemm_parts(const global float* restrict a, const Factor of_a, const global float* restrict b, const Factor of_b, const int k,
                       const Divisor by_spans, global ushort* restrict scratch) {
  const bool is_a = get_global_id(0) < of_a.vectors;
  const uint id = get_global_id(0) - (is_a ? 0 : of_a.vectors);
  if (id >= OWN(vectors)) return;
  // Neighbours follow the direction in which the source is contiguous.
  uint matrix = id / 4, line, span;
  if (OWN(along_k)) {
    span = take_digit(&matrix, by_spans);
    line = take_digit(&matrix, OWN(lines));
  } else {
    line = take_digit(&matrix, OWN(lines));
    span = take_digit(&matrix, by_spans);
  }
  const uint p = 32 * span + id % 4 * 8;
  const long step = OWN(along_k) ? 1 : OWN(ld);
  const long first = OWN(offset) + matrix * OWN(stride) + line * (long)(OWN(along_k) ? OWN(ld) : 1) + p * step;
  const global float* source = (is_a ? a : b) + first;
  float8 values;
  if (step == 1 && first % 4 == 0 && p + 8 <= k) {
    values = (float8)(((const global float4*)source)[0], ((const global float4*)source)[1]);
  } else {
#define VALUE(e) (p + e < k ? source[e * step] : 0)
    values = (float8)(VALUE(0), VALUE(1), VALUE(2), VALUE(3), VALUE(4), VALUE(5), VALUE(6), VALUE(7));
  }

  const long place = ((long)matrix * OWN(lines).x + line) * 32 * by_spans.x + p;
#if TF32
  *(global uint8*)(scratch + OWN(target) + 2 * place) = rounded(values, 19);
#else
  global ushort* target = scratch + OWN(target) + place / 64 * 3 * 64 + place % 64;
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
