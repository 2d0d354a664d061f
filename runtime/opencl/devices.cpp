#include "runtime/opencl/devices.hpp"
#include <algorithm>

#include "core/platform/surroundings.hpp"

namespace hone {
namespace {

// Vendor queries that older headers lack.
constexpr cl_device_info kNvidiaMajor = 0x4000;
constexpr cl_device_info kNvidiaMinor = 0x4001;
constexpr cl_device_info kAmdBoardName = 0x4038;
constexpr cl_device_info kNvidiaWarpSize = 0x4003;
constexpr cl_device_info kAmdWavefrontWidth = 0x4043;
constexpr cl_device_info kIntelSubGroupSizes = 0x4108;
constexpr cl_device_info kNvidiaHasWatchdog = 0x4005, kNvidiaBus = 0x4008, kNvidiaSlot = 0x4009, kNvidiaDomain = 0x400A;
constexpr cl_device_info kAmdTopology = 0x4037, kPciBusInfo = 0x410F;
constexpr cl_device_info kUuid = 0x106A, kHasLuid = 0x106C, kLuid = 0x106D;

std::string text_info(const cl::Device& device, cl_device_info query) {
  std::string text;
  device.getInfo(query, &text);
  return text.substr(0, text.find('\0'));
}

template <typename Value>
int64_t number_info(const cl::Device& device, cl_device_info query) {
  Value value{};
  device.getInfo(query, &value);
  return static_cast<int64_t>(value);
}

Identity reported_identity(const cl::Device& device, std::string_view extensions) {
  const auto type = device.getInfo<CL_DEVICE_TYPE>();
  Identity identity{"", text_info(device, CL_DEVICE_VENDOR), "", text_info(device, CL_DEVICE_NAME)};
  if ((type & CL_DEVICE_TYPE_ACCELERATOR) != 0) identity.type = "accelerator";
  if ((type & CL_DEVICE_TYPE_GPU) != 0) identity.type = "GPU";
  if ((type & CL_DEVICE_TYPE_CPU) != 0) identity.type = "CPU";

  if (contains(extensions, "cl_nv_device_attribute_query")) {
    identity.architecture =
        formatted("SM{}.{}", number_info<cl_uint>(device, kNvidiaMajor), number_info<cl_uint>(device, kNvidiaMinor));
  } else if (contains(extensions, "cl_amd_device_attribute_query")) {
    identity.architecture = identity.name;
    // Some drivers leave it empty.
    identity.name = text_info(device, kAmdBoardName);
  } else if (identity.vendor == "QUALCOMM" && identity.type == "GPU") {
    identity.architecture = text_info(device, CL_DEVICE_OPENCL_C_VERSION);
  }
  return identity;
}

int64_t simd_width(const cl::Device& device, std::string_view extensions) {
  if (contains(extensions, "cl_nv_device_attribute_query")) return number_info<cl_uint>(device, kNvidiaWarpSize);
  if (contains(extensions, "cl_amd_device_attribute_query")) return number_info<cl_uint>(device, kAmdWavefrontWidth);
  std::vector<size_t> sizes;
  if (contains(extensions, "cl_intel_required_subgroup_size")) device.getInfo(kIntelSubGroupSizes, &sizes);
  return sizes.empty() ? 0 : static_cast<int64_t>(std::ranges::min(sizes));
}

template <typename Element, size_t Count>
std::optional<std::array<Element, Count>> array_info(const cl::Device& device, cl_device_info query) {
  std::array<Element, Count> values{};
  const bool is_known = clGetDeviceInfo(device(), query, sizeof values, values.data(), nullptr) == CL_SUCCESS;
  return is_known && values != decltype(values){} ? std::optional(values) : std::nullopt;
}

std::set<std::string> hardware_ids(const cl::Device& device, std::string_view extensions) {
  std::set<std::string> ids;
  const auto add_address = [&](auto domain, auto bus, auto slot) {
    ids.insert(formatted("pci {} {} {}", +domain, +bus, +slot));
  };
  if (contains(extensions, "cl_khr_device_uuid")) {
    if (const auto uuid = array_info<cl_uchar, 16>(device, kUuid)) ids.insert("uuid " + join(*uuid, " "));
    const auto luid = array_info<cl_uchar, 8>(device, kLuid);
    if (luid && number_info<cl_bool>(device, kHasLuid) != 0) ids.insert("luid " + join(*luid, " "));
  }
  if (contains(extensions, "cl_khr_pci_bus_info")) {
    if (const auto address = array_info<cl_uint, 4>(device, kPciBusInfo))
      add_address((*address)[0], (*address)[1], (*address)[2]);
  } else if (contains(extensions, "cl_nv_device_attribute_query")) {
    // The slot's low three bits are the function.
    add_address(number_info<cl_uint>(device, kNvidiaDomain), number_info<cl_uint>(device, kNvidiaBus),
                number_info<cl_uint>(device, kNvidiaSlot) / 8);
  } else if (contains(extensions, "cl_amd_device_attribute_query")) {
    // It ends with the bus, the device and the function.
    if (const auto topology = array_info<cl_uchar, 24>(device, kAmdTopology))
      add_address(0, (*topology)[21], (*topology)[22]);
  }
  return ids;
}

bool has_watchdog(const cl::Device& handle, const Device& device) {
  if (contains(device.extensions, "cl_nv_device_attribute_query"))
    return number_info<cl_bool>(handle, kNvidiaHasWatchdog) != 0;
  // OpenCLOn12 also brings Windows' GPUs to Linux.
  return !device.is_cpu() && (kSystemResetsGpus || device.reported.vendor == "Microsoft");
}

}  // namespace

std::vector<cl::Device> all_devices() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> own;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &own);
    devices.insert(devices.end(), own.begin(), own.end());
  }
  if (devices.empty()) {
    throw Error("no OpenCL device was found. Install your GPU's OpenCL driver, or pocl-opencl-icd to use the CPU");
  }
  return devices;
}

