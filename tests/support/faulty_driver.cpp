// Preloaded under the OpenCL calls, this makes the real driver misbehave as drivers do.
//   FAULTS             KIND:TEXT pairs, separated by commas. A fault strikes where TEXT is in a program's options or a
//                      kernel's name.
//   FAULT_DEVICE       Changes to the device, such as "gpu nvidia no-fp64 group=1 kernel-group=1 local=1024 driver=2
//                      discrete memory=1000000".
//   FAULT_FREE_BYTES   A larger buffer is created, but no command can use it.
//   FAULT_LAUNCHES     So many launches are accepted after the variable changes, and then none.
//   FAULT_WAITS        After so many waits for events, each reports that its command failed, though it has run.
//   FAULT_LOG          A file that receives a line for each call.
//   FAULT_CLOCK        See virtual_clock.hpp.
#include <CL/cl.h>
#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <map>
#include <mutex>
#include <set>

#include "core/platform/files.hpp"
#include "core/text.hpp"
#include "tests/support/virtual_clock.hpp"

#define REAL(function) reinterpret_cast<decltype(&(function))>(::dlsym(RTLD_NEXT, #function))
#define EXPORTED extern "C" __attribute__((visibility("default")))

namespace {

using namespace hone;
using test::spend;

constexpr double kCompileSeconds = 0.5, kSlowCompileSeconds = 30, kLaunchSeconds = 200e-6;

struct Seen {
  std::mutex mutex;
  std::map<cl_program, std::string> options;
  std::map<cl_kernel, std::string> descriptions;
  std::map<cl_kernel, cl_int> first_arguments;
  std::map<cl_kernel, std::map<cl_uint, cl_mem>> buffer_arguments;
  std::set<cl_mem> unbacked;
  std::string launch_limit;
  int64_t launches = 0, waits = 0;
};

Seen& seen() {
  static Seen* const state = new Seen;
  return *state;
}

void note(const std::string& line) {
  if (const Path file = environment("FAULT_LOG"); !file.empty())
    static_cast<void>(open_for_append(file).write(line + '\n'));
}

bool strikes(std::string_view kind, std::string_view description) {
  const std::string faults = environment("FAULTS");
  for (const std::string_view fault : split(faults, ",")) {
    const size_t colon = fault.find(':');
    if (fault.substr(0, colon) == kind && contains(description, fault.substr(colon + 1))) return true;
  }
  return false;
}

void crash_or_hang(const std::string& stage, std::string_view description) {
  // LLVM's handler returns from the first signal, and counts on the faulty instruction to raise it again.
  while (strikes(stage + "-crash", description)) ::raise(SIGSEGV);
  if (strikes(stage + "-exit", description)) std::_Exit(3);
  if (strikes(stage + "-hang", description)) test::block_for(HUGE_VAL);
  // Unlike a hang, this lets no time pass.
  while (strikes(stage + "-freeze", description)) ::pause();
}

Path full_disk_mark() { return environment("FAULT_CLOCK") + ".full"; }

std::optional<size_t> kernel_group_limit() {
  const std::string changes = environment("FAULT_DEVICE");
  for (const std::string_view change : split(changes)) {
    if (change.starts_with("kernel-group=")) return parse_integer(change.substr(change.find('=') + 1));
  }
  return std::nullopt;
}

// What the specification lets a driver say to a valid launch.
cl_int refusal_of(cl_kernel kernel, size_t group_size) {
  const std::lock_guard lock(seen().mutex);
  if (group_size > kernel_group_limit().value_or(SIZE_MAX)) return CL_INVALID_WORK_GROUP_SIZE;
  for (const auto& argument : seen().buffer_arguments[kernel]) {
    if (seen().unbacked.contains(argument.second)) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  }
  const std::string limit = environment("FAULT_LAUNCHES");
  if (std::exchange(seen().launch_limit, limit) != limit) seen().launches = 0;
  return seen().launches++ < parse_integer(limit).value_or(INT64_MAX) ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

// Lets the tests' many tuner runs share PoCL's work, which the tuner keeps apart.
__attribute__((constructor)) void share_pocl_cache() {
  ::setenv("POCL_CACHE_DIR", HONE_BINARY_DIR "/tests/cache/pocl", 1);
}

template <typename Value>
void overwrite(void* answer, Value value) {
  std::memcpy(answer, &value, sizeof value);
}

void change_description(cl_device_info query, std::string_view change, void* answer) {
  const int64_t number = parse_integer(change.substr(change.find('=') + 1)).value_or(0);
  if (query == CL_DEVICE_TYPE && change == "gpu") overwrite<cl_device_type>(answer, CL_DEVICE_TYPE_GPU);
  if (query == CL_DEVICE_MAX_WORK_GROUP_SIZE && change.starts_with("group=")) overwrite<size_t>(answer, number);
  if (query == CL_DEVICE_LOCAL_MEM_SIZE && change.starts_with("local=")) overwrite<cl_ulong>(answer, number);
  if (query == CL_DEVICE_GLOBAL_MEM_SIZE && change.starts_with("memory=")) overwrite<cl_ulong>(answer, number);
  if (query == CL_DEVICE_HOST_UNIFIED_MEMORY && change == "discrete") overwrite<cl_bool>(answer, CL_FALSE);
  if (query == CL_DEVICE_MAX_COMPUTE_UNITS && change.starts_with("units="))
    overwrite(answer, static_cast<cl_uint>(number));
  if (query == CL_DRIVER_VERSION && change.starts_with("driver=")) overwrite(answer, change.back());
  if (query == CL_DEVICE_EXTENSIONS && change == "no-fp64") {
    if (char* name = std::strstr(static_cast<char*>(answer), "cl_khr_fp64")) *name = 'x';
  }
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t size, void* answer, size_t* written) {
  note("query");
  for (const std::string_view vendor : {"NVIDIA", "Microsoft"}) {
    if (query != CL_DEVICE_VENDOR || !contains(environment("FAULT_DEVICE"), lower(vendor))) continue;
    if (answer != nullptr) std::memcpy(answer, vendor.data(), vendor.size() + 1);
    if (written != nullptr) *written = vendor.size() + 1;
    return CL_SUCCESS;
  }
  const cl_int status = REAL(clGetDeviceInfo)(device, query, size, answer, written);
  const std::string changes = status == CL_SUCCESS && answer != nullptr ? environment("FAULT_DEVICE") : "";
  for (const std::string_view change : split(changes)) change_description(query, change, answer);
  return status;
}

EXPORTED cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query,
                                         size_t size, void* answer, size_t* written) {
  const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, query, size, answer, written);
  if (const auto limit = kernel_group_limit(); limit && query == CL_KERNEL_WORK_GROUP_SIZE && answer != nullptr)
    overwrite(answer, *limit);
  return status;
}

