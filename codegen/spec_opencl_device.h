/* How the header of `hone emit --spec` learns about an OpenCL device. It carries a copy of this file. */
#ifndef HONE_SPEC_OPENCL_DEVICE_V1
#define HONE_SPEC_OPENCL_DEVICE_V1

#ifndef HONE_SPEC_LOOKUP_V2
#include "codegen/spec_lookup.h"
#endif
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

static inline void hone_device_text(cl_device_id device, cl_device_info query, char* text) {
  if (clGetDeviceInfo(device, query, HONE_NAME_BYTES - HONE_NAME_GROWTH, text, NULL) != CL_SUCCESS) *text = 0;
}

/* Only a driver with the extension behind a vendor's query answers it. */
static inline void hone_identify(cl_device_id device, char identity[4][HONE_NAME_BYTES]) {
  enum { NVIDIA_MAJOR = 0x4000, NVIDIA_MINOR = 0x4001, AMD_BOARD_NAME = 0x4038 };
  char extensions[32768] = "";
  cl_device_type type = 0;
  cl_uint major = 0, minor = 0;
  clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
  clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  hone_move_text(identity[0], type & CL_DEVICE_TYPE_CPU           ? "cpu"
                              : type & CL_DEVICE_TYPE_GPU         ? "gpu"
                              : type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator"
                                                                  : "");
  hone_device_text(device, CL_DEVICE_VENDOR, identity[1]);
  *identity[2] = 0;
  hone_device_text(device, CL_DEVICE_NAME, identity[3]);
  if (strstr(extensions, "cl_nv_device_attribute_query") != NULL) {
    clGetDeviceInfo(device, NVIDIA_MAJOR, sizeof major, &major, NULL);
    clGetDeviceInfo(device, NVIDIA_MINOR, sizeof minor, &minor, NULL);
    snprintf(identity[2], HONE_NAME_BYTES, "SM%u.%u", major, minor);
  } else if (strstr(extensions, "cl_amd_device_attribute_query") != NULL) {
    hone_move_text(identity[2], identity[3]);
    hone_device_text(device, AMD_BOARD_NAME, identity[3]);
  } else if (strcmp(identity[1], "QUALCOMM") == 0 && strcmp(identity[0], "gpu") == 0) {
    hone_device_text(device, CL_DEVICE_OPENCL_C_VERSION, identity[2]);
  }
  hone_plain_identity((type & CL_DEVICE_TYPE_CPU) != 0, identity[1], identity[2], identity[3]);
}

static inline cl_int hone_choose_for_opencl(const hone_table* table, cl_device_id handle, const double* sizes,
                                            hone_tuned* tuned) {
  size_t max_group_size = 0, max_item_sizes[16] = {0};
  cl_ulong local_bytes = 0;
  cl_device_fp_config doubles = 0;
  if (clGetDeviceInfo(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof max_group_size, &max_group_size, NULL) !=
      CL_SUCCESS)
    return CL_INVALID_DEVICE;
  clGetDeviceInfo(handle, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof max_item_sizes, max_item_sizes, NULL);
  clGetDeviceInfo(handle, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
  clGetDeviceInfo(handle, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
  if (table->needs_double && doubles == 0) return CL_INVALID_DEVICE;
  hone_device device = {
      hone_min((double)max_group_size, (double)max_item_sizes[0]), (double)local_bytes, (double)local_bytes, {""}};
  hone_identify(handle, device.identity);
  return hone_choose(table, &device, sizes, tuned) ? CL_SUCCESS : CL_INVALID_VALUE;
}

#endif
