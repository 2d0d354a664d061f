// A wide band times a vector, which reads each stored element once, also where it stands for its mirror image too.
// A tile leaves a sum for each of its rows if AS_IS, and for each of its columns if TRANSPOSED. band_finish adds those
// up in a fixed order.

#define SLOT(column_tile, row_tile) \
  (((long)(column_tile)*tiles_down + (row_tile)-FIRST_TILE((column_tile)*WIDTH)) * (HEIGHT + WIDTH))

// In pairs, so that a CPU can use its vectors.
INLINE number sum_of(number terms[VECTOR]) {
  UNROLL for (int distance = VECTOR / 2; distance > 0; distance /= 2) {
    UNROLL for (int r = 0; r < VECTOR / 2; ++r) {
      if (r < distance) terms[r] += terms[r + distance];
    }
  }
  return terms[0];
}

STREAMING band_tiles(BAND_ARGUMENTS, VECTOR_ARGUMENTS(x), const number alpha, global number* partial, const uint tiles_down) {
  // Without optimization, PoCL 5 aborts on a local array that no live code names.
#if AS_IS
  local number row_shares[ACROSS][HEIGHT];
#else
  local number(*row_shares)[HEIGHT] = 0;
#endif
#if TRANSPOSED
  local number column_shares[WIDTH][LANES + 1];
#else
  local number(*column_shares)[LANES + 1] = 0;
#endif
  FIND_TILE()
  x += offset_x + first_element(AS_IS ? n : m, incx);
  // With alpha = 0, A and x are not read.
  const bool reads = meets_band && !is_zero(alpha);
  number row_sums[VECTOR], row_factors[VECTOR], terms[VECTOR];
  UNROLL for (int r = 0; r < VECTOR; ++r) {
    const int i = top + lane + r * LANES;
    row_sums[r] = ZERO;
    row_factors[r] = TRANSPOSED && reads && i < m ? widen(x[i * incx]) : ZERO;
  }

  if (is_plain && reads) {
#pragma unroll 4
    for (int s = 0; s < STEPS; ++s) {
      const int j = left + place + s * ACROSS;
      const global stored* column = a + (ORIGIN(j) + top + lane);
      const number factor = AS_IS ? widen(x[j * incx]) : ZERO;
      UNROLL for (int r = 0; r < VECTOR; ++r) {
        const number element = conjugate_if(conjugate, widen(column[r * LANES]));
        row_sums[r] = multiply_add(element, factor, row_sums[r]);
        terms[r] = multiply(conjugate_if(hermitian, element), row_factors[r]);
      }
      if (TRANSPOSED) column_shares[j - left][lane] = sum_of(terms);
    }
  } else if (meets_band) {
#if GROUP_SIZE > 1
#pragma unroll 4
#else
#pragma unroll 1
#endif
    for (int s = 0; s < STEPS; ++s) {
      const int j = left + place + s * ACROSS;
      const number factor = AS_IS && reads && j < n ? widen(x[j * incx]) : ZERO;
      UNROLL for (int r = 0; r < VECTOR; ++r) {
        const int i = top + lane + r * LANES;
        // A zero outside the band must not meet an infinity in x.
        const bool counts = reads && IS_STORED(i, j);
        const number element = as_meant(counts ? a[ORIGIN(j) + i] : (stored)(0), i == j, hermitian, conjugate, unit);
        row_sums[r] = counts ? multiply_add(element, factor, row_sums[r]) : row_sums[r];
        terms[r] = counts && !(AS_IS && i == j) ? multiply(conjugate_if(hermitian, element), row_factors[r]) : ZERO;
      }
      if (TRANSPOSED) column_shares[j - left][lane] = sum_of(terms);
    }
  }

  UNROLL for (int r = 0; r < (AS_IS ? VECTOR : 0); ++r) row_shares[place][lane + r * LANES] = row_sums[r];
  barrier(CLK_LOCAL_MEM_FENCE);
  partial += get_group_id(0) * (long)(HEIGHT + WIDTH);
  for (int at = id; at < (meets_band ? HEIGHT + WIDTH : 0); at += GROUP_SIZE) {
    number sum = ZERO;
    if (AS_IS && at < HEIGHT) {
      for (int other = 0; other < ACROSS; ++other) sum += row_shares[other][at];
    } else if (TRANSPOSED && at >= HEIGHT) {
      for (int other = 0; other < LANES; ++other) sum += column_shares[at - HEIGHT][other];
    }
    partial[at] = sum;
  }
}

// FINISHERS work-items share each element of y.
#define FINISHED (GROUP_SIZE / FINISHERS)

STREAMING band_finish(const int m, const int n, const int below, const int above, VECTOR_ARGUMENTS(y), const number alpha,
                      const number beta, const global number* restrict partial, const uint tiles_down) {
  local number shares[FINISHERS][FINISHED];
  const uint id = get_local_id(0), share = id / FINISHED, mine = id % FINISHED;
  const int i = get_group_id(0) * FINISHED + mine, length = AS_IS ? m : n;
  number sum = ZERO;
  if (AS_IS && i < length && FIRST_COLUMN(i) < n) {
#pragma unroll 4
    for (int tile = FIRST_COLUMN(i) / WIDTH + share; tile <= LAST_COLUMN(i) / WIDTH; tile += FINISHERS)
      sum += partial[SLOT(tile, i / HEIGHT) + i % HEIGHT];
  }
  if (TRANSPOSED && i < length && FIRST_ROW(i) < m) {
#pragma unroll 4
    for (int tile = FIRST_ROW(i) / HEIGHT + share; tile <= LAST_ROW(i) / HEIGHT; tile += FINISHERS)
      sum += partial[SLOT(i / WIDTH, tile) + HEIGHT + i % WIDTH];
  }
  shares[share][mine] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (share == 0 && i < length) {
    for (int other = 1; other < FINISHERS; ++other) sum += shares[other][mine];
    update(y + offset_y + first_element(length, incy) + i * incy, sum, alpha, beta);
  }
}
