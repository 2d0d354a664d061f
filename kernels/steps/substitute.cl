// Forward substitution for CPUs and small groups, of at most BLOCK rows. A group has T and WIDTH columns of B in
// local memory.

#define LANES (WIDTH < GROUP_SIZE ? WIDTH : GROUP_SIZE)

// The row and column of a matrix's element number `e`, counted so that neighbours lie close in memory.
INLINE int2 place_of(uint e, uint columns, long down, long across) {
  return abs(down) <= abs(across) ? (int2)(e % BLOCK, e / BLOCK) : (int2)(e / columns, e % columns);
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void substitute(SYSTEM_ARGUMENTS) {
  local number t[BLOCK][BLOCK + 1], x[WIDTH][BLOCK + 1];
  const uint id = get_local_id(0);
  const int width = min(WIDTH, columns - (int)get_group_id(0) * WIDTH);
  a += offset_a + a_first;
  b += offset_b + b_first + (long)get_group_id(0) * WIDTH * b_across;

#pragma unroll 4
  for (uint e = id; e < BLOCK * BLOCK; e += GROUP_SIZE) {
    const int2 at = place_of(e, BLOCK, a_down, a_across);
    const bool wanted = at.x < size && at.x >= at.y + unit;
    t[at.y][at.x] = wanted ? conjugate_if(conjugate, widen(a[at.x * a_down + at.y * a_across])) : ONE;
  }
  for (uint e = id; e < BLOCK * WIDTH; e += GROUP_SIZE) {
    const int2 at = place_of(e, WIDTH, b_down, b_across);
    if (at.x < size && at.y < width) x[at.y][at.x] = scale_add(alpha, widen(b[at.x * b_down + at.y * b_across]), -ZERO);
  }

  // Row j keeps its undivided value, so that one barrier is enough for a step.
  for (int j = 0; j < size; ++j) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int c = id % LANES; c < width; c += LANES) {
      const number solved = divide(x[c][j], t[j][j]);
      for (int i = j + 1 + id / LANES; i < size; i += GROUP_SIZE / LANES) x[c][i] = multiply_add(-solved, t[j][i], x[c][i]);
    }
  }

  for (uint e = id; e < BLOCK * WIDTH; e += GROUP_SIZE) {
    const int2 at = place_of(e, WIDTH, b_down, b_across);
    if (at.x < size && at.y < width) b[at.x * b_down + at.y * b_across] = narrow(divide(x[at.y][at.x], t[at.x][at.x]));
  }
}
