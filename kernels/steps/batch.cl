// Moves the matrices of a batch between places that a table lists and a packed array.
// The table has the alphas, the betas, and then the offsets in A, in B and in C.

INLINE long listed_offset(const global number* table, int batch, int operand, uint matrix) {
  return ((const global long*)(table + 2L * batch))[(long)operand * batch + matrix];
}

STEP gather(const int m, const int n, const int batch, const int operand, const global number* table,
            const global stored* restrict listed, const long ld, global stored* restrict packed) {
  const Tile tile = find_tile(m, n);
  listed += listed_offset(table, batch, operand, tile.matrix);
  packed += (long)tile.matrix * m * n;
  FOR_EACH_ELEMENT(tile, m, n) packed[(long)j * m + i] = listed[j * ld + i];
}

STEP scatter(const int m, const int n, const int batch, const int operand, const global number* table,
             global stored* restrict listed, const long ld, const global stored* restrict packed) {
  const Tile tile = find_tile(m, n);
  const number alpha = table[tile.matrix], beta = table[batch + tile.matrix];
  listed += listed_offset(table, batch, operand, tile.matrix);
  packed += (long)tile.matrix * m * n;
  FOR_EACH_ELEMENT(tile, m, n) {
    update(listed + j * ld + i, is_zero(alpha) ? ZERO : widen(packed[(long)j * m + i]), alpha, beta);
  }
}
