#include "runtime/opencl/opencl.hpp"

#include <algorithm>

namespace hone {
namespace {

std::string status_text(cl_int status) {
  switch (status) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_BUILD_PROGRAM_FAILURE: return "the compiler refused it";
    case CL_INVALID_COMMAND_QUEUE: return "the queue is not valid";
    case CL_INVALID_MEM_OBJECT: return "a buffer is not valid";
    case CL_INVALID_WORK_GROUP_SIZE: return "the work-group is too large";
    case CL_INVALID_BUFFER_SIZE: return "the buffer is too large";
    default: return "the driver reported an error";
  }
}

}  // namespace

OpenClError::OpenClError(cl_int status, std::string_view action, std::string_view detail)
    : Error("failed to {}: {} (OpenCL status {}){}{}", action, status_text(status), status, detail.empty() ? "" : ": ",
            detail),
      status_(status) {}

void throw_opencl_error(cl_int status, std::string_view action) { throw OpenClError(status, action); }

Session::Session(cl::Device chosen) : device(std::move(chosen)) {
  cl_int status = CL_SUCCESS;
  context = cl::Context(device, nullptr, nullptr, nullptr, &status);
  check(status, "open the device");
  queue = cl::CommandQueue(context, device, 0, &status);
  check(status, "create a queue");
}

cl::Buffer allocate(const cl::Context& context, size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(context, CL_MEM_READ_WRITE, std::max<size_t>(bytes, 1), nullptr, &status);
  check(status, formatted("allocate {} bytes", bytes));
  return buffer;
}

cl::Buffer read_only_copy(const cl::Context& context, std::span<std::byte> bytes) {
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data(), &status);
  check(status, formatted("allocate {} bytes", bytes.size()));
  return buffer;
}

bool Session::is_healthy() const {
  cl_int word = 0;
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, sizeof word);
  return queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof word, &word) == CL_SUCCESS && queue.finish() == CL_SUCCESS;
}

}  // namespace hone
