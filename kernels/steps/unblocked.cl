// Forward substitution of any size in global memory, for when the driver refuses the work-groups that a block needs. A
// group takes one column of B.

kernel void substitute(SYSTEM_ARGUMENTS) {
  const int id = get_local_id(0), items = get_local_size(0);
  a += offset_a + a_first;
  b += offset_b + b_first + get_group_id(0) * b_across;
#define T_AT(i, j) conjugate_if(conjugate, a[(i)*a_down + (j)*a_across])
#define SOLVED(i) (unit ? b[(i)*b_down] : divide(b[(i)*b_down], T_AT(i, i)))
  for (int i = id; i < size; i += items) b[i * b_down] = scale_add(alpha, b[i * b_down], -ZERO);
  barrier(CLK_GLOBAL_MEM_FENCE);
  // As in substitute.cl, a row is divided only at the end.
  for (int j = 0; j < size; ++j) {
    const number solved = SOLVED(j);
    for (int i = j + 1 + id; i < size; i += items) b[i * b_down] = multiply_add(-solved, T_AT(i, j), b[i * b_down]);
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  for (int i = id; i < size; i += items) b[i * b_down] = SOLVED(i);
}
