#pragma once

#ifdef HONE_LOAD_OPENCL
#include "runtime/opencl/loaded_opencl.hpp"
#endif

#include <CL/opencl.hpp>
#include <span>
#include <string_view>

#include "core/error.hpp"

namespace hone {

class OpenClError : public Error {
 public:
  OpenClError(cl_int status, std::string_view action, std::string_view detail = {});
  [[nodiscard]] cl_int status() const { return status_; }

  [[nodiscard]] bool is_out_of_memory() const {
    return status_ == CL_MEM_OBJECT_ALLOCATION_FAILURE || status_ == CL_OUT_OF_HOST_MEMORY ||
           status_ == CL_INVALID_BUFFER_SIZE;
  }

 private:
  cl_int status_;
};

/// Out of line, which keeps check() small enough to inline.
[[noreturn]] void throw_opencl_error(cl_int status, std::string_view action);

/// `action` completes "failed to", such as "launch a kernel".
inline void check(cl_int status, std::string_view action) {
  if (status != CL_SUCCESS) throw_opencl_error(status, action);
}

/// A context and an in-order queue of one's own.
struct Session {
  explicit Session(cl::Device chosen);
  /// After a fault in a kernel, some drivers fail every later call.
  [[nodiscard]] bool is_healthy() const;
  void finish() const { check(queue.finish(), "finish the queue's work"); }

  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

cl::Buffer allocate(const cl::Context& context, size_t bytes);
cl::Buffer read_only_copy(const cl::Context& context, std::span<std::byte> bytes);

}  // namespace hone
