// Forward substitution for one right-hand side of any length, in a single launch. A group owns SIDE rows. It takes the
// blocks of x out of them as earlier groups publish those, with the next block of T already in registers, and then
// solves its own triangle. Groups get their rows in the order in which they start, so none waits for one that has yet
// to start.

#define SIDE 64
#define QUARTERS 4
#define SHARE (SIDE / QUARTERS)
#define STEP (32 / NUMBER_BYTES)

// Neighbouring work-items take the elements of a block that are neighbours in memory.
#define ROW_OF(e) (by_rows ? QUARTERS * (e) + quarter : place)
#define COLUMN_OF(e) (by_rows ? place : QUARTERS * (e) + quarter)
#define T_AT(e, block) conjugate_if(conjugate, widen(a[ROW_OF(e) * a_down + (SIDE * (block) + COLUMN_OF(e)) * a_across]))

kernel __attribute__((reqd_work_group_size(SIDE * QUARTERS, 1, 1))) void substitute(SYSTEM_ARGUMENTS, global int* counters) {
  // The triangle is [column][row], with reciprocals on its diagonal.
  local number triangle[SIDE][SIDE + 1], shares[SIDE][SIDE / 2 + 1], known[2][SIDE], rest[SIDE];
  local int ticket;
  volatile global int* published = counters + 1;
  const int id = get_local_id(0), place = id % SIDE, quarter = id / SIDE;
  const int own = take_number(counters, &ticket), rows = size - SIDE * own;
  const bool by_rows = abs(a_across) < abs(a_down);
  a += offset_a + SIDE * own * a_down;
  volatile global stored* x = b + offset_b;

  number factors[SHARE], sums[SHARE];
  UNROLL for (int e = 0; e < SHARE; ++e)
    factors[e] = ROW_OF(e) < rows && COLUMN_OF(e) + unit <= ROW_OF(e) ? T_AT(e, own) : ROW_OF(e) == COLUMN_OF(e) ? ONE : ZERO;
  number mine = id < min(rows, SIDE) ? scale_add(alpha, widen(x[(SIDE * own + id) * b_down]), -ZERO) : ZERO;
  UNROLL for (int e = 0; e < SHARE; ++e) {
    triangle[COLUMN_OF(e)][ROW_OF(e)] = factors[e];
    sums[e] = ZERO;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < SIDE) triangle[id][id] = divide(ONE, triangle[id][id]);

  int seen = 0;
#pragma unroll 1
  for (int block = 0; block < own; ++block) {
    UNROLL for (int e = 0; e < SHARE; ++e) factors[e] = ROW_OF(e) < rows ? T_AT(e, block) : ZERO;
    if (id < SIDE) {
      if (seen <= block) seen = await_count(published, block + 1);
      known[block % 2][id] = widen(x[(SIDE * block + id) * b_down]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int e = 0; e < SHARE; ++e) sums[e] = multiply_add(factors[e], known[block % 2][COLUMN_OF(e)], sums[e]);
  }

  // Each half of a row's sums in turn, which halves the local memory that they need.
  UNROLL for (int part = 0; part < 2; ++part) {
    UNROLL for (int e = 0; e < SHARE; ++e) {
      if (COLUMN_OF(e) / (SIDE / 2) == part) shares[ROW_OF(e)][COLUMN_OF(e) % (SIDE / 2)] = sums[e];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < SIDE) {
      UNROLL for (int j = 0; j < SIDE / 2; j += 4) mine -= (shares[id][j] + shares[id][j + 1]) + (shares[id][j + 2] + shares[id][j + 3]);
      rest[id] = mine;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  // Every row solves a step's small triangle for itself, which saves a barrier.
#pragma unroll 1
  for (int first = 0; first < SIDE; first += STEP) {
    if (id < SIDE && id >= first) {
      number solved[STEP];
      UNROLL for (int i = 0; i < STEP; ++i) {
        number left = rest[first + i];
        UNROLL for (int j = 0; j < i; ++j) left = multiply_add(-triangle[first + j][first + i], solved[j], left);
        solved[i] = scale_add(triangle[first + i][first + i], left, -ZERO);
        mine = id == first + i ? solved[i] : id > first + i ? multiply_add(-triangle[first + i][id], solved[i], mine) : mine;
      }
      if (id >= first + STEP) rest[id] = mine;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id < min(rows, SIDE)) x[(SIDE * own + id) * b_down] = narrow(mine);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (id == 0) {
    DEVICE_FENCE();
    *published = rows > SIDE ? own + 1 : 0;
    if (rows <= SIDE) counters[0] = 0;
  }
}
