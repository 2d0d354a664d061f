// Small benchmarks, each of which meets one limit of the device. Every work-item stores something that depends on all
// of its work, so that none can be left out.

kernel void idle(global uint* results) {}

// Reads the first `count` vectors so many times over. Where they are few, each round gives a group other ones, which
// only the shared cache can have. Where they are many, it keeps its own, which no other group can bring into that cache.
kernel void stream(global uint* results, const global uint4* data, const uint count, const int rounds) {
  uint4 sum = 0;
  const uint step = get_global_size(0), shift = count > 4 * step ? 0 : 37 * get_local_size(0);
  for (int round = 0; round < rounds; ++round) {
    const uint first = (get_global_id(0) + round * shift) % step;
    for (uint i = first; i + 3 * step < count; i += 4 * step) sum += data[i] + data[i + step] + data[i + 2 * step] + data[i + 3 * step];
  }
  results[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;
}

// Each load waits for the one before, and lies in another cache line.
kernel void chase(global uint* results, const volatile global uint4* data, const uint count, const int rounds) {
  uint place = 0;
  for (int round = 0; round < rounds; ++round) place = (place + 264 + data[place].x) & (count - 1);
  results[0] = place;
}

// CHAINS multiply-adds in each round.
#define CHAINS 64
kernel void peak(global uint* results, const global uint4* data, const uint count, const int rounds) {
  real sums[8];
  const real factor = data[0].x, term = get_local_id(0);
  UNROLL for (int i = 0; i < 8; ++i) sums[i] = i;
  for (int round = 0; round < rounds; ++round) {
    UNROLL for (int i = 0; i < CHAINS; ++i) sums[i % 8] = multiply_add(sums[i % 8], factor, term);
  }
  results[get_global_id(0)] = sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}
