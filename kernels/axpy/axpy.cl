// Updates vectors, element by element. A group takes `passes` tiles. In each, a work-item loads
// all its vectors before it stores any, so that the loads overlap.

// The values of OPERATION.
#define AXPY 0
#define SCAL 1
#define COPY 2
#define SWAP 3
#define ROT 4
#define ROTM 5
#define HAD 6
#define AXPBY 7

#define ROTATES (OPERATION == ROT || OPERATION == ROTM)

typedef struct {
  number alpha, beta;
  // A rotation's matrix, by rows.
  real xx, xy, yx, yy;
} Factors;

// What a buffer adds to a scalar, by the values of Term: nothing, an element, or a real number.
INLINE number term(int kind, const global stored* buffer, long offset) {
#if COMPLEX
  if (kind == 2) return (number)(((const global real*)buffer)[offset], 0);
#endif
  return kind == 0 ? ONE : widen(buffer[offset]);
}

INLINE number ratio(number scale, number numerator, number denominator) {
#if COMPLEX
  // Scaled first, so that its square neither overflows nor vanishes.
  const real size = fmax(fabs(denominator.x), fabs(denominator.y));
  const number unit = denominator / size;
  return multiply(scale, multiply(numerator / size, conjugate_if(true, unit)) / (unit.x * unit.x + unit.y * unit.y));
#else
  return scale * (numerator / denominator);
#endif
}

// `left` counts the elements from this work-item's first to the end.
INLINE void update_tile(Factors f, global stored* x, long incx, global stored* y, long incy, global stored* z, long incz,
                        int left) {
  Vector xs[STEPS], ys[STEPS], zs[STEPS];
  UNROLL for (int s = 0; s < STEPS; ++s) {
    const int at = s * GROUP_SIZE * VECTOR;
    // What a factor of 0 multiplies is not read.
    load_vector(&xs[s], x + at * incx, OPERATION == AXPBY && is_zero(f.alpha) ? 0 : left - at);
    if (OPERATION == AXPY || OPERATION >= SWAP)
      load_vector(&ys[s], y + at * incy, OPERATION == AXPBY && is_zero(f.beta) ? 0 : left - at);
    if (OPERATION == HAD) load_vector(&zs[s], z + at * incz, is_zero(f.beta) ? 0 : left - at);
  }
  UNROLL for (int s = 0; s < STEPS; ++s) {
    const int at = s * GROUP_SIZE * VECTOR;
    // From here on, xs is what goes to y or z, and ys what goes to x.
    UNROLL for (int r = 0; r < VECTOR; ++r) {
      const number old = widen(xs[s].part[r]);
      if (OPERATION == AXPY) xs[s].part[r] = narrow(multiply_add(f.alpha, old, widen(ys[s].part[r])));
      if (OPERATION == SCAL) xs[s].part[r] = narrow(multiply(f.alpha, old));
      if (OPERATION == AXPBY) xs[s].part[r] = narrow(scale_add(f.alpha, old, scale_add(f.beta, widen(ys[s].part[r]), ZERO)));
      if (OPERATION == HAD)
        xs[s].part[r] = narrow(scale_add(f.alpha, multiply(old, widen(ys[s].part[r])), scale_add(f.beta, widen(zs[s].part[r]), ZERO)));
      if (ROTATES) {
        xs[s].part[r] = narrow(f.yx * old + f.yy * widen(ys[s].part[r]));
        ys[s].part[r] = narrow(f.xx * old + f.xy * widen(ys[s].part[r]));
      }
    }
    store_vector(OPERATION == HAD ? z + at * incz : y + at * incy, &xs[s], left - at);
    if (OPERATION == SWAP || ROTATES) store_vector(x + at * incx, &ys[s], left - at);
  }
}

// Each argument costs the host time, so the usual operations have few.
STREAMING axpy(const int n, const int passes, number alpha, global stored* x, const long offset_x, long incx,
               global stored* y, const long offset_y, long incy
#if TERMS
               , const int4 kinds, const global stored* alpha_times, const long offset_0,
               const global stored* alpha_over, const long offset_1, const global stored* beta_times,
               const long offset_2, const global stored* beta_over, const long offset_3
#endif
#if OPERATION >= ROT
               , number beta, global stored* z, const long offset_z, long incz) {
#else
) {
  number beta = ZERO;
  global stored* z = y;
  long offset_z = 0, incz = 0;
#endif
#if TERMS
  alpha = ratio(alpha, term(kinds.s0, alpha_times, offset_0), term(kinds.s1, alpha_over, offset_1));
  beta = ratio(beta, term(kinds.s2, beta_times, offset_2), term(kinds.s3, beta_over, offset_3));
  if (OPERATION == AXPY && is_zero(alpha)) return;
#endif
  if (VECTOR > 1) incx = incy = 1;
  if (OPERATION != HAD || VECTOR > 1) incz = OPERATION == HAD;
  x += offset_x + first_element(n, incx);
  y += offset_y + first_element(n, incy);
  z += offset_z + first_element(n, incz);
  Factors f = {alpha, beta, real_part(alpha), real_part(beta), -real_part(beta), real_part(alpha)};
#if OPERATION == ROTM
  // The flag says which of the matrix's elements are implied.
  const real flag = widen(z[0]);
  if (flag == -2) return;
  f.xx = flag == 0 ? 1 : widen(z[1]);
  f.yx = flag > 0 ? -1 : widen(z[2]);
  f.xy = flag > 0 ? 1 : widen(z[3]);
  f.yy = flag == 0 ? 1 : widen(z[4]);
#endif
  long first = (long)get_group_id(0) * passes * TILE;
  for (const long end = min((long)n, first + passes * TILE); first < end; first += TILE) {
    const long mine = first + get_local_id(0) * VECTOR;
    if (first + TILE <= n) {
      update_tile(f, x + mine * incx, incx, y + mine * incy, incy, z + mine * incz, incz, TILE);
    } else {
      update_tile(f, x + mine * incx, incx, y + mine * incy, incy, z + mine * incz, incz, n - mine);
    }
  }
}
