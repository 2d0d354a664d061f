// Sets one triangle of C to P + beta C, or with `twice` to P + P' + beta C, where P' mirrors P.

STEP merge(const int n, const int lower, const int hermitian, const int twice, const number beta,
           const global stored* restrict product, const long ld, global stored* restrict c, const long offset_c,
           const long ldc) {
  const Tile tile = find_tile(n, n);
  if (lower ? tile.row < tile.column : tile.row > tile.column) return;
  FOR_EACH_ELEMENT(tile, n, n) {
    if (i != j && (i > j) != lower) continue;
    const bool real_only = hermitian && i == j;
    global stored* element = c + offset_c + j * ldc + i;
    number value = widen(product[j * ld + i]);
    if (twice) value += conjugate_if(hermitian, widen(product[i * ld + j]));
    if (!is_zero(beta)) {
      const number old = real_part_if(real_only, widen(*element));
      // A Hermitian update's beta is real, and scales each part alone.
      value = hermitian ? real_part(beta) * old + value : scale_add(beta, old, value);
    }
    *element = narrow(real_part_if(real_only, value));
  }
}
