// y = alpha x + y for a batch of short vectors, which are the columns of this step's matrix. `offsets` has those of
// the first elements of x and y for each.

STEP axpy_batch(const int n, const int batch, const global long2* offsets, const global number* alphas,
                const global stored* x, const long offset_x, const long incx, global stored* y, const long offset_y, const long incy) {
  const Tile tile = find_tile(n, batch);
  FOR_EACH_ELEMENT(tile, n, batch) {
    if (is_zero(alphas[j])) continue;
    global stored* element = y + offset_y + offsets[j].y + i * incy;
    *element = narrow(multiply_add(alphas[j], widen(x[offset_x + offsets[j].x + i * incx]), widen(*element)));
  }
}
