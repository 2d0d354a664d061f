/* How to build and launch your own kernel on one device, for one problem.
 * hone_spec_lookup() fills this in, and so does the header from `hone emit --spec`, which carries a copy of this file.
 */
#ifndef HONE_TUNED_V1
#define HONE_TUNED_V1

#include <stddef.h>
#include <stdint.h>

typedef struct hone_launch {
  const char* kernel;
  /* For clEnqueueNDRangeKernel. The global size is a multiple of the local one, and CUDA's grid is their quotient. */
  uint32_t dimensions;
  size_t global[3], local[3];
} hone_launch;

typedef struct hone_tuned {
  /* For clCreateProgramWithSource: the kernel's file, with those that it includes. */
  uint32_t source_count;
  const char** sources;
  /* For clBuildProgram, or split at its blanks for NVRTC. */
  char options[4096];
  uint32_t launch_count;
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
