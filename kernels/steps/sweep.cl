// Forward substitution for GPUs, of at most BLOCK rows. A group takes WIDTH columns of B.
// Each work-item keeps one row of X in registers. A step solves the next STEP rows, with
// a work-item for each column, and then takes them out of all rows below. The elements of T are read CHUNK columns
// ahead, so that no step waits for global memory.

#define STEP (32 / NUMBER_BYTES)

#define T_AT(j) conjugate_if(conjugate, widen(a[(j) * a_across]))
// A row needs the columns before its own step.
#define READ_CHUNK(values, first) \
  UNROLL for (int e = 0; e < CHUNK; ++e) values[e] = row < size && (first) + e < own_step ? T_AT((first) + e) : ZERO;

kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void substitute(SYSTEM_ARGUMENTS) {
  // The steps' triangles, with reciprocals on the diagonal.
  local number triangles[BLOCK][STEP] __attribute__((aligned(16)));
  local number exchange[2][STEP][WIDTH] __attribute__((aligned(16)));
  const int row = get_local_id(0), own_step = row / STEP * STEP;
  const int width = row < size ? columns - (int)get_group_id(0) * WIDTH : 0;
  a += offset_a + a_first + row * a_down;
  b += offset_b + b_first + row * b_down + (long)get_group_id(0) * WIDTH * b_across;

  number x[WIDTH], factors[CHUNK], next[CHUNK], own[STEP];
  UNROLL for (int c = 0; c < WIDTH; ++c) x[c] = c < width ? scale_add(alpha, widen(b[c * b_across]), -ZERO) : ZERO;
  UNROLL for (int e = 0; e < STEP; ++e) own[e] = row < size && own_step + e < row ? T_AT(own_step + e) : ZERO;
  const number diagonal = row < size && !unit ? T_AT(row) : ONE;
  READ_CHUNK(next, 0)
  UNROLL for (int e = 0; e < STEP; ++e) triangles[row][e] = own[e];
  triangles[row][row % STEP] = divide(ONE, diagonal);

#pragma unroll 1
  for (int chunk = 0; chunk < size; chunk += CHUNK) {
    UNROLL for (int e = 0; e < CHUNK; ++e) factors[e] = next[e];
    READ_CHUNK(next, chunk + CHUNK)
    UNROLL for (int step = 0; step < CHUNK / STEP; ++step) {
      const int first = chunk + step * STEP;
      local number(*rows)[WIDTH] = exchange[step % 2];
      if (own_step == first) {
        UNROLL for (int c = 0; c < WIDTH; ++c) rows[row % STEP][c] = x[c];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      if (row < WIDTH) {
        number solved[STEP];
        UNROLL for (int i = 0; i < STEP; ++i) {
          number rest = rows[i][row];
          UNROLL for (int j = 0; j < i; ++j) rest = multiply_add(-triangles[first + i][j], solved[j], rest);
          solved[i] = scale_add(triangles[first + i][i], rest, -ZERO);
        }
        UNROLL for (int i = 0; i < STEP; ++i) rows[i][row] = solved[i];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      if (own_step > first) {
        UNROLL for (int j = 0; j < STEP; ++j) {
          UNROLL for (int c = 0; c < WIDTH; ++c) x[c] = multiply_add(-factors[step * STEP + j], rows[j][c], x[c]);
        }
      } else if (own_step == first) {
        UNROLL for (int c = 0; c < WIDTH; ++c) x[c] = rows[row % STEP][c];
      }
    }
  }
  UNROLL for (int c = 0; c < WIDTH; ++c) {
    if (c < width) b[c * b_across] = narrow(x[c]);
  }
}
