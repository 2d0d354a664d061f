// Compares a generated header's lookup with libhone's, and prints how many sizes got a tuned, a default and no answer.
#include <hone/hone.h>
#include <stdio.h>
#include <string.h>

#include "scale.h"

static int same_launch(const hone_launch* one, const hone_launch* other) {
  return strcmp(one->kernel, other->kernel) == 0 && one->dimensions == other->dimensions &&
         memcmp(one->global, other->global, sizeof one->global) == 0 &&
         memcmp(one->local, other->local, sizeof one->local) == 0;
}

static int same_answer(const hone_tuned* one, const hone_tuned* other) {
  int same = strcmp(one->options, other->options) == 0 && one->launch_count == other->launch_count &&
             one->is_tuned == other->is_tuned;
  for (cl_uint i = 0; i < one->launch_count; ++i) same = same && same_launch(&one->launches[i], &other->launches[i]);
  for (int i = 0; i < 64; ++i)
    same = same && one->parameters[i] == other->parameters[i] && one->arguments[i] == other->arguments[i];
  const char* rest = other->sources[0];
  for (cl_uint i = 0; same && i < one->source_count; rest += strlen(one->sources[i++]))
    same = strncmp(rest, one->sources[i], strlen(one->sources[i])) == 0;
  return same && *rest == 0;
}

int main(void) {
  static const size_t sizes[] = {0, 1, 2, 3, 5, 8, 11, 16, 48, 64, 100, 256, 1000, 1024, 4096, 70000};
  enum { COUNT = sizeof sizes / sizeof *sizes };
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  hone_spec spec = NULL;
  int counts[3] = {0};
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  if (hone_spec_open("scale.json", "db", &spec) != HONE_SUCCESS) return puts(hone_last_error());
  for (int i = 0; i < COUNT * COUNT; ++i) {
    const size_t problem[] = {sizes[i / COUNT], sizes[i % COUNT]};
    hone_tuned header, library;
    const int found = scale_lookup(device, problem[0], problem[1], &header) == CL_SUCCESS;
    if (found != (hone_spec_lookup(spec, device, problem, 2, &library) == HONE_SUCCESS) ||
        (found && !same_answer(&header, &library))) {
      printf("At %zu and %zu, the header has%s and the library%s\n", problem[0], problem[1], header.options,
             found ? library.options : "");
      return 1;
    }
    ++counts[!found ? 2 : !header.is_tuned];
  }
  hone_spec_close(spec);
  printf("%d %d %d\n", counts[0], counts[1], counts[2]);
  return 0;
}
