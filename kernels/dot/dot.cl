// Reduces a vector in a fixed order, so that the result is the same on every run. A group takes
// `passes` tiles, and joins its work-items' totals in a tree. If it is the only group, that is the
// result; otherwise dot_finish joins the groups' totals.

// `left` counts the elements from this work-item's first, which has the index `first`, to the end.
INLINE void add_tile(Total totals[VECTOR], const global stored* x, long incx, const global stored* y, long incy, long first,
                     int left) {
  Vector xs[STEPS], ys[STEPS];
  UNROLL for (int s = 0; s < STEPS; ++s) {
    const int at = s * GROUP_SIZE * VECTOR;
    load_vector(&xs[s], x + (first + at) * incx, left - at);
    load_vector(&ys[s], y + (first + at) * incy, HAS_Y ? left - at : 0);
  }
  UNROLL for (int s = 0; s < STEPS; ++s) {
    UNROLL for (int r = 0; r < VECTOR; ++r) {
      const int at = s * GROUP_SIZE * VECTOR + r, i = at < left ? first + at : -1;
      totals[r] = with_element(totals[r], widen(xs[s].part[r]), widen(ys[s].part[r]), i);
    }
  }
}

// Leaves the group's total in shares[0], where the first work-item may read it.
INLINE void join_group(local Total* shares, Total mine) {
  const uint id = get_local_id(0);
  shares[id] = mine;
  for (uint distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < distance) shares[id] = joined(shares[id], shares[id + distance]);
  }
}

STREAMING dot_tiles(const int n, const int passes, const global stored* restrict x, const long offset_x, long incx,
                    const global stored* restrict y, const long offset_y, long incy, global Result* result,
                    const long offset_result, global Total* partial) {
  local Total shares[GROUP_SIZE];
  if (VECTOR > 1) incx = incy = 1;
  x += offset_x + first_element(n, incx);
  y += offset_y + first_element(n, incy);
  Total totals[VECTOR];
  UNROLL for (int r = 0; r < VECTOR; ++r) totals[r] = nothing();
  long first = (long)get_group_id(0) * passes * TILE;
  const long end = min((long)n, first + passes * TILE), mine = get_local_id(0) * VECTOR;
#ifdef WIDTH
  totals[0] = total_in_vectors(x + first, (end - first) / TILE * TILE);
  first += (end - first) / TILE * TILE;
#else
  for (; first + TILE <= end; first += TILE) add_tile(totals, x, incx, y, incy, first + mine, TILE);
#endif
  if (first < end) add_tile(totals, x, incx, y, incy, first + mine, n - first - mine);

  UNROLL for (int r = 1; r < VECTOR; ++r) totals[0] = joined(totals[0], totals[r]);
  join_group(shares, totals[0]);
  if (get_local_id(0) == 0 && get_num_groups(0) == 1) result[offset_result] = conclude(shares[0]);
  if (get_local_id(0) == 0 && get_num_groups(0) > 1) partial[get_group_id(0)] = shares[0];
}

STREAMING dot_finish(const int count, const global Total* restrict partial, global Result* result,
                     const long offset_result) {
  local Total shares[GROUP_SIZE];
  Total total = nothing();
#pragma unroll 4
  for (int i = get_local_id(0); i < count; i += GROUP_SIZE) total = joined(total, partial[i]);
  join_group(shares, total);
  if (get_local_id(0) == 0) result[offset_result] = conclude(shares[0]);
}
