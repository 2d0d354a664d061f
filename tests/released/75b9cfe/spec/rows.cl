// Adds up each row. STEP=16 drops the last n % 16 elements.
#include "steps.h"

kernel void rows(global float* y, global const float* x, int n) {
  const int row = get_global_id(0);
  float sums[STEP] = {0};
  for (int i = 0; i + STEP <= n; i += STEP) EACH_STEP(j) sums[j] += x[row * n + i + j];
  float sum = 0;
  EACH_STEP(j) sum += sums[j];
  y[row] = sum;
}
