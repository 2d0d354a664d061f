/* A C program written against this release. It prints the same with every later one. */
#include <hone/hone.h>
#include <stdio.h>
#include <string.h>

static cl_context context;
static cl_command_queue queue;

static cl_mem upload(void* values, size_t bytes) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
}

static void show(const char* name, hone_status status, cl_mem buffer, size_t count) {
  float values[8];
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof(float), values, 0, NULL, NULL);
  printf("%s %d:", name, (int)status);
  for (size_t i = 0; i < count; ++i) printf(" %g", values[i] + 0.0);
  printf("\n");
}

/* The header's lists and groups of parameters are part of what it offers. */
static hone_status twice(size_t n, HONE_VECTOR(x), HONE_QUEUE) {
  return hone_sscal(n, 2, x, x_offset, incx, queue, event);
}
#define COUNT(P, Scalar, Real) +(int)(sizeof hone_##P##axpy(0, *(Scalar*)0, 0, 0, 0, 0, 0, 0, 0, 0) > 0)

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  cl_mem a = upload(values, sizeof values);
  cl_mem b = upload(values, sizeof values);
  cl_mem c = upload(values, sizeof values);
  cl_event done = NULL;

  printf("precisions %d\n", 0 HONE_REAL_PRECISIONS(COUNT) HONE_COMPLEX_PRECISIONS(COUNT));
  show("gemm",
       hone_sgemm(HONE_ROW_MAJOR, HONE_NO_TRANSPOSE, HONE_TRANSPOSE, 2, 2, 3, 1, a, 0, 3, b, 1, 3, 2, c, 0, 2, queue,
                  &done),
       c, 4);
  printf("event %d\n", clWaitForEvents(1, &done));
  show("scal", twice(2, c, 0, 2, queue, NULL), c, 4);
  show("axpy", hone_saxpy(3, -1, a, 0, -1, c, 0, 1, queue, NULL), c, 4);
  show("dot", hone_sdot(4, a, 0, 1, b, 0, 2, c, 1, queue, NULL), c, 2);
  show("trsv",
       hone_strsv(HONE_COLUMN_MAJOR, HONE_LOWER, HONE_NO_TRANSPOSE, HONE_UNIT, 2, a, 0, 2, b, 0, 1, queue, NULL), b, 2);

  hone_fft_description description = {HONE_F32, HONE_FFT_FORWARD, 1, {4}, 1, 0, 0, {{0}, 0}, {{0}, 0}, 0.5};
  hone_fft_plan plan;
  printf("plan %d\n", hone_fft_plan_create(&description, queue, &plan));
  show("fft", hone_fft_execute(plan, a, 0, c, 0, queue, NULL), c, 8);
  char kernel[256] = "";
  hone_gemm_kernel(HONE_F32, HONE_ROW_MAJOR, HONE_NO_TRANSPOSE, HONE_TRANSPOSE, 2, 2, 3, 1, queue, kernel,
                   sizeof kernel);
  printf("texts %d %d %d\n", strlen(kernel) > 0, strlen(hone_fft_plan_kernel(plan)) > 0, strlen(hone_version()) > 0);
  hone_fft_plan_destroy(plan);

  printf("too small %d", hone_sscal(9, 2, a, 0, 1, queue, NULL) == HONE_BUFFER_TOO_SMALL);
  printf(" %d\n", strlen(hone_last_error()) > 0);
  hone_release(context);
  return 0;
}
