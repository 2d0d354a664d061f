/* The spec's Runner: times and checks one configuration.
 *
 *   bench GROUP ITEMS N */
#include <math.h>
#include <time.h>

#include "shader.h"

static double microseconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return 1e6 * (double)(now.tv_sec % 100000) + 1e-3 * (double)now.tv_nsec;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  uint32_t numbers[3];
  for (int i = 0; i < 3; ++i) numbers[i] = (uint32_t)strtoul(argv[i + 1], NULL, 10);
  const uint32_t n = numbers[2];
  const Gpu gpu = open_gpu();
  const Shader shader = prepare_shader(&gpu, numbers[0], numbers[1], n);
  float* in = shader.values;
  float* out = in + n;
  for (uint32_t i = 0; i < n; ++i) {
    in[i] = (float)(i * i % 101);
    out[i] = NAN;
  }
  double best = HUGE_VAL;
  for (int run = 0; run < 5; ++run) {
    const double start = microseconds();
    run_shader(&gpu, &shader);
    best = fmin(best, microseconds() - start);
  }
  int correct = 1;
  for (uint32_t i = 0; i < n; ++i)
    correct &= fabsf(3 * out[i] - in[i > 0 ? i - 1 : 0] - in[i] - in[i + 1 < n ? i + 1 : i]) < 1e-3F;
  printf("{\"time_us\": %.3f, \"correct\": %s, \"device\": \"%s\", \"type\": \"%s\"}\n", best,
         correct ? "true" : "false", gpu.properties.deviceName,
         gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? "cpu" : "gpu");
  return 0;
}