EXPORTED cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info query, size_t size, void* answer, size_t* written) {
  note("query");
  return REAL(clGetMemObjectInfo)(buffer, query, size, answer, written);
}

EXPORTED cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  note(formatted("allocate {}", size));
  cl_mem buffer = REAL(clCreateBuffer)(context, flags, size, host, status);
  const std::lock_guard lock(seen().mutex);
  seen().unbacked.erase(buffer);
  if (std::cmp_greater(size, parse_integer(environment("FAULT_FREE_BYTES")).value_or(INT64_MAX)))
    seen().unbacked.insert(buffer);
  return buffer;
}

EXPORTED cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* text,
                               void(CL_CALLBACK* callback)(cl_program, void*), void* data) {
  const std::string options = formatted("{} ", text != nullptr ? text : "");
  size_t source_size = 0;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &source_size);
  note(formatted("{}{}", source_size > 1 ? "compile " : "load ", options));
  // A compiler that cannot write its files dies, and no other file can be written from then on.
  if (strikes("fill-disk", options)) {
    write_file(full_disk_mark(), "");
    std::_Exit(1);
  }
  crash_or_hang("compile", options);
  if (source_size > 1 && strikes("compile-slow", options)) test::block_for(kSlowCompileSeconds);
  spend(source_size > 1 ? kCompileSeconds : kLaunchSeconds);
  if (strikes("compile-error", options)) return CL_BUILD_PROGRAM_FAILURE;
  if (strikes("odd-compile-status", options)) return CL_INVALID_BINARY;
  {
    const std::lock_guard lock(seen().mutex);
    seen().options[program] = options;
  }
  // The real compiler does not know this option of the driver that it poses as.
  std::vector<std::string_view> known = split(options);
  std::erase_if(known, [](std::string_view option) { return option.starts_with("-cl-nv-"); });
  const cl_int status = REAL(clBuildProgram)(program, count, devices, join(known, " ").c_str(), callback, data);
  if (source_size > 1) note("compiled");
  return status;
}

