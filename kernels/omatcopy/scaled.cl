// With alpha = 1 the value is kept to the bit, and with alpha = 0 even a NaN becomes zero.
INLINE stored scaled(stored element, number alpha) {
  const number value = conjugate_if(CONJUGATE, widen(element));
  if (is_zero(alpha - ONE)) return CONJUGATE ? narrow(value) : element;
  return narrow(is_zero(alpha) ? ZERO : multiply(alpha, value));
}

#define COPY_ARGUMENTS                                                                                          \
  const int m, const int n, const number alpha, const global stored *a, const long offset_a, const long lda, \
      global stored *b, const long offset_b, const long ldb
