// The dot product of 16 coded weights with as many floats. It multiplies the bare codes, and scales their sum.
// The floats are prepared once for many code vectors:
//
//   Factors factors_of(Weights floats)
//   Sum add_product(Sum sum, CodeVector coded, Factors factors)
//   float total_of(Sum sum)

INLINE float sum_of(float16 values) {
  const float8 eight = values.lo + values.hi;
  const float4 four = eight.lo + eight.hi;
  return (four.x + four.z) + (four.y + four.w);
}

#if GROUP_SIZE == 1
// A CPU keeps a vector of sums, and adds that up once.
typedef float16 Sum;
typedef float16 Factors;
INLINE Factors factors_of(Weights floats) { return floats; }
INLINE Sum add_product(Sum sum, CodeVector coded, Factors factors) { return sum + weights_of(coded) * factors; }
INLINE float total_of(Sum sum) { return sum_of(sum); }

#elif LIMBS
// The floats become multiples of one unit, with 15 bits and a sign in each of LIMBS limbs.
typedef float Sum;
typedef struct {
  uint pairs[LIMBS][VECTOR_CODES / 2];
  // What the products with ZERO_CODE take away.
  int starts[LIMBS];
  float unit, total;
} Factors;

INLINE Factors factors_of(Weights floats) {
  WeightParts rests = {floats};
  float largest = 0x1p-100f;
  UNROLL for (int i = 0; i < VECTOR_CODES; ++i) largest = fmax(largest, fabs(rests.part[i]));
  // What would round up to the next power of two counts as that.
  const uint exponent = (as_uint(largest) + 0x100) & 0x7f800000;
  Factors factors;
  factors.total = sum_of(floats);
  // Integers would lose an infinity or a NaN.
  factors.unit = fma(0, factors.total, as_float(exponent - (14 << 23)));
  rests.whole *= as_float((268U << 23) - exponent);
  UNROLL for (int limb = 0; limb < LIMBS; ++limb) {
    // Adding this rounds to an integer, and leaves that in the last bits.
    const WeightParts raised = {rests.whole + 0x1.8p23f};
    rests.whole = (rests.whole - (raised.whole - 0x1.8p23f)) * 0x1p15f;
    int all = 0;
    UNROLL for (int i = 0; i < VECTOR_CODES / 2; ++i) {
      factors.pairs[limb][i] = halves_of(as_uint(raised.part[2 * i]), as_uint(raised.part[2 * i + 1]), false);
      all = add_dot(all, factors.pairs[limb][i], IN_EACH_BYTE(ZERO_CODE), false);
    }
    factors.starts[limb] = ZERO_CODE == 0 ? 0 : -all;
  }
  return factors;
}

INLINE Sum add_product(Sum sum, CodeVector coded, Factors factors) {
  const CodeWords codes = {coded.codes};
  float units = 0;
  UNROLL for (int limb = LIMBS - 1; limb >= 0; --limb) {
    int whole = factors.starts[limb];
    UNROLL for (int i = 0; i < VECTOR_CODES / 2; ++i) whole = add_dot(whole, factors.pairs[limb][i], codes.word[i / 2], i % 2);
    units = limb == LIMBS - 1 ? whole : fma(units, 0x1p-15f, whole);
  }
  sum += coded.scale * (units * factors.unit);
  return ZERO_CODE == 0 ? sum - coded.minimum * factors.total : sum;
}
INLINE float total_of(Sum sum) { return sum; }

#else
typedef float Sum;
typedef struct {
  WeightParts floats;
  float total;
} Factors;

INLINE Factors factors_of(Weights floats) {
  const Factors factors = {{floats}, sum_of(floats)};
  return factors;
}

// The sum of the floats times their codes less ZERO_CODE.
INLINE float dot_of_levels(Codes codes, Factors factors) {
  float sum = 0;
#if defined(__NV_CL_C_VERSION) && CODE_BITS < 8
  // One instruction puts a code into the first digits of a float, which adds it to 128.
  enum { STEP = 1 << (7 - CODE_BITS) };
  const CodeWords bytes = {codes * STEP};
  UNROLL for (int i = 0; i < VECTOR_CODES; ++i)
    sum += as_float(chosen_bytes(bytes.word[i / 4], as_uint(128.0f), 0x7044 + 0x100 * (i % 4))) * factors.floats.part[i];
  return sum * (1.0f / STEP) - (128 / STEP + ZERO_CODE) * factors.total;
#else
  const WeightParts levels = {levels_of(codes)};
  UNROLL for (int i = 0; i < VECTOR_CODES; ++i) sum += levels.part[i] * factors.floats.part[i];
  return sum;
#endif
}

INLINE Sum add_product(Sum sum, CodeVector coded, Factors factors) {
  sum += coded.scale * dot_of_levels(coded.codes, factors);
  return ZERO_CODE == 0 ? sum - coded.minimum * factors.total : sum;
}
INLINE float total_of(Sum sum) { return sum; }
#endif
