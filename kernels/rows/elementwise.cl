// Each element of z from those of x and y. A group takes `passes` tiles of its rows, in which each work-item loads
// STEPS vectors before it stores any.

// The values of OPERATION.
enum { CONVERT, ADD, MULTIPLY, ACTIVATE, GATE, GATHER, SCATTER };
enum { IS_INDEXED = OPERATION == GATHER || OPERATION == SCATTER, READS_Y = y_type != ABSENT && !IS_INDEXED };

INLINE Values combined(Values x, Values y) {
#ifdef RAW_BYTES
  return x;
#else
  if (OPERATION == ADD) return x + y;
  if (OPERATION == MULTIPLY) return x * y;
  return OPERATION == GATE ? activated(x) * y : activated(x);
#endif
}

ROW_KERNEL elementwise(ROW_ARGUMENTS, const Divisor by_chunks, const uint passes, const int table_rows, TENSOR(x), TENSOR(y), TENSOR(z)) {
  uint group = get_group_id(0);
  const uint chunk = take_digit(&group, by_chunks), number = row_in_group(group, lane_bits);
  if (number >= rows) return;
  const Row row = row_at(number, by_m, by_batch);
  const global uchar* y = ROW_OF(y, row);
  Row source = row, target = row;
  // An index outside the table gathers NaN, and scatters nothing.
  const long index = IS_INDEXED ? integer_at(y_type, y) : 0;
  const bool is_outside = IS_INDEXED && (index < 0 || index >= table_rows);
  if (OPERATION == SCATTER && is_outside) return;
  if (OPERATION == GATHER) source.i1 = index;
  if (OPERATION == SCATTER) target.i1 = index;
  const global uchar* x = ROW_OF(x, source);
  global uchar* z = ROW_OF(z, target);

  const uint apart = VECTOR << lane_bits;
  uint first = chunk * passes * STEPS * apart + lane_in_row(lane_bits) * VECTOR;
  for (uint pass = 0; pass < passes && first < n; ++pass, first += STEPS * apart) {
    Values xs[STEPS], ys[STEPS];
    UNROLL for (int s = 0; s < STEPS; ++s) {
      const uint i = first + s * apart;
      xs[s] = ys[s] = NOT_A_NUMBER;
      if (i < n && !is_outside) xs[s] = READ(x, x, i);
      if (i < n && READS_Y) ys[s] = READ(y, y, i);
    }
    UNROLL for (int s = 0; s < STEPS; ++s) {
      if (first + s * apart < n) WRITE(z, z, first + s * apart, combined(xs[s], ys[s]));
    }
  }
}
