// A matrix times a vector, at the speed of reading the matrix once. Vector loads always go down
// the columns, STEPS at a time. As is, a load feeds VECTOR elements of y, and the work-items ACROSS the
// columns share the sums; TRANSPOSED, a load feeds one, and the LANES share it. Those that share a sum
// join it in local memory, in a fixed order.
//
// With slices > 1, x is cut into slices, whose sums go to `partial` for gemv_finish to add.

#if TRANSPOSED
#define OUTPUTS ACROSS
#define SHARES LANES
#define STRIDE (LANES * VECTOR)
#else
#define OUTPUTS (LANES * VECTOR)
#define SHARES ACROSS
#define STRIDE ACROSS
#endif

// `left` counts along x, and `outputs` along y, from this work-item's first elements to the ends.
INLINE void add_steps(number sums[VECTOR], const global stored* a, long lda, const global stored* x, long incx, int left,
                      int outputs) {
  Vector as[STEPS];
  UNROLL for (int s = 0; s < STEPS; ++s) {
    const int at = s * STRIDE;
    load_vector(&as[s], a + at * (TRANSPOSED ? 1 : lda), TRANSPOSED ? left - at : at < left ? outputs : 0);
  }
  UNROLL for (int s = 0; s < STEPS; ++s) {
    const int at = s * STRIDE;
    Vector xs;
    if (X_IN_VECTORS) load_vector(&xs, x + at, left - at);
    UNROLL for (int r = 0; r < VECTOR; ++r) {
      const int place = at + (TRANSPOSED ? r : 0);
      const stored factor = X_IN_VECTORS ? xs.part[r] : place < left ? x[place * incx] : (stored)(0);
      sums[r] = multiply_add(conjugate_if(CONJUGATE, widen(as[s].part[r])), widen(factor), sums[r]);
    }
  }
}

STREAMING gemv(const int length_y, const int length_x, const number alpha, const number beta,
               const global stored* restrict a, const long offset_a, const long lda, const global stored* x,
               const long offset_x, long incx, global stored* y, const long offset_y, const long incy,
               global number* partial, const int slices, const int slice_length) {
  local number shares[SHARES][OUTPUTS + 1];
  if (X_IN_VECTORS) incx = 1;
  const uint id = get_local_id(0), tiles = (uint)get_num_groups(0) / slices;
  const uint slice = (uint)get_group_id(0) / tiles;
  const int first_output = ((uint)get_group_id(0) - slice * tiles) * OUTPUTS;
  const int share = TRANSPOSED ? id % LANES : id / LANES, output = TRANSPOSED ? id / LANES : id % LANES * VECTOR;
  const int outputs = length_y - first_output - output;

  number sums[VECTOR];
  UNROLL for (int r = 0; r < VECTOR; ++r) sums[r] = ZERO;
  a += offset_a + (long)(first_output + output) * (TRANSPOSED ? lda : 1);
  x += offset_x + first_element(length_x, incx);
  long at = (long)slice * slice_length + share * (TRANSPOSED ? VECTOR : 1);
  // With alpha = 0, A and x are not read.
  const long end = is_zero(alpha) || outputs <= 0 ? 0 : min((long)length_x, (slice + 1L) * slice_length);
  const long step = TRANSPOSED ? 1 : lda, reach = (STEPS - 1) * STRIDE + (TRANSPOSED ? VECTOR : 1);
  if (TRANSPOSED || outputs >= VECTOR) {
    for (; at + reach <= end; at += STEPS * STRIDE) add_steps(sums, a + at * step, lda, x + at * incx, incx, reach, VECTOR);
  }
#if GROUP_SIZE == 1
  // A test for each element of all of a CPU's long vectors would take Intel's compiler half a minute.
  for (; at < end; ++at) {
    Vector vector;
    load_vector(&vector, a + at * step, TRANSPOSED ? 1 : outputs);
    UNROLL for (int r = 0; r < (TRANSPOSED ? 1 : VECTOR); ++r)
      sums[r] = multiply_add(conjugate_if(CONJUGATE, widen(vector.part[r])), widen(x[at * incx]), sums[r]);
  }
#else
  for (; at < end; at += STEPS * STRIDE) add_steps(sums, a + at * step, lda, x + at * incx, incx, end - at, outputs);
#endif

#if TRANSPOSED
  UNROLL for (int r = 1; r < VECTOR; ++r) sums[0] += sums[r];
  shares[share][output] = sums[0];
#else
  UNROLL for (int r = 0; r < VECTOR; ++r) shares[share][output + r] = sums[r];
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = id; i < min(OUTPUTS, length_y - first_output); i += GROUP_SIZE) {
    number sum = ZERO;
#pragma unroll 16
    for (int other = 0; other < SHARES; ++other) sum += shares[other][i];
    if (slices > 1) {
      partial[(long)slice * length_y + first_output + i] = sum;
    } else {
      update(y + offset_y + first_element(length_y, incy) + (first_output + i) * incy, sum, alpha, beta);
    }
  }
}

// FINISHERS work-items share each element of y.
#define FINISHERS (GROUP_SIZE >= 64 ? 8 : 1)
#define FINISHED (GROUP_SIZE / FINISHERS)

STREAMING gemv_finish(const int length_y, const number alpha, const number beta, global stored* y, const long offset_y,
                      const long incy, const global number* restrict partial, const int slices) {
  local number shares[FINISHERS][FINISHED];
  const uint id = get_local_id(0), share = id / FINISHED, mine = id % FINISHED;
  const int i = get_group_id(0) * FINISHED + mine;
  number sum = ZERO;
#pragma unroll 8
  for (int slice = share; slice < (i < length_y ? slices : 0); slice += FINISHERS) sum += partial[(long)slice * length_y + i];
  shares[share][mine] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (share == 0 && i < length_y) {
    for (int other = 1; other < FINISHERS; ++other) sum += shares[other][mine];
    update(y + offset_y + first_element(length_y, incy) + i * incy, sum, alpha, beta);
  }
}
