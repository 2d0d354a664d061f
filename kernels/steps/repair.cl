// A GEMM on a triangle that was filled up with zeros turns 0 x NaN and 0 x infinity into NaN, which BLAS never computes.
// This takes each element that is not finite again, from the triangle alone.

#if COMPLEX
#define IS_FINITE(x) (isfinite((x).s0) && isfinite((x).s1))
#define IS_LOST(x) (isnan((x).s0) && isnan((x).s1))
#else
#define IS_FINITE(x) isfinite(x)
#define IS_LOST(x) isnan(x)
#endif

STEP repair(const int m, const int n, const int left, const int lower, const int conjugate, const number alpha,
            const global stored* restrict a, const long a_down, const long a_across, const global stored* restrict b,
            const long ldb, global stored* restrict c, const long offset_c, const long ldc) {
  const Tile tile = find_tile(m, n);
  FOR_EACH_ELEMENT(tile, m, n) {
    global stored* element = c + offset_c + j * ldc + i;
    const number value = widen(*element);
    if (IS_FINITE(value)) continue;

    const int diagonal = left ? i : j;
    const bool ends_there = left == lower;
    const int end = ends_there ? diagonal + 1 : left ? m : n;
    number sum = ZERO;
    for (int p = ends_there ? 0 : diagonal; p < end && !IS_LOST(sum); ++p) {
      const number factor = widen(left ? a[i * a_down + p * a_across] : a[p * a_down + j * a_across]);
      sum = scale_add(conjugate_if(conjugate, factor), widen(left ? b[j * ldb + p] : b[p * ldb + i]), sum);
    }
    *element = narrow(scale_add(alpha, sum, ZERO));
  }
}
