/* How to build and launch your own kernel on one device, for one problem.
 * hone_spec_lookup() fills this in, and so does the header from `hone emit --spec`, which carries a copy of this file.
 */
#ifndef HONE_TUNED_V1
#define HONE_TUNED_V1

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif
#include <stddef.h>

typedef struct hone_launch {
  const char* kernel;
  /* For clEnqueueNDRangeKernel. The global size is a multiple of the local one. */
  cl_uint dimensions;
  size_t global[3], local[3];
} hone_launch;

typedef struct hone_tuned {
  /* For clCreateProgramWithSource: the kernel's file, with those that it includes. */
  cl_uint source_count;
  const char** sources;
  /* For clBuildProgram. */
  char options[4096];
  cl_uint launch_count;
  hone_launch launches[16];
  /* The value of each tuning parameter, in the spec's order. For a string, its place in the list of values. */
  double parameters[64];
  /* For each argument, in the spec's order: a scalar's value, the bytes of local memory, or 0 for a buffer.
   * NaN for a scalar that no double can hold, whose bytes are in NAME_argument_INDEX and from hone_spec_argument(). */
  double arguments[64];
  /* 0 if no measurement applied, so that this is a default. */
  int is_tuned;
} hone_tuned;

#endif
