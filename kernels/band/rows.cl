// A narrow or small band times a vector, in one launch: each work-item sums one element of y.

// In place, x is first copied, as the sums would overwrite it.
STREAMING band_copy(const int length, VECTOR_ARGUMENTS(x), global stored* copy) {
  const long start = (long)get_group_id(0) * GROUP_SIZE * STEPS + get_local_id(0);
  for (long i = start; i < min((long)length, start + GROUP_SIZE * STEPS); i += GROUP_SIZE)
    copy[i] = x[offset_x + first_element(length, incx) + i * incx];
}

STREAMING band_rows(BAND_ARGUMENTS, VECTOR_ARGUMENTS(x), VECTOR_ARGUMENTS(y), const number alpha, const number beta,
                    const int as_is, const int transposed) {
  const int length = as_is ? m : n;
  x += offset_x + first_element(as_is ? n : m, incx);
  const long start = (long)get_group_id(0) * GROUP_SIZE * STEPS + get_local_id(0);
  for (int i = start; i < min((long)length, start + GROUP_SIZE * STEPS); i += GROUP_SIZE) {
    number sum = ZERO;
    // With alpha = 0, A and x are not read.
    if (as_is && !is_zero(alpha)) {
#pragma unroll 8
      for (int j = FIRST_COLUMN(i); j <= LAST_COLUMN(i); ++j) sum = multiply_add(ELEMENT(i, j), widen(x[j * incx]), sum);
    }
    if (transposed && !is_zero(alpha)) {
#pragma unroll 8
      for (int j = FIRST_ROW(i); j <= LAST_ROW(i); ++j) {
        const number more = multiply_add(conjugate_if(hermitian, ELEMENT(j, i)), widen(x[j * incx]), sum);
        sum = j != i || !as_is ? more : sum;
      }
    }
    update(y + offset_y + first_element(length, incy) + i * incy, sum, alpha, beta);
  }
}
