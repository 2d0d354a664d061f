#include "runtime/cuda/driver.hpp"

#include "runtime/cuda/library.hpp"

namespace hone::cuda {
namespace {

// As cuda.h numbers them.
enum class DeviceAttribute : int {
  max_threads = 1,
  warp_size = 10,
  clock_khz = 13,
  multiprocessors = 16,
  has_watchdog = 17,
  cache_bytes = 38,
  major_version = 75,
  minor_version = 76,
  most_shared_bytes = 97
};
constexpr int kStaticSharedBytes = 1, kMostDynamicSharedBytes = 8;
constexpr int kNotFound = 500;

const Library& driver() {
#ifdef _WIN32
  constexpr const char* kFile = "nvcuda.dll";
#else
  constexpr const char* kFile = "libcuda.so.1";
#endif
  static const Library library(std::array{std::string(kFile)}, "cuInit",
                               "CUDA's driver was not found, so a CUDA kernel cannot run here");
  return library;
}

std::string name_of(int status) {
  const char* name = nullptr;
  return driver().call("cuGetErrorName", status, &name) == 0 ? name : formatted("error {}", status);
}

template <typename... Arguments>
void ask_driver(std::string_view action, const char* name, Arguments... arguments) {
  if (const int status = driver().call(name, arguments...); status != 0) throw DriverError(status, action);
}

int handle_of(size_t index) {
  int handle = 0;
  ask_driver("find a device", "cuDeviceGet", &handle, static_cast<int>(index));
  return handle;
}

Device described(int handle) {
  using enum DeviceAttribute;
  constexpr std::string_view kAction = "describe a device";
  const auto attribute = [&](DeviceAttribute which) {
    int value = 0;
    ask_driver(kAction, "cuDeviceGetAttribute", &value, which, handle);
    return int64_t{value};
  };
  std::array<char, 256> name{};
  ask_driver(kAction, "cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), handle);
  size_t bytes = 0;
  ask_driver(kAction, "cuDeviceTotalMem_v2", &bytes, handle);
  int version = 0;
  ask_driver(kAction, "cuDriverGetVersion", &version);
  const Identity reported{"GPU", "NVIDIA", formatted("SM{}.{}", attribute(major_version), attribute(minor_version)),
                          name.data()};
  return {.identity = normalized(reported),
          .reported = reported,
          .platform = "CUDA",
          .driver = formatted("CUDA {}.{}", version / 1000, version % 1000 / 10),
          .compute_units = attribute(multiprocessors),
          .clock_mhz = attribute(clock_khz) / 1000,
          .max_group_size = attribute(max_threads),
          .local_bytes = attribute(most_shared_bytes),
          .global_bytes = static_cast<int64_t>(bytes),
          .max_buffer_bytes = static_cast<int64_t>(bytes),
          .has_fp16 = true,
          .has_fp64 = true,
          .simd_width = attribute(warp_size),
          .cache_bytes = attribute(cache_bytes),
          .has_watchdog = attribute(has_watchdog) != 0};
}

}  // namespace

DriverError::DriverError(int status, std::string_view action)
    : Error("failed to {}: {}", action, name_of(status)), status_(status) {}

std::vector<Device> all_devices() {
  ask_driver("start CUDA", "cuInit", 0U);
  int count = 0;
  ask_driver("count CUDA's devices", "cuDeviceGetCount", &count);
  if (count == 0) throw Error("no CUDA device was found");
  std::vector<Device> devices;
  while (std::ssize(devices) < count) devices.push_back(described(handle_of(devices.size())));
  return devices;
}

void use_device(size_t index) {
  void* context = nullptr;
  ask_driver("create a context", "cuDevicePrimaryCtxRetain", &context, handle_of(index));
  ask_driver("create a context", "cuCtxSetCurrent", context);
}

void finish() { ask_driver("finish the device's work", "cuCtxSynchronize"); }

void copy(Address source, Address target, size_t bytes) {
  ask_driver("copy a buffer", "cuMemcpyDtoD_v2", target, source, bytes);
}

Buffer::Buffer(size_t bytes) { ask_driver("allocate a buffer", "cuMemAlloc_v2", &address_, bytes); }

Buffer::~Buffer() { driver().call("cuMemFree_v2", address_); }

void Buffer::write(std::span<const std::byte> bytes) const {
  ask_driver("write a buffer", "cuMemcpyHtoD_v2", address_, bytes.data(), bytes.size());
}

void Buffer::read(std::span<std::byte> bytes) const {
  ask_driver("read a buffer", "cuMemcpyDtoH_v2", bytes.data(), address_, bytes.size());
}

int64_t Kernel::static_shared_bytes() const {
  int bytes = 0;
  ask_driver("describe a kernel", "cuFuncGetAttribute", &bytes, kStaticSharedBytes, handle_);
  return bytes;
}

std::optional<std::vector<size_t>> Kernel::parameter_sizes() const {
  if (!driver().has("cuFuncGetParamInfo")) return std::nullopt;
  std::vector<size_t> sizes;
  size_t offset = 0;
  size_t size = 0;
  while (driver().call("cuFuncGetParamInfo", handle_, sizes.size(), &offset, &size) == 0) sizes.push_back(size);
  return sizes;
}

void Kernel::allow_shared_bytes(int64_t bytes) const {
  ask_driver("give a kernel its shared memory", "cuFuncSetAttribute", handle_, kMostDynamicSharedBytes,
             static_cast<int>(bytes));
}

void Kernel::launch(const Extent& blocks, const Extent& threads, int64_t shared_bytes, void** parameters) const {
  using Count = unsigned;
  // Looked up once, as this is timed.
  static const auto launch_kernel =
      driver().function<int, void*, Count, Count, Count, Count, Count, Count, Count, void*, void**, void**>(
          "cuLaunchKernel");
  // The driver refuses the largest count, which is better than one that has wrapped round.
  const auto count = [](int64_t value) { return static_cast<Count>(std::min<int64_t>(value, UINT32_MAX)); };
  const int status = launch_kernel(handle_, count(blocks.along[0]), count(blocks.along[1]), count(blocks.along[2]),
                                   count(threads.along[0]), count(threads.along[1]), count(threads.along[2]),
                                   count(shared_bytes), nullptr, parameters, nullptr);
  if (status != 0) throw DriverError(status, "launch a kernel");
}

Module::Module(const std::string& code) { ask_driver("load a program", "cuModuleLoadData", &handle_, code.c_str()); }

Module::~Module() { driver().call("cuModuleUnload", handle_); }

Kernel Module::kernel(const std::string& symbol) const {
  void* function = nullptr;
  ask_driver("find the kernel " + symbol, "cuModuleGetFunction", &function, handle_, symbol.c_str());
  return Kernel(function);
}

std::optional<Module::Symbol> Module::variable(const std::string& name) const {
  Symbol symbol;
  const int status = driver().call("cuModuleGetGlobal_v2", &symbol.address, &symbol.bytes, handle_, name.c_str());
  if (status == kNotFound) return std::nullopt;
  if (status != 0) throw DriverError(status, "find the variable " + name);
  return symbol;
}

}  // namespace hone::cuda
