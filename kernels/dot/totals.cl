// What each reduction keeps while it runs: a Total starts as nothing(), takes elements through
// with_element(), is merged by joined(), and ends as the result in conclude().

// The values of OPERATION.
#define DOT 1
#define DOTC 2
#define NRM2 3
#define ASUM 4
#define IAMAX 5
#define IAMIN 6
#define IMAX 7
#define IMIN 8
#define SUM 9

#define HAS_Y (OPERATION == DOT || OPERATION == DOTC)

#if COMPLEX
typedef real RealResult;
INLINE RealResult real_result(real value) { return value; }
INLINE real size_of(number x) { return fabs(x.x) + fabs(x.y); }
INLINE real sum_of_parts(number x) { return x.x + x.y; }
#else
typedef stored RealResult;
INLINE RealResult real_result(real value) { return narrow(value); }
INLINE real size_of(number x) { return fabs(x); }
INLINE real sum_of_parts(number x) { return x; }
#endif

#if HAS_Y
typedef number Total;
typedef stored Result;
INLINE Total nothing() { return ZERO; }
INLINE Total with_element(Total t, number x, number y, int i) { return multiply_add(conjugate_if(OPERATION == DOTC, x), y, t); }
INLINE Total joined(Total a, Total b) { return a + b; }
INLINE Result conclude(Total t) { return narrow(t); }

#elif OPERATION == NRM2
// Blue's method: the squares of tiny, ordinary and huge values have a sum each, and the outer two
// are scaled by powers of two, so that none overflows or vanishes.
#if REAL_BYTES == 8
#define TINY 0x1p-511
#define HUGE 0x1p486
#define SCALE 0x1p538
#define UNSCALE 0x1p-538
#else
#define TINY 0x1p-63f
#define HUGE 0x1p47f
#define SCALE 0x1p82f
#define UNSCALE 0x1p-82f
#endif
typedef struct {
  real x, y, z;
} Total;
typedef RealResult Result;
INLINE Total total_of(real x, real y, real z) {
  const Total t = {x, y, z};
  return t;
}
INLINE Total nothing() { return total_of(0, 0, 0); }
INLINE Total with_part(Total t, real x) {
  const bool tiny = fabs(x) < TINY, huge = fabs(x) > HUGE;
  const real scaled = x * (tiny ? SCALE : huge ? UNSCALE : 1), square = scaled * scaled;
  return total_of(tiny ? t.x + square : t.x, tiny | huge ? t.y : t.y + square, huge ? t.z + square : t.z);
}
INLINE Total with_element(Total t, number x, number y, int i) {
#if COMPLEX
  return with_part(with_part(t, x.x), x.y);
#else
  return with_part(t, x);
#endif
}
INLINE Total joined(Total a, Total b) { return total_of(a.x + b.x, a.y + b.y, a.z + b.z); }
#ifdef WIDTH
// The same for a multiple of WIDTH neighbouring elements, as a CPU's compiler finds no vectors in three sums.
INLINE Total total_in_vectors(const global stored* x, long count) {
  WideParts tiny_sums = {0}, sums = {0}, huge_sums = {0};
  for (long i = 0; i < count * (1 + COMPLEX); i += WIDTH) {
#if COMPLEX
    const wide value = JOIN(vload, WIDTH)(0, (const global real*)x + i);
#else
    const wide value = load_wide(x + i);
#endif
    const wide size = fabs(value), scaled = value * (size < TINY ? SCALE : size > HUGE ? UNSCALE : (wide)(1));
    tiny_sums.whole += size < TINY ? scaled * scaled : 0;
    sums.whole += size < TINY | size > HUGE ? 0 : scaled * scaled;
    huge_sums.whole += size > HUGE ? scaled * scaled : 0;
  }
  Total t = nothing();
  for (int i = 0; i < WIDTH; ++i) t = joined(t, total_of(tiny_sums.part[i], sums.part[i], huge_sums.part[i]));
  return t;
}
#endif
INLINE Result conclude(Total t) {
  if (t.z > 0) return real_result(sqrt(t.z + t.y * UNSCALE * UNSCALE) * SCALE);
  return real_result(t.x > 0 ? hypot(sqrt(t.y), sqrt(t.x) * UNSCALE) : sqrt(t.y));
}

#elif OPERATION == ASUM || OPERATION == SUM
typedef real Total;
typedef RealResult Result;
INLINE Total nothing() { return 0; }
INLINE Total with_element(Total t, number x, number y, int i) { return t + (OPERATION == SUM ? sum_of_parts(x) : size_of(x)); }
INLINE Total joined(Total a, Total b) { return a + b; }
INLINE Result conclude(Total t) { return real_result(t); }

#else
// The largest size and its index, where a search for the least negates the sizes. Of equal ones, the first wins. As in
// BLAS, a NaN wins only if it is the first element. An element beyond the end has the index -1.
typedef struct {
  real size;
  int index;
} Total;
typedef uint Result;

INLINE Total total_of(real size, int index) {
  Total t;
  t.size = size;
  t.index = index;
  return t;
}
INLINE Total nothing() { return total_of(-INFINITY, 0); }
INLINE Total with_element(Total t, number x, number y, int i) {
  // Halved, the sum of two parts cannot overflow.
  const real measure = COMPLEX ? size_of(x / 2) : OPERATION <= IAMIN ? size_of(x) : sum_of_parts(x);
  const real signed_size = OPERATION == IAMIN || OPERATION == IMIN ? -measure : measure;
  const real size = i < 0 ? -INFINITY : i == 0 && isnan(measure) ? INFINITY : signed_size;
  return total_of(size > t.size ? size : t.size, size > t.size ? i : t.index);
}
INLINE Total joined(Total a, Total b) {
  const bool second = b.size > a.size || (b.size == a.size && b.index < a.index);
  return total_of(second ? b.size : a.size, second ? b.index : a.index);
}
INLINE Result conclude(Total t) { return t.index; }
#endif
