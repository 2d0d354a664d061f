#include "runtime/opencl/loaded_opencl.hpp"

#include <array>

#include "core/platform/shared_library.hpp"
#include "runtime/opencl/opencl.hpp"

namespace hone {
namespace {

// A phone has no loader, only its vendor's driver under one of several names.
constexpr std::array kOpenClLibraries = {
#if defined(_WIN32)
    "OpenCL.dll",
#elif defined(__APPLE__)
    "/System/Library/Frameworks/OpenCL.framework/OpenCL",
#else
    "libOpenCL.so.1", "libOpenCL.so", "libGLES_mali.so", "libmali.so", "libPVROCL.so",
#endif
};

}  // namespace

void* opencl_function(const char* name) {
  for (const char* library : kOpenClLibraries) {
    if (void* function = load_function(library, name)) return function;
  }
  throw OpenClError(CL_INVALID_PLATFORM, formatted("find {} in {}", name, join(kOpenClLibraries, ", ")));
}

}  // namespace hone
