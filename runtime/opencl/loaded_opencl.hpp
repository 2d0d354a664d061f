// With HONE_LOAD_OPENCL, each OpenCL function is looked up on its first call, so nothing links to libOpenCL.
// A function that this list lacks is a link error.
#pragma once

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/opencl.h>
#endif

#include <algorithm>

namespace hone {

/// Throws if no OpenCL library has it.
void* opencl_function(const char* name);

template <size_t Size>
struct FunctionName {
  constexpr FunctionName(const char (&name)[Size]) {
    std::copy_n(name, Size, text);
  }  // NOLINT(google-explicit-constructor)
  char text[Size]{};
};

template <FunctionName Name, typename Function>
struct Loaded;

template <FunctionName Name, typename Result, typename... Arguments>
struct Loaded<Name, Result CL_API_CALL(Arguments...)> {
  static Result CL_API_CALL call(Arguments... arguments) {
    static const auto function = reinterpret_cast<decltype(&call)>(opencl_function(Name.text));
    return function(arguments...);
  }
};

}  // namespace hone

#define HONE_LOADED(function) hone::Loaded<#function, decltype(::function)>::call
#define clBuildProgram HONE_LOADED(clBuildProgram)
#define clCreateBuffer HONE_LOADED(clCreateBuffer)
#define clCreateCommandQueue HONE_LOADED(clCreateCommandQueue)
#define clCreateContext HONE_LOADED(clCreateContext)
#define clCreateImage HONE_LOADED(clCreateImage)
#define clCreateKernel HONE_LOADED(clCreateKernel)
#define clCreateProgramWithBinary HONE_LOADED(clCreateProgramWithBinary)
#define clCreateProgramWithSource HONE_LOADED(clCreateProgramWithSource)
#define clCreateSampler HONE_LOADED(clCreateSampler)
#define clCreateSubBuffer HONE_LOADED(clCreateSubBuffer)
#define clEnqueueBarrier HONE_LOADED(clEnqueueBarrier)
#define clEnqueueBarrierWithWaitList HONE_LOADED(clEnqueueBarrierWithWaitList)
#define clEnqueueCopyBuffer HONE_LOADED(clEnqueueCopyBuffer)
#define clEnqueueCopyBufferToImage HONE_LOADED(clEnqueueCopyBufferToImage)
#define clEnqueueCopyImageToBuffer HONE_LOADED(clEnqueueCopyImageToBuffer)
#define clEnqueueMarker HONE_LOADED(clEnqueueMarker)
#define clEnqueueMarkerWithWaitList HONE_LOADED(clEnqueueMarkerWithWaitList)
#define clEnqueueNDRangeKernel HONE_LOADED(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer HONE_LOADED(clEnqueueReadBuffer)
#define clEnqueueWaitForEvents HONE_LOADED(clEnqueueWaitForEvents)
#define clEnqueueWriteBuffer HONE_LOADED(clEnqueueWriteBuffer)
#define clFinish HONE_LOADED(clFinish)
#define clFlush HONE_LOADED(clFlush)
#define clGetCommandQueueInfo HONE_LOADED(clGetCommandQueueInfo)
#define clGetContextInfo HONE_LOADED(clGetContextInfo)
#define clGetDeviceIDs HONE_LOADED(clGetDeviceIDs)
#define clGetDeviceInfo HONE_LOADED(clGetDeviceInfo)
#define clGetEventInfo HONE_LOADED(clGetEventInfo)
#define clGetKernelArgInfo HONE_LOADED(clGetKernelArgInfo)
#define clGetKernelInfo HONE_LOADED(clGetKernelInfo)
#define clGetKernelWorkGroupInfo HONE_LOADED(clGetKernelWorkGroupInfo)
#define clGetMemObjectInfo HONE_LOADED(clGetMemObjectInfo)
#define clGetPlatformIDs HONE_LOADED(clGetPlatformIDs)
#define clGetPlatformInfo HONE_LOADED(clGetPlatformInfo)
#define clGetProgramBuildInfo HONE_LOADED(clGetProgramBuildInfo)
#define clGetProgramInfo HONE_LOADED(clGetProgramInfo)
#define clReleaseCommandQueue HONE_LOADED(clReleaseCommandQueue)
#define clReleaseContext HONE_LOADED(clReleaseContext)
#define clReleaseDevice HONE_LOADED(clReleaseDevice)
#define clReleaseEvent HONE_LOADED(clReleaseEvent)
#define clReleaseKernel HONE_LOADED(clReleaseKernel)
#define clReleaseMemObject HONE_LOADED(clReleaseMemObject)
#define clReleaseProgram HONE_LOADED(clReleaseProgram)
#define clReleaseSampler HONE_LOADED(clReleaseSampler)
#define clRetainCommandQueue HONE_LOADED(clRetainCommandQueue)
#define clRetainContext HONE_LOADED(clRetainContext)
#define clRetainDevice HONE_LOADED(clRetainDevice)
#define clRetainEvent HONE_LOADED(clRetainEvent)
#define clRetainMemObject HONE_LOADED(clRetainMemObject)
#define clRetainKernel HONE_LOADED(clRetainKernel)
#define clRetainSampler HONE_LOADED(clRetainSampler)
#define clSetKernelArg HONE_LOADED(clSetKernelArg)
#define clSetMemObjectDestructorCallback HONE_LOADED(clSetMemObjectDestructorCallback)
#define clWaitForEvents HONE_LOADED(clWaitForEvents)
