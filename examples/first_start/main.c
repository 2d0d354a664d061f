/* A program that tunes on its user's machine. The first start takes the budget, and later ones find the results.
 *
 *   hone-example-first-start [SECONDS]
 *
 * Ship it with libhone and hone-worker. */
#include <hone/hone.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 192, BATCH = 48, STEPS = 20 };

static int show(const hone_progress* progress, void* user) {
  char* last_stage = user;
  if (strcmp(last_stage, progress->stage) != 0) printf("%s %s\n", progress->stage, progress->family);
  snprintf(last_stage, 32, "%s", progress->stage);
  return 0; /* Anything else would cancel. */
}

/* The program's own work, which tells Hone what to tune. */
static hone_status work(cl_command_queue queue, const cl_mem buffers[3]) {
  hone_status status = HONE_SUCCESS;
  for (int step = 0; step < STEPS && status == HONE_SUCCESS; ++step) {
    status = hone_sgemm(HONE_COLUMN_MAJOR, HONE_TRANSPOSE, HONE_NO_TRANSPOSE, WIDTH, BATCH, WIDTH, 1, buffers[0], 0,
                        WIDTH, buffers[1], 0, WIDTH, 0, buffers[2], 0, WIDTH, queue, NULL);
  }
  clFinish(queue);
  return status;
}

int main(int argc, char** argv) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  static float zeros[WIDTH * WIDTH];
  cl_mem buffers[3];
  for (int i = 0; i < 3; ++i) buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);

  char last_stage[32] = "starting";
  const hone_tuning tuning = {
      .budget_seconds = argc > 1 ? strtod(argv[1], NULL) : 20, .progress = show, .user = last_stage};
  hone_gain gain;
  if (work(queue, buffers) != HONE_SUCCESS || hone_tune(queue, &tuning, &gain) != HONE_SUCCESS ||
      work(queue, buffers) != HONE_SUCCESS) {
    fprintf(stderr, "%s\n", hone_last_error());
    return 1;
  }
  if (gain.problems == 0) {
    puts("This device is tuned already.");
  } else {
    printf("Tuned: %.2f times as fast.\n", gain.speedup);
  }
  return 0;
}
