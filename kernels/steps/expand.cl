// Writes out in full a matrix of which one triangle is stored. The other triangle is never read, nor
// is a unit diagonal.

STEP expand(const int n, const int lower, const int mirrored, const int hermitian, const int unit, const global stored* restrict a,
            const long offset_a, const long lda, global stored* restrict full, const long ld) {
  const Tile tile = find_tile(n, n);
  a += offset_a;
  FOR_EACH_ELEMENT(tile, n, n) {
    number value = ZERO;
    if (i == j) {
      value = unit ? ONE : real_part_if(hermitian, widen(a[j * lda + i]));
    } else if ((i > j) == lower) {
      value = widen(a[j * lda + i]);
    } else if (mirrored) {
      value = conjugate_if(hermitian, widen(a[i * lda + j]));
    }
    full[j * ld + i] = narrow(value);
  }
}
