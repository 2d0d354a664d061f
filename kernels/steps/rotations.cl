// Work out a rotation from a few numbers on the device, in one work-item. For the real precisions.

typedef JOIN(REAL, 4) real4;
#define PLACE(x) global real *x, const long offset_##x

kernel void rotg(PLACE(a), PLACE(b), PLACE(c), PLACE(s)) {
  const real x = a[offset_a], y = b[offset_b];
  const bool x_leads = fabs(x) > fabs(y);
  const real r = y == 0 ? x : copysign(hypot(x, y), x_leads ? x : y);
  const real cosine = y == 0 ? 1 : x / r, sine = y == 0 ? 0 : y / r;
  a[offset_a] = r;
  // One number from which both can be found again.
  b[offset_b] = y == 0 ? 0 : x_leads ? sine : cosine != 0 ? 1 / cosine : 1;
  c[offset_c] = cosine;
  s[offset_s] = sine;
}

// BLAS keeps the weights between 1 / GAMMA^2 and GAMMA^2.
#define GAMMA 4096

// Returns what the weight's row of H is to be multiplied by.
INLINE real rescaled(real* weight) {
  real factor = 1;
  for (; isfinite(*weight) && fabs(*weight) >= GAMMA * GAMMA; factor *= GAMMA) *weight /= GAMMA * GAMMA;
  for (; *weight != 0 && fabs(*weight) * (GAMMA * GAMMA) <= 1; factor /= GAMMA) *weight *= GAMMA * GAMMA;
  return factor;
}

// `form` gets a flag and then H by columns. The flag says which elements are implied, and so not written: all of them
// with -2, none with -1, the diagonal with 0, and the other two with 1.
kernel void rotmg(PLACE(d1), PLACE(d2), PLACE(x1), PLACE(y1), PLACE(form)) {
  real first = d1[offset_d1], second = d2[offset_d2], x = x1[offset_x1];
  const real y = y1[offset_y1], p1 = first * x, p2 = second * y, q1 = p1 * x, q2 = p2 * y;
  form += offset_form;
  if (first >= 0 && p2 == 0) {
    form[0] = -2;
    return;
  }
  int flag = fabs(q1) > fabs(q2) ? 0 : 1;
  real4 h = flag == 0 ? (real4)(1, -y / x, p2 / p1, 1) : (real4)(p1 / p2, -1, 1, x / y);
  const real determinant = h.x * h.w - h.y * h.z;
  if (first < 0 || (flag == 0 ? determinant <= 0 : q2 < 0)) {
    flag = -1;
    h = 0;
    first = second = x = 0;
  } else {
    const real other = flag == 0 ? second : first;
    first = (flag == 0 ? first : second) / determinant;
    second = other / determinant;
    x = (flag == 0 ? x : y) * determinant;
  }
  const real upper = rescaled(&first), lower = rescaled(&second);
  if (upper != 1 || lower != 1) flag = -1;
  form[0] = flag;
  if (flag != 0) {
    form[1] = h.x * upper;
    form[4] = h.w * lower;
  }
  if (flag != 1) {
    form[2] = h.y * lower;
    form[3] = h.z * upper;
  }
  d1[offset_d1] = first;
  d2[offset_d2] = second;
  x1[offset_x1] = x * upper;
}
