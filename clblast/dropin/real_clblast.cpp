// A call that reaches the real CLBlast, such as through its own handle, never passes through this library. So CLBlast
// gets its parameters earlier: when the program creates a queue.
#include "clblast/dropin/real_clblast.hpp"

#include <clblast_c.h>

#include <mutex>

#include "clblast/overrides.hpp"
#include "core/settings.hpp"
#include "platform/shared_library.hpp"
#include "runtime/devices.hpp"
#include "tables/clblast.hpp"

namespace hone::dropin {
namespace {

// The program may load CLBlast later, or privately, as Python does.
decltype(CLBlastOverrideParameters)* override_function() {
  constexpr const char* name = "CLBlastOverrideParameters";
  void* linked = find_linked_function(name);
  return reinterpret_cast<decltype(CLBlastOverrideParameters)*>(
      linked != nullptr ? linked : load_function("libclblast.so.1", name));
}

void give(cl_device_id device, const ClblastOverride& row) {
  static auto* const function = override_function();
  if (function == nullptr) return;
  const auto [kernel, parameters] = Config::parse(row.config);
  std::vector<const char*> names;
  std::vector<size_t> values;
  for (const auto& entry : parameters.entries()) {
    names.push_back(entry.first.c_str());
    values.push_back(static_cast<size_t>(parameters.integer(entry.first).value_or(0)));
  }
  const auto precision = static_cast<CLBlastPrecision>(row.precision);
  if (const int status = function(device, kernel.c_str(), precision, names.size(), names.data(), values.data()))
    warn(concat("CLBlast refused the parameters of ", kernel, " with status ", status));
}

void give_all(cl_device_id device) {
  const std::string own = label(describe(cl::Device(device, true)).identity);
  for (const ClblastOverride& row : generated::kClblastOverrides) {
    if (row.device == own) give(device, row);
  }
  if (const Path overlay = environment("HONE_DATABASE"); !overlay.empty()) {
    for_each_clblast_override(Store(overlay), [&](const ClblastOverride& row) {
      if (row.device == own) give(device, row);
    });
  }
}

}  // namespace

void* find_in_clblast(const char* mangled_name) { return find_loaded_function("libclblast.so.1", mangled_name); }

void give_clblast_parameters(cl_command_queue queue) noexcept {
  static std::mutex mutex;
  static std::set<cl_device_id> served;
  cl_device_id device = nullptr;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  if (clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, nullptr) != CL_SUCCESS) return;
  try {
    const std::lock_guard lock(mutex);
    if (served.insert(device).second) give_all(device);
  } catch (const std::exception& failure) {
    warn(concat("CLBlast keeps its own parameters: ", failure.what()));
  }
}

namespace {

template <typename Properties>
cl_command_queue create_queue(const char* function, cl_context context, cl_device_id device, Properties properties,
                              cl_int* status) {
  auto* create = reinterpret_cast<cl_command_queue (*)(cl_context, cl_device_id, Properties, cl_int*)>(
      find_next_function(function));
  if (create == nullptr) {
    if (status != nullptr) *status = CL_INVALID_OPERATION;
    return nullptr;
  }
  cl_command_queue queue = create(context, device, properties, status);
  if (queue != nullptr) give_clblast_parameters(queue);
  return queue;
}

}  // namespace
}  // namespace hone::dropin

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int* status) {
  return hone::dropin::create_queue("clCreateCommandQueue", context, device, properties, status);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device, const cl_ulong* properties,
                                                    cl_int* status) {
  return hone::dropin::create_queue("clCreateCommandQueueWithProperties", context, device, properties, status);
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
