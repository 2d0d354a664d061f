// Lets a hot spot spread, with the stencil as it was tuned. It needs OpenCL and the generated header, but not Hone.
#include <stdio.h>
#include <stdlib.h>

#include "stencil.h"

enum { NX = 1000, NY = 700, STEPS = 100 };

static void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "failed to %s: OpenCL error %d\n", action, status);
  exit(1);
}

static cl_device_id first_gpu_or_any_device(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  cl_device_id device = NULL;
  check(clGetPlatformIDs(16, platforms, &count), "find a platform");
  for (cl_uint i = 0; i < count && i < 16; ++i) {
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS) return device;
  }
  check(clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_ALL, 1, &device, NULL), "find a device");
  return device;
}

int main(void) {
  cl_int status = CL_SUCCESS;
  cl_device_id device = first_gpu_or_any_device();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "create a context");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "create a queue");

  hone_tuned tuned;
  check(stencil_lookup(device, NX, NY, &tuned), "look the kernel up");
  const hone_launch* launch = &tuned.launches[0];
  cl_program program = clCreateProgramWithSource(context, tuned.source_count, tuned.sources, NULL, &status);
  check(clBuildProgram(program, 1, &device, tuned.options, NULL, NULL), "build the kernel");
  cl_kernel kernel = clCreateKernel(program, launch->kernel, &status);
  check(status, "create the kernel");

  static float cells[NY][NX];
  cells[NY / 2][NX / 2] = 1000;
  cl_mem grids[2];
  for (int i = 0; i < 2; ++i) grids[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof cells, cells, &status);
  check(status, "allocate the grids");
  const cl_int nx = NX, ny = NY;
  clSetKernelArg(kernel, 2, sizeof nx, &nx);
  clSetKernelArg(kernel, 3, sizeof ny, &ny);
  for (int step = 0; step < STEPS; ++step) {
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &grids[(step + 1) % 2]);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &grids[step % 2]);
    check(clEnqueueNDRangeKernel(queue, kernel, launch->dimensions, NULL, launch->global, launch->local, 0, NULL, NULL),
          "launch the kernel");
  }
  check(clEnqueueReadBuffer(queue, grids[STEPS % 2], CL_TRUE, 0, sizeof cells, cells, 0, NULL, NULL), "read the grid");

  double heat = 0;
  for (int y = 0; y < NY; ++y) {
    for (int x = 0; x < NX; ++x) heat += cells[y][x];
  }
  printf("%s with%s\n", tuned.is_tuned ? "Tuned" : "Untuned", tuned.options);
  printf("After %d steps the centre has %.2f of %.0f units of heat\n", STEPS, cells[NY / 2][NX / 2], heat);
  return 0;
}
