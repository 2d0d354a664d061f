// Adds an outer product to a triangle, or with TWICE also its mirror image, in one pass over the triangle.

#define UPDATED(old, r) \
  ((old) + conjugate_if(conjugate, multiply_add(xs[r], of_x, TWICE ? multiply(ys[r], of_y) : ZERO)))

STREAMING syr(BAND_ARGUMENTS, VECTOR_ARGUMENTS(x), VECTOR_ARGUMENTS(y), const number alpha, const uint tiles_down) {
  FIND_TILE()
  if (!meets_band) return;
  x += offset_x + first_element(n, incx);
  y += offset_y + first_element(n, incy);
  number xs[VECTOR], ys[VECTOR];
  UNROLL for (int r = 0; r < VECTOR; ++r) {
    const int i = min(top + (int)lane + r * LANES, n - 1);
    xs[r] = widen(x[i * incx]);
    ys[r] = widen(y[i * incy]);
  }
#pragma unroll 1
  for (int j = left + place; j <= min(right, n - 1); j += ACROSS) {
    const number of_x = multiply(alpha, conjugate_if(hermitian, widen(y[j * incy])));
    const number of_y = conjugate_if(hermitian, multiply(alpha, widen(x[j * incx])));
    const long corner = ORIGIN(j) + top + lane;
    if (is_plain) {
      // All loads come first, so that they overlap.
      stored old[VECTOR];
      UNROLL for (int r = 0; r < VECTOR; ++r) old[r] = a[corner + r * LANES];
      UNROLL for (int r = 0; r < VECTOR; ++r) a[corner + r * LANES] = narrow(UPDATED(widen(old[r]), r));
    } else {
      UNROLL for (int r = 0; r < VECTOR; ++r) {
        const int i = top + lane + r * LANES;
        if (IS_STORED(i, j))
          a[corner + r * LANES] = narrow(real_part_if(i == j && hermitian, UPDATED(widen(a[corner + r * LANES]), r)));
      }
    }
  }
}
