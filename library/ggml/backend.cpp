// The tables of functions through which ggml uses Hone: a registry with one device, and its streams.
#include <ggml-cpp.h>
#include <ggml-impl.h>

#include <map>

#include "library/ggml/buffers.hpp"
#include "library/ggml/device.hpp"
#include "library/ggml/fusion.hpp"
#include "library/ggml/operations.hpp"

namespace hone::ggml {
namespace {

constexpr const char* kDeviceName = "Hone0";
// A model that runs partly on the CPU has a graph for each stretch between.
constexpr size_t kMostKeptGraphs = 1024;

// For the queries, keys and values of one token.
constexpr size_t kSpareBytes = size_t{256} << 10U;

struct Stream {
  ggml_backend_buffer_ptr spare;
  // By the graph's number, which ggml changes whenever it changes the graph. 0 promises nothing.
  std::map<uint64_t, std::vector<NamedStep>> plans = {};
  bool is_busy = false;
};

Stream& state_of(ggml_backend_t stream) { return *static_cast<Stream*>(stream->context); }

// Transfers need no waiting for, as all that follows them is in the same queue.
void synchronize(ggml_backend_t stream) {
  if (std::exchange(state_of(stream).is_busy, false))
    require_success(Accelerator::chosen()->queue().finish(), "finish a graph");
}

ggml_status compute(ggml_backend_t stream, ggml_cgraph* graph) {
  auto& plans = state_of(stream).plans;
  if (graph->uid == 0 || !plans.contains(graph->uid)) {
    // Numbers rise, so the least is the oldest.
    if (plans.size() >= kMostKeptGraphs) plans.erase(plans.begin());
    plans[graph->uid] = steps_for(*graph, state_of(stream).spare.get());
  }
  state_of(stream).is_busy = true;
  const cl::CommandQueue& queue = Accelerator::chosen()->queue();
  const hone_queueing queueing = {queue()};
  for (const NamedStep& each : plans[graph->uid]) {
    const hone_status status = each.step ? each.step(&queueing) : HONE_INVALID_ARGUMENT;
    if (status == HONE_SUCCESS) continue;
    GGML_LOG_ERROR("hone: %s: %s\n", each.name.c_str(), each.step ? hone_last_error() : "not supported");
    return status == HONE_OUT_OF_MEMORY ? GGML_STATUS_ALLOC_FAILED : GGML_STATUS_FAILED;
  }
  return queue.flush() == CL_SUCCESS ? GGML_STATUS_SUCCESS : GGML_STATUS_FAILED;
}

ggml_backend_t open_stream(ggml_backend_dev_t device, const char* /*parameters*/) {
  static ggml_guid guid = {0x68, 0x6f, 0x6e, 0x65, 0x5c, 0x1e, 0x4b, 0x07,
                           0x9a, 0x33, 0xd2, 0x81, 0x6e, 0xf4, 0x20, 0xb9};
  ggml_backend_i functions{};
  functions.get_name = [](ggml_backend_t /*stream*/) { return kDeviceName; };
  functions.free = [](ggml_backend_t stream) {
    delete &state_of(stream);
    delete stream;
  };
  functions.synchronize = synchronize;
  functions.graph_compute = compute;
  ggml_backend_buffer_ptr spare(ggml_backend_buft_alloc_buffer(ggml_backend_dev_buffer_type(device), kSpareBytes));
  return new ggml_backend{&guid, functions, device, new Stream{std::move(spare)}};
}

void report_memory(ggml_backend_dev_t /*device*/, size_t* free, size_t* total) {
  *free = Accelerator::chosen()->free_bytes();
  *total = static_cast<size_t>(Accelerator::chosen()->device().global_bytes);
}

void report_properties(ggml_backend_dev_t device, ggml_backend_dev_props* properties) {
  *properties = {
      .name = kDeviceName, .description = Accelerator::chosen()->description(), .type = GGML_BACKEND_DEVICE_TYPE_GPU};
  properties->caps.mmap_support = true;
  report_memory(device, &properties->memory_free, &properties->memory_total);
}

ggml_backend_buffer_type_t own_buffer_type(ggml_backend_dev_t device) {
  static ggml_backend_buffer_type type = buffer_type_of(device);
  return &type;
}

ggml_backend_dev_t only_device(ggml_backend_reg_t registry, size_t /*index*/) {
  static ggml_backend_device device = [&] {
    ggml_backend_device made{.reg = registry};
    made.iface.get_name = [](ggml_backend_dev_t /*device*/) { return kDeviceName; };
    made.iface.get_description = [](ggml_backend_dev_t /*device*/) { return Accelerator::chosen()->description(); };
    made.iface.get_memory = report_memory;
    // Only a GPU is given layers.
    made.iface.get_type = [](ggml_backend_dev_t /*device*/) { return GGML_BACKEND_DEVICE_TYPE_GPU; };
    made.iface.get_props = report_properties;
    made.iface.init_backend = open_stream;
    made.iface.get_buffer_type = own_buffer_type;
    made.iface.supports_op = [](ggml_backend_dev_t /*device*/, const ggml_tensor* node) {
      return needs_no_work(*node) || step_for(*node);
    };
    made.iface.supports_buft = [](ggml_backend_dev_t own, ggml_backend_buffer_type_t type) {
      return type == own_buffer_type(own);
    };
    return made;
  }();
  return &device;
}

}  // namespace
}  // namespace hone::ggml

extern "C" HONE_API ggml_backend_reg_t ggml_backend_init() {
  using namespace hone::ggml;
  // Its tables and numbers change from one version to the next, and even within one.
  if (std::string_view(ggml_version()) != HONE_GGML_VERSION || !has_same_operations()) {
    GGML_LOG_ERROR(
        "hone: this program's ggml %s is not the %s that the back end was built for. Build it again with "
        "HONE_GGML_SOURCE set to this program's source\n",
        ggml_version(), HONE_GGML_VERSION);
    return nullptr;
  }
  static ggml_backend_reg registry = [] {
    ggml_backend_reg made{.api_version = GGML_BACKEND_API_VERSION};
    made.iface.get_name = [](ggml_backend_reg_t /*registry*/) { return "Hone"; };
    made.iface.get_device_count = [](ggml_backend_reg_t /*registry*/) -> size_t {
      return Accelerator::chosen() != nullptr ? 1 : 0;
    };
    made.iface.get_device = only_device;
    return made;
  }();
  return &registry;
}