Device describe(const cl::Device& handle) {
  const std::string extensions = text_info(handle, CL_DEVICE_EXTENSIONS);
  const Identity reported = reported_identity(handle, extensions);
  Device device{normalized(reported), reported};

  const auto type = handle.getInfo<CL_DEVICE_TYPE>();
  if ((type & (type - 1)) != 0) device.reported.type = "default";

  const cl::Platform platform(handle.getInfo<CL_DEVICE_PLATFORM>());
  device.platform = platform.getInfo<CL_PLATFORM_NAME>();
  device.driver = formatted("{} {}", device.platform, text_info(handle, CL_DRIVER_VERSION));
  device.compute_units = std::max<int64_t>(1, number_info<cl_uint>(handle, CL_DEVICE_MAX_COMPUTE_UNITS));
  device.clock_mhz = number_info<cl_uint>(handle, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  device.max_group_size = number_info<size_t>(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  // Every launch is one-dimensional.
  if (const auto sizes = handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>(); !sizes.empty()) {
    device.max_group_size = std::min(device.max_group_size, static_cast<int64_t>(sizes[0]));
  }
  device.local_bytes = number_info<cl_ulong>(handle, CL_DEVICE_LOCAL_MEM_SIZE);
  device.global_bytes = number_info<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_SIZE);
  device.max_buffer_bytes = number_info<cl_ulong>(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device.has_fp16 = contains(extensions, "cl_khr_fp16");
  device.has_fp64 = contains(extensions, "cl_khr_fp64");
  device.simd_width = device.is_cpu() ? 0 : simd_width(handle, extensions);
  device.vector_bytes = 4 * number_info<cl_uint>(handle, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
  device.has_local_memory = number_info<cl_device_local_mem_type>(handle, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
  if (number_info<cl_bool>(handle, CL_DEVICE_IMAGE_SUPPORT) != 0)
    device.max_image_texels = number_info<size_t>(handle, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
  device.cache_bytes = number_info<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  device.extensions = extensions;
  device.hardware_ids = hardware_ids(handle, extensions);
  device.has_watchdog = has_watchdog(handle, device);
  return device;
}

std::vector<Device> describe(const std::vector<cl::Device>& handles) {
  std::vector<Device> devices;
  devices.reserve(handles.size());
  for (const cl::Device& handle : handles) devices.push_back(describe(handle));
  return devices;
}

cl::Device find_device(std::string_view selector) {
  const std::vector<cl::Device> handles = all_devices();
  return handles[choose_device(describe(handles), selector)];
}

}  // namespace hone
