// As `peak` in speeds.cl, for a matrix instruction: eight of them in each round.

kernel WAVE_ATTRIBUTE __attribute__((reqd_work_group_size(WAVE, 1, 1))) void peak(
    global uint* results, const global uint4* data, const uint count, const int rounds) {
  local stored memory[LOCAL_ELEMENTS] __attribute__((aligned(16)));
  const int id = get_local_id(0), lane = id;
  for (int i = id; i < LOCAL_ELEMENTS; i += WAVE) memory[i] = narrow(data[0].x);
  barrier(CLK_LOCAL_MEM_FENCE);
  LeftVector left[LEFT_VECTORS];
  RightVector right[RIGHT_VECTORS];
  READ_FRAGMENT(LEFT, LeftVector, left, memory, UNIT_K)
  READ_FRAGMENT(RIGHT, RightVector, right, memory + UNIT_LEFT * UNIT_K, UNIT_K)
  SumParts sums[8];
  UNROLL for (int i = 0; i < 8; ++i) sums[i].whole = i;
  for (int round = 0; round < rounds; ++round) {
    UNROLL for (int i = 0; i < 8; ++i) {
      MULTIPLY(left, right, sums[i].whole);
    }
  }
  number total = 0;
  UNROLL for (int i = 0; i < 8; ++i) total += sums[i].part[0];
  results[get_global_id(0)] = total;
}
