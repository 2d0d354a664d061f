// Copies a matrix with any strides to the precision of sums, and back.

#define CONVERT_ARGUMENTS \
  const int m, const int n, global stored *restrict a, const long offset_a, const long first, const long down, \
      const long across, global number *restrict wide, const long ld

STEP widen_matrix(CONVERT_ARGUMENTS) {
  const Tile tile = find_tile(m, n);
  FOR_EACH_ELEMENT(tile, m, n) wide[j * ld + i] = widen(a[offset_a + first + i * down + j * across]);
}

STEP narrow_matrix(CONVERT_ARGUMENTS) {
  const Tile tile = find_tile(m, n);
  FOR_EACH_ELEMENT(tile, m, n) a[offset_a + first + i * down + j * across] = narrow(wide[j * ld + i]);
}
