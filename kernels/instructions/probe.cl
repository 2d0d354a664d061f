// Multiplies two blocks of small integers, and compares each lane's sums with plain arithmetic.

#define LEFT_VALUE(line, p) (((line)*7 + (p)*3) % 11 - 5)
#define RIGHT_VALUE(line, p) (((line)*5 + (p)*(p)) % 13 - 6)

kernel WAVE_ATTRIBUTE __attribute__((reqd_work_group_size(WAVE, 1, 1))) void probe(global int* verdicts) {
  local stored memory[LOCAL_ELEMENTS] __attribute__((aligned(16)));
  const int id = get_local_id(0), lane = id;
  for (int i = id; i < (UNIT_LEFT + UNIT_RIGHT) * UNIT_K; i += WAVE) {
    const int line = i / UNIT_K, p = i % UNIT_K;
    memory[i] = narrow(line < UNIT_LEFT ? LEFT_VALUE(line, p) : RIGHT_VALUE(line - UNIT_LEFT, p));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  LeftVector left[LEFT_VECTORS];
  RightVector right[RIGHT_VECTORS];
  READ_FRAGMENT(LEFT, LeftVector, left, memory, UNIT_K)
  READ_FRAGMENT(RIGHT, RightVector, right, memory + UNIT_LEFT * UNIT_K, UNIT_K)
  SumParts sums;
  sums.whole = 1;
  MULTIPLY(left, right, sums.whole);

  int right_sums = 0;
  UNROLL for (int e = 0; e < SUM_COUNT; ++e) {
    int expected = 1;
    for (int p = 0; p < UNIT_K; ++p) expected += LEFT_VALUE(SUM_LEFT(lane, e), p) * RIGHT_VALUE(SUM_RIGHT(lane, e), p);
    right_sums += sums.part[e] == expected;
  }
  verdicts[id] = right_sums == SUM_COUNT;
}
