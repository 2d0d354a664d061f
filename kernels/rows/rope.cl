// Rotary position embedding. A work-item takes one pair from each of `steps` consecutive rows. Those are often the
// heads of one token, which share the angle. Pairs past `rotated` are copied.

// The values of OPERATION.
enum { NEIGHBOURS, HALVES };

ROW_KERNEL rope(const uint rows, const Divisor by_m, const Divisor by_batch, const Divisor by_pairs, const uint steps,
                const uint rotated, const real alpha, const real beta, const int capacity, TENSOR(x), TENSOR(y), TENSOR(z),
                VECTOR(divisors), VECTOR(slots)) {
  uint bundle = get_global_id(0);
  const uint pair = take_digit(&bundle, by_pairs);
  const bool turns = 2 * pair < rotated, is_split = turns && OPERATION == HALVES;
  const uint first = is_split ? pair : 2 * pair, second = first + (is_split ? rotated / 2 : 1);
  // In half turns, whose sine needs no table to be exact.
  real frequency = turns ? alpha * exp2(-beta * (2 * pair) / rotated) / acos((real)(-1)) : 0;
  if (divisors_type != ABSENT && turns) frequency /= element_at(divisors_type, VECTOR_OF(divisors), pair);

  long known = 0;
  real sine = 0, cosine = 1;
  for (uint number = bundle * steps; number < min(rows, (bundle + 1) * steps); ++number) {
    const Row row = row_at(number, by_m, by_batch);
    Row target = row;
    if (slots_type != ABSENT) {
      const long slot = integer_at(slots_type, VECTOR_OF(slots) + row.i2 * (long)BYTES_OF(slots_type));
      if (slot < 0 || slot >= capacity) continue;
      target.i2 = slot;
    }
    const long position = integer_at(y_type, ROW_OF(y, row));
    const real a = READ(x, ROW_OF(x, row), first), b = READ(x, ROW_OF(x, row), second);
    if (position != known) {
      known = position;
      sine = sinpi(position * frequency);
      cosine = cospi(position * frequency);
    }
    WRITE(z, ROW_OF(z, target), first, turns ? a * cosine - b * sine : a);
    WRITE(z, ROW_OF(z, target), second, turns ? a * sine + b * cosine : b);
  }
}
