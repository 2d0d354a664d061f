// Copies a matrix. A work-item loads its vectors of STEPS columns at once, and then stores them.

// The pointers are at this work-item's first elements; `rows` and `columns` count from there to the edges.
INLINE void copy_panel(number alpha, const global stored* a, long lda, global stored* b, long ldb, int rows, int columns) {
  Vector vectors[STEPS];
  UNROLL for (int s = 0; s < STEPS; ++s) load_vector(&vectors[s], a + s * ACROSS * lda, s * ACROSS < columns ? rows : 0);
  UNROLL for (int s = 0; s < STEPS; ++s) {
    UNROLL for (int r = 0; r < VECTOR; ++r) vectors[s].part[r] = scaled(vectors[s].part[r], alpha);
    store_vector(b + s * ACROSS * ldb, &vectors[s], s * ACROSS < columns ? rows : 0);
  }
}

STREAMING copy(COPY_ARGUMENTS) {
  const int2 corner = panel_corner(m);
  const int rows = m - corner.x, columns = n - corner.y;
  a += offset_a + corner.y * lda + corner.x;
  b += offset_b + corner.y * ldb + corner.x;
  if (rows >= VECTOR && columns > (STEPS - 1) * ACROSS) {
    copy_panel(alpha, a, lda, b, ldb, VECTOR, STEPS * ACROSS);
  } else {
    copy_panel(alpha, a, lda, b, ldb, rows, columns);
  }
}
