// Softmax, RMS norm and layer norm. The lanes of a row read it two or three times, after the first from the cache, and
// add up in local memory in a fixed order. Only the last pass writes, so the results may replace the inputs.

// The values of OPERATION.
enum { SOFTMAX, RMS, LAYER };

// The sum or the largest of the lanes' values, for each of them.
INLINE real over_lanes(local real* shares, real value, uint lane_bits, bool largest) {
#if GROUP_SIZE > 1
  const uint id = get_local_id(0), lane = lane_in_row(lane_bits);
  shares[id] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint apart = (1U << lane_bits) / 2; apart > 0; apart /= 2) {
    if (lane < apart) shares[id] = largest ? fmax(shares[id], shares[id + apart]) : shares[id] + shares[id + apart];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  value = shares[id - lane];
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  return value;
}

#define FOR_EACH_VECTOR(action)                                                                                  \
  _Pragma(TEXT(unroll STEPS)) for (uint i = lane_in_row(lane_bits) * VECTOR; i < length; i += VECTOR << lane_bits) { \
    const Values value = y_type == ABSENT ? alpha * READ(x, x, i) : fma((Values)(alpha), READ(x, x, i), READ(y, y, i)); \
    action;                                                                                                   \
  }

ROW_KERNEL norm(ROW_ARGUMENTS, const real alpha, const real beta, TENSOR(x), TENSOR(y), TENSOR(z), TENSOR(sum), ARRAY(weights),
                ARRAY(bias)) {
  local real shares[GROUP_SIZE];
  const uint number = row_in_group(get_group_id(0), lane_bits), length = number < rows ? n : 0;
  const Row row = row_at(min(number, rows - 1), by_m, by_batch);
  const global uchar *x = ROW_OF(x, row), *y = ROW_OF(y, row);

  real centre = 0;
  if (OPERATION == SOFTMAX) {
    ValueParts largest = {(Values)(-INFINITY)};
    FOR_EACH_VECTOR(largest.whole = fmax(largest.whole, value))
    UNROLL for (int e = 1; e < VECTOR; ++e) largest.part[0] = fmax(largest.part[0], largest.part[e]);
    centre = over_lanes(shares, largest.part[0], lane_bits, true);
    // A row that is wholly masked becomes zeros.
    if (centre == -INFINITY) centre = 0;
  } else if (OPERATION == LAYER) {
    Values terms = 0;
    FOR_EACH_VECTOR(terms += value)
    centre = over_lanes(shares, sum_of(terms), lane_bits, false) / n;
  }

  Values terms = 0;
  FOR_EACH_VECTOR(terms += OPERATION == SOFTMAX ? exp(value - centre) : (value - centre) * (value - centre))
  const real total = over_lanes(shares, sum_of(terms), lane_bits, false);
  const real factor = OPERATION != SOFTMAX ? rsqrt(total / n + beta) : total == 0 ? 0 : 1 / total;

  FOR_EACH_VECTOR({
    Values result = (OPERATION == SOFTMAX ? exp(value - centre) : value - centre) * factor;
    if (weights_type != ABSENT) result *= read_vector(weights_type, START_OF(weights), i);
    if (bias_type != ABSENT) result += read_vector(bias_type, START_OF(bias), i);
    if (sum_type != ABSENT) WRITE(sum, ROW_OF(sum, row), i, value);
    WRITE(z, ROW_OF(z, row), i, result);
  })
}
