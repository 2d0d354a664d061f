/* The tuned program. It needs Vulkan, and neither Hone nor OpenCL. */
#include "shader.h"
#include "smooth.h"

int main(void) {
  enum { N = 300000 };
  const Gpu gpu = open_gpu();
  hone_tuned tuned;
  if (smooth_lookup(gpu.properties.deviceName, N, &tuned) != 0) return 1;
  printf("%s on %s with%s\n", tuned.is_tuned ? "Tuned" : "Untuned", gpu.properties.deviceName, tuned.options);
  const Shader shader =
      prepare_shader(&gpu, (uint32_t)tuned.parameters[SMOOTH_GROUP], (uint32_t)tuned.parameters[SMOOTH_ITEMS], N);
  for (int i = 0; i < N; ++i) shader.values[i] = i == N / 2 ? 9 : 0;
  run_shader(&gpu, &shader);
  const float* middle = &shader.values[N + N / 2];
  printf("0 0 9 0 0 becomes %g %g %g %g %g\n", middle[-2], middle[-1], middle[0], middle[1], middle[2]);
  return 0;
}