EXPORTED cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  note("create");
  cl_kernel kernel = REAL(clCreateKernel)(program, name, status);
  const std::lock_guard lock(seen().mutex);
  seen().descriptions[kernel] = seen().options[program] + name;
  seen().buffer_arguments.erase(kernel);
  return kernel;
}

EXPORTED cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  // A product's struct begins with m.
  if (value != nullptr && (index == 0 ? size == sizeof(cl_int) : size > sizeof(cl_int4))) {
    const std::lock_guard lock(seen().mutex);
    std::memcpy(&seen().first_arguments[kernel], value, sizeof(cl_int));
  }
  if (size == sizeof(cl_mem) && value != nullptr) {
    const std::lock_guard lock(seen().mutex);
    std::memcpy(&seen().buffer_arguments[kernel][index], value, size);
  }
  return REAL(clSetKernelArg)(kernel, index, size, value);
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
                                       const size_t* global, const size_t* local, cl_uint waits,
                                       const cl_event* wait_list, cl_event* event) {
  std::unique_lock lock(seen().mutex);
  const std::string description = seen().descriptions[kernel];
  const cl_int m = seen().first_arguments[kernel];
  lock.unlock();
  note(formatted("launch {} group={}", description, local != nullptr ? *local : 0));
  crash_or_hang("launch", description);
  if (strikes("launch-error", description)) return CL_OUT_OF_RESOURCES;
  if (const cl_int refusal = refusal_of(kernel, local != nullptr ? *local : 1)) return refusal;
  spend(kLaunchSeconds);
  if (strikes("crawl", description)) spend(1);
  if (strikes("slow", description) && !strikes("quick", description)) spend(0.004);
  if (strikes("slower", description)) spend(0.02);
  if (strikes("wrong", description) || (strikes("wrong-if-ragged", description) && m % 64 != 0)) return CL_SUCCESS;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, global, local, waits, wait_list, event);
}

EXPORTED cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  const cl_int status = REAL(clWaitForEvents)(count, events);
  const std::lock_guard lock(seen().mutex);
  const bool fails = seen().waits++ >= parse_integer(environment("FAULT_WAITS")).value_or(INT64_MAX);
  return fails ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
}

EXPORTED cl_int clReleaseContext(cl_context context) {
  cl_uint references = 0;
  clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof references, &references, nullptr);
  if (references == 1) crash_or_hang("teardown", "");
  return REAL(clReleaseContext)(context);
}
EXPORTED ssize_t write(int file, const void* bytes, size_t count) {
  struct stat kind {};
  if (file > STDERR_FILENO && ::fstat(file, &kind) == 0 && S_ISREG(kind.st_mode) && exists(full_disk_mark())) {
    errno = ENOSPC;
    return -1;
  }
  return REAL(write)(file, bytes, count);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)

__attribute__((destructor)) static void unload() {
  if (!seen().options.empty()) crash_or_hang("teardown", "");
}
