// Adds the outer product of two vectors to a matrix. A work-item holds VECTOR elements of alpha x, loads
// those rows of STEPS columns at once, and then updates them.

// The values of OPERATION. GERC conjugates y, and GERV x.
enum { GERU, GERC, GERV };

// The pointers are at this work-item's first elements; `rows` and `columns` count from there to the edges.
INLINE void update_panel(number alpha, const global stored* x, long incx, const global stored* y, long incy,
                         global stored* a, long lda, int rows, int columns) {
  Vector as[STEPS];
  number xs[VECTOR], ys[STEPS];
  UNROLL for (int s = 0; s < STEPS; ++s) {
    load_vector(&as[s], a + s * ACROSS * lda, s * ACROSS < columns ? rows : 0);
    ys[s] = s * ACROSS < columns ? conjugate_if(OPERATION == GERC, widen(y[s * ACROSS * incy])) : ZERO;
  }
  UNROLL for (int r = 0; r < VECTOR; ++r) {
    xs[r] = r < rows ? multiply(alpha, conjugate_if(OPERATION == GERV, widen(x[r * incx]))) : ZERO;
  }
  UNROLL for (int s = 0; s < STEPS; ++s) {
    UNROLL for (int r = 0; r < VECTOR; ++r) as[s].part[r] = narrow(multiply_add(xs[r], ys[s], widen(as[s].part[r])));
    store_vector(a + s * ACROSS * lda, &as[s], s * ACROSS < columns ? rows : 0);
  }
}

STREAMING ger(const int m, const int n, const number alpha, const global stored* x, const long offset_x, const long incx,
              const global stored* y, const long offset_y, const long incy, global stored* a, const long offset_a,
              const long lda) {
  const int2 corner = panel_corner(m);
  const int rows = m - corner.x, columns = n - corner.y;
  x += offset_x + first_element(m, incx) + corner.x * incx;
  y += offset_y + first_element(n, incy) + corner.y * incy;
  a += offset_a + corner.y * lda + corner.x;
  if (rows >= VECTOR && columns > (STEPS - 1) * ACROSS) {
    update_panel(alpha, x, incx, y, incy, a, lda, VECTOR, STEPS * ACROSS);
  } else {
    update_panel(alpha, x, incx, y, incy, a, lda, rows, columns);
  }
}
