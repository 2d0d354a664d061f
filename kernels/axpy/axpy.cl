// Updates a vector, element by element. A group takes `passes` tiles. In each, a work-item loads
// all its runs before it stores any, so that the loads overlap.

// The values of OPERATION.
enum { AXPY, SCAL, COPY, SWAP };

// `left` counts the elements from this work-item's first to the end.
INLINE void update_tile(number alpha, global stored* x, long incx, global stored* y, long incy, int left) {
  Run xs[STEPS], ys[STEPS];
  UNROLL for (int s = 0; s < STEPS; ++s) {
    const int at = s * GROUP_SIZE * RUN;
    load_run(&xs[s], x + at * incx, left - at);
    if (OPERATION == AXPY || OPERATION == SWAP) load_run(&ys[s], y + at * incy, left - at);
  }
  UNROLL for (int s = 0; s < STEPS; ++s) {
    const int at = s * GROUP_SIZE * RUN;
    UNROLL for (int r = 0; r < RUN; ++r) {
      if (OPERATION == AXPY) xs[s].part[r] = narrow(multiply_add(alpha, widen(xs[s].part[r]), widen(ys[s].part[r])));
      if (OPERATION == SCAL) xs[s].part[r] = narrow(multiply(alpha, widen(xs[s].part[r])));
    }
    store_run(y + at * incy, &xs[s], left - at);
    if (OPERATION == SWAP) store_run(x + at * incx, &ys[s], left - at);
  }
}

STREAMING axpy(const int n, const int passes, const number alpha, global stored* x, const long offset_x, long incx,
               global stored* y, const long offset_y, long incy) {
  if (RUN > 1) incx = incy = 1;
  x += offset_x + first_element(n, incx);
  y += offset_y + first_element(n, incy);
  long first = (long)get_group_id(0) * passes * TILE;
  for (const long end = min((long)n, first + passes * TILE); first < end; first += TILE) {
    const long mine = first + get_local_id(0) * RUN;
    if (first + TILE <= n) {
      update_tile(alpha, x + mine * incx, incx, y + mine * incy, incy, TILE);
    } else {
      update_tile(alpha, x + mine * incx, incx, y + mine * incy, incy, n - mine);
    }
  }
}
