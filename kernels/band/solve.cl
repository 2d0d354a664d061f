// Solves a banded or packed triangular system in place, with one work-group. Rows count in the order in which they are
// solved. For each BLOCK of them, the group first subtracts what is already solved, and then substitutes in local memory.

#define SHARES (GROUP_SIZE / BLOCK)
#define INDEX(p) (forward ? (p) : n - 1 - (p))
#define X(p) x[INDEX(p) * incx]

// Later rows need the solution so far as it was before rounding to 16 bits.
STREAMING band_solve(BAND_ARGUMENTS, VECTOR_ARGUMENTS(x), const int transposed, global number* unrounded) {
  local number block[BLOCK][BLOCK + 1], shares[SHARES][BLOCK], solved[BLOCK];
  const bool forward = (above == 0) != transposed;
  const int reach = below + above, id = get_local_id(0);
  // Neighbouring work-items read neighbouring elements.
  const int row = transposed ? id / SHARES : id % BLOCK, share = transposed ? id % SHARES : id / BLOCK;
  x += offset_x + first_element(n, incx);
  for (int start = 0; start < n; start += BLOCK) {
    const int p = start + row;
    const bool solves = share == 0 && p < n;
    number sum = ZERO;
    for (int q = max(p - reach, 0) + share; q <= (p < n ? p : -1); q += SHARES) {
      const int i = INDEX(transposed ? q : p), j = INDEX(transposed ? p : q);
      const number element = ELEMENT(i, j);
      if (q < start) {
        sum = multiply_add(element, unrounded[q], sum);
      } else {
        block[row][q - start] = element;
      }
    }
    shares[share][row] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    number rest = solves ? widen(X(p)) : ZERO;
    for (int other = 0; other < (solves ? SHARES : 0); ++other) rest -= shares[other][row];
    for (int column = 0; column < BLOCK; ++column) {
      if (solves && row == column) solved[row] = rest = divide(rest, block[row][row]);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (solves && row > column && row - column <= reach) rest = multiply_add(-solved[column], block[row][column], rest);
    }
    if (solves) X(p) = narrow(unrounded[p] = rest);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}
