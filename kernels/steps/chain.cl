// Forward substitution for one right-hand side of any length, in a single launch. A group owns SIDE rows. It takes the
// blocks of x out of them as earlier groups publish those, with the next block of T already in registers, and then
// solves its own triangle. Groups get their rows in the order in which they start, so none waits for one that has yet
// to start. The block just before its own is the one that it really waits for, and its words arrive tagged.

#define SIDE 64
#define QUARTERS 4
#define SHARE (SIDE / QUARTERS)
#define STEP (32 / NUMBER_BYTES)

// Neighbouring work-items take the elements of a block that are neighbours in memory.
#define ROW_OF(e) (by_rows ? id / SHARE + SHARE * ((e) / QUARTERS) : id % SIDE)
#define COLUMN_OF(e) (by_rows ? id % SHARE + SHARE * ((e) % QUARTERS) : id / SIDE * SHARE + (e))
#define T_AT(e, block) conjugate_if(conjugate, widen(a[ROW_OF(e) * a_down + (SIDE * (block) + COLUMN_OF(e)) * a_across]))

#define WORDS (NUMBER_BYTES / 4)
typedef union {
  number whole;
  uint word[WORDS];
} Words;

kernel __attribute__((reqd_work_group_size(SIDE * QUARTERS, 1, 1))) void substitute(SYSTEM_ARGUMENTS, global int* counters) {
  // The triangle is [column][row], with reciprocals on its diagonal.
  local number triangle[SIDE][SIDE + 1], shares[SIDE][SHARE + 1], known[SIDE], rest[SIDE];
  local int ticket;
  volatile global int* published = counters + 1;
  volatile global ulong* boxes = (global ulong*)(counters + 64) + get_local_id(0) % SIDE;
  const int id = get_local_id(0);
  const int own = take_number(counters, &ticket), rows = size - SIDE * own;
  const bool by_rows = abs(a_across) < abs(a_down);
  a += offset_a + a_first + SIDE * own * a_down;
  volatile global stored* x = b + offset_b + b_first;

  number factors[SHARE];
  UNROLL for (int e = 0; e < SHARE; ++e)
    factors[e] = ROW_OF(e) < rows && COLUMN_OF(e) + unit <= ROW_OF(e) ? T_AT(e, own) : ROW_OF(e) == COLUMN_OF(e) ? ONE : ZERO;
  number mine = id < min(rows, SIDE) ? scale_add(alpha, widen(x[(SIDE * own + id) * b_down]), -ZERO) : ZERO;
  UNROLL for (int e = 0; e < SHARE; ++e) triangle[COLUMN_OF(e)][ROW_OF(e)] = factors[e];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < SIDE) triangle[id][id] = divide(ONE, triangle[id][id]);

  int seen = 0;
#pragma unroll 1
  for (int block = 0; block < own; ++block) {
    UNROLL for (int e = 0; e < SHARE; ++e) factors[e] = ROW_OF(e) < rows ? T_AT(e, block) : ZERO;
    if (id < SIDE && block < own - 1) {
      if (seen <= block) seen = await_count(published, block + 1);
      known[id] = widen(x[(SIDE * block + id) * b_down]);
    } else if (id < SIDE) {
      Words value;
      UNROLL for (int w = 0; w < WORDS; ++w) value.word[w] = await_tagged(boxes + w * SIDE, own);
      known[id] = value.whole;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // In either layout, each four of a work-item's elements lie in one row.
    UNROLL for (int q = 0; q < QUARTERS; ++q) {
      number sum = ZERO;
      UNROLL for (int e = QUARTERS * q; e < QUARTERS * (q + 1); ++e) sum = multiply_add(factors[e], known[COLUMN_OF(e)], sum);
      shares[ROW_OF(QUARTERS * q)][by_rows ? id % SHARE : id / SIDE * QUARTERS + q] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < SIDE) {
      UNROLL for (int j = 0; j < SHARE; j += 4) mine -= (shares[id][j] + shares[id][j + 1]) + (shares[id][j + 2] + shares[id][j + 3]);
    }
  }
  if (id < SIDE) rest[id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Every row solves a step's small triangle for itself, which saves a barrier.
#pragma unroll 1
  for (int first = 0; first < SIDE; first += STEP) {
    if (id < SIDE && id >= first) {
      number solved[STEP], own_factors[STEP], result = mine;
      UNROLL for (int i = 0; i < STEP; ++i) {
        solved[i] = rest[first + i];
        own_factors[i] = triangle[first + i][id];
      }
      UNROLL for (int j = 0; j < STEP; ++j) {
        solved[j] = scale_add(triangle[first + j][first + j], solved[j], -ZERO);
        UNROLL for (int i = j + 1; i < STEP; ++i) solved[i] = multiply_add(-triangle[first + j][first + i], solved[j], solved[i]);
        mine = multiply_add(-own_factors[j], solved[j], mine);
        result = id == first + j ? solved[j] : result;
      }
      if (id >= first + STEP) {
        rest[id] = mine;
      } else {
        mine = result;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  // The last group leaves everything 0.
  const bool is_last = rows <= SIDE;
  if (id < SIDE) {
    Words value;
    value.whole = widen(narrow(mine));
    UNROLL for (int w = 0; w < WORDS; ++w) post_tagged(boxes + w * SIDE, is_last ? 0 : value.word[w], is_last ? 0 : own + 1);
    if (id < rows) x[(SIDE * own + id) * b_down] = narrow(mine);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (id == 0) {
    await_count(published, own);
    *published = is_last ? 0 : own + 1;
    if (is_last) counters[0] = 0;
  }
}
