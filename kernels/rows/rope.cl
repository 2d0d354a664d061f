// Rotary position embedding. A work-item takes one pair from each of `steps` consecutive rows. Those are often the
// heads of one token, which share the angle. Pairs past `rotated` are copied.
//
// In a layer, the `heads` keys of a token are followed by as many values, and then by its queries.

// The values of OPERATION.
enum { NEIGHBOURS, HALVES };

ROW_KERNEL rope(const uint rows, const Divisor by_heads, const Divisor by_batch, const Divisor by_pairs, const uint steps,
                const uint rotated, const real alpha, const real beta, const int capacity, const uint heads, TENSOR(x), TENSOR(y),
                TENSOR(z), TENSOR(w), ARRAY(divisors), ARRAY(slots), ARRAY(queries), ARRAY(queries_out), ARRAY(values),
                ARRAY(value_slots)) {
  uint bundle = get_global_id(0);
  const uint pair = take_digit(&bundle, by_pairs);
  const bool turns = 2 * pair < rotated, is_split = turns && OPERATION == HALVES;
  const uint first = is_split ? pair : 2 * pair, second = first + (is_split ? rotated / 2 : 1);
  // In half turns, whose sine needs no table to be exact.
  real frequency = turns ? alpha * exp2(-beta * (2 * pair) / rotated) / acos((real)(-1)) : 0;
  if (divisors_type != ABSENT && turns) frequency /= element_at(divisors_type, START_OF(divisors), pair);

  long known = 0;
  real sine = 0, cosine = 1;
  for (uint number = bundle * steps; number < min(rows, (bundle + 1) * steps); ++number) {
    Row row = row_at(number, by_heads, by_batch);
    const bool is_key = queries_type == ABSENT || row.i1 < heads, is_query = !is_key && row.i1 >= 2 * heads;
    const bool is_value = !is_key && !is_query;
    Row target = row;
    target.i1 -= is_key ? 0 : is_value ? heads : 2 * heads;
    if (!is_key) row.i1 = 0;
    // Of the row among packed queries or values.
    const long start = (((long)row.i3 * by_batch.x + row.i2) * (is_query ? by_heads.x - 2 * heads : heads) + target.i1) * 2 * by_pairs.x;
    const global uchar* source = is_key ? ROW_OF(x, row) : (is_query ? START_OF(queries) : START_OF(values)) + start * BYTES_OF(x_type);
    const long step = is_key ? x_stride0 : 1;
    const real a = element_at(x_type, source, first * step), b = element_at(x_type, source, second * step);
    const long position = integer_at(y_type, ROW_OF(y, row));
    if (slots_type != ABSENT && !is_query) {
      const long slot = integer_at(slots_type, (is_key ? START_OF(slots) : START_OF(value_slots)) + row.i2 * (long)BYTES_OF(slots_type));
      if (slot < 0 || slot >= capacity) continue;
      target.i2 = slot;
    }
    if (position != known) {
      known = position;
      sine = sinpi(position * frequency);
      cosine = cospi(position * frequency);
    }
    const real left = turns && !is_value ? a * cosine - b * sine : a, right = turns && !is_value ? a * sine + b * cosine : b;
    if (is_query) {
      write_vector(x_type, START_OF(queries_out), start + first, left);
      write_vector(x_type, START_OF(queries_out), start + second, right);
    } else {
      global uchar* result = is_key ? ROW_OF(z, target) : ROW_OF(w, target);
      write_vector(z_type, result, first * (is_key ? z_stride0 : w_stride0), left);
      write_vector(z_type, result, second * (is_key ? z_stride0 : w_stride0), right);
    }
  }
}
