// Copies a matrix. A work-item loads its runs of STEPS columns at once, and then stores them.

// The pointers are at this work-item's first elements; `rows` and `columns` count from there to the edges.
INLINE void copy_panel(number alpha, const global stored* a, long lda, global stored* b, long ldb, int rows, int columns) {
  Run runs[STEPS];
  UNROLL for (int s = 0; s < STEPS; ++s) load_run(&runs[s], a + s * ACROSS * lda, s * ACROSS < columns ? rows : 0);
  UNROLL for (int s = 0; s < STEPS; ++s) {
    UNROLL for (int r = 0; r < RUN; ++r) runs[s].part[r] = scaled(runs[s].part[r], alpha);
    store_run(b + s * ACROSS * ldb, &runs[s], s * ACROSS < columns ? rows : 0);
  }
}

STREAMING copy(COPY_ARGUMENTS) {
  const int2 corner = panel_corner(m);
  const int rows = m - corner.x, columns = n - corner.y;
  a += offset_a + corner.y * lda + corner.x;
  b += offset_b + corner.y * ldb + corner.x;
  if (rows >= RUN && columns > (STEPS - 1) * ACROSS) {
    copy_panel(alpha, a, lda, b, ldb, RUN, STEPS * ACROSS);
  } else {
    copy_panel(alpha, a, lda, b, ldb, rows, columns);
  }
}
