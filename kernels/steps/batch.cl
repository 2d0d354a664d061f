// Moves the matrices of a batch between the places that `offsets` lists and a packed array.

STEP gather(const int m, const int n, const global long* offsets, const long first_offset,
            const global stored* restrict listed, const long offset_listed, const long ld, global stored* restrict packed) {
  const Tile tile = find_tile(m, n);
  listed += offset_listed + offsets[first_offset + tile.matrix];
  packed += (long)tile.matrix * m * n;
  FOR_EACH_ELEMENT(tile, m, n) packed[(long)j * m + i] = listed[j * ld + i];
}

// `scalars` has an alpha and a beta for each matrix.
STEP scatter(const int m, const int n, const global long* offsets, const long first_offset, global stored* restrict listed,
             const long offset_listed, const long ld, const global stored* restrict packed, const global number* scalars) {
  const Tile tile = find_tile(m, n);
  const number alpha = scalars[2L * tile.matrix], beta = scalars[2L * tile.matrix + 1];
  listed += offset_listed + offsets[first_offset + tile.matrix];
  packed += (long)tile.matrix * m * n;
  FOR_EACH_ELEMENT(tile, m, n) {
    update(listed + j * ld + i, is_zero(alpha) ? ZERO : widen(packed[(long)j * m + i]), alpha, beta);
  }
}
