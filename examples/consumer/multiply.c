/* Multiplies a 2 x 3 by a 3 x 2 matrix on the first OpenCL device. */
#include <hone/hone.h>
#include <stdio.h>

int main(void) {
  float a[] = {1, 2, 3, 4, 5, 6};
  float b[] = {7, 8, 9, 10, 11, 12};
  float c[4];

  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
    fputs("no OpenCL device\n", stderr);
    return 1;
  }
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem a_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof a, a, NULL);
  cl_mem b_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof b, b, NULL);
  cl_mem c_buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof c, NULL, NULL);

  if (hone_sgemm(HONE_ROW_MAJOR, HONE_NO_TRANSPOSE, HONE_NO_TRANSPOSE, 2, 2, 3, 1.0F, a_buffer, 0, 3, b_buffer, 0, 2,
                 0.0F, c_buffer, 0, 2, queue, NULL) != HONE_SUCCESS) {
    fprintf(stderr, "%s\n", hone_last_error());
    return 1;
  }
  clEnqueueReadBuffer(queue, c_buffer, CL_TRUE, 0, sizeof c, c, 0, NULL, NULL);
  printf("%g %g\n%g %g\n", c[0], c[1], c[2], c[3]);

  hone_release(context);
  clReleaseMemObject(a_buffer);
  clReleaseMemObject(b_buffer);
  clReleaseMemObject(c_buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
