// What the kernels that solve T X = alpha B in place share. T is lower triangular. Both matrices have a signed stride for
// each direction from their `first` element, which turns every other case into this one.

#define SYSTEM_ARGUMENTS                                                                                                  \
  const int size, const int columns, const int conjugate, const int unit, const number alpha, const global stored *a,     \
      const long offset_a, const long a_first, const long a_down, const long a_across, global stored *b, const long offset_b, \
      const long b_first, const long b_down, const long b_across

INLINE number divide(number a, number b) {
#if COMPLEX
  if (b.x == 1 && b.y == 0) return a;
  // Scaled, so that the square of the divisor neither overflows nor vanishes.
  const real scale = fmax(fabs(b.x), fabs(b.y));
  b /= scale;
  return multiply(a, conjugate_if(true, b)) / (b.x * b.x + b.y * b.y) / scale;
#else
  return a / b;
#endif
}
