#include "runtime/opencl/launcher.hpp"
#include "runtime/opencl/devices.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace hone {
namespace {

constexpr size_t kMaxSharedTables = 64;
constexpr size_t kMaxSharedTableBytes = size_t{64} << 20U;
// A driver that is short of resources may have them again once the work under way has made progress.
constexpr std::array kRetryPauses = {std::chrono::milliseconds(1), std::chrono::milliseconds(10)};

bool may_pass(cl_int status) {
  return status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY || status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

// NVIDIA's driver reports 256 for kernels that run in groups of 1024, and Mesa's the width of a sub-group.
bool knows_group_limits(const cl::Device& device) {
  const std::string platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>();
  return !contains(platform, "NVIDIA CUDA") && !contains(platform, "rusticl");
}

}  // namespace

Launcher::Launcher(Programs& programs, cl::CommandQueue queue, size_t idle_limit)
    : programs_(programs),
      queue_(std::move(queue)),
      out_of_order_((queue_.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0),
      trusts_group_limits_(knows_group_limits(programs.device())),
      kernels_(idle_limit) {}

ReadySchedule Launcher::prepare(Schedule schedule, Precision precision) {
  ReadySchedule ready{std::move(schedule), precision, {}, {}, {}};
  for (const Launch& launch : ready.schedule.launches) {
    const std::shared_ptr<const cl::Program> program = programs_.get(launch.program);
    const std::string name(launch.kernel);
    HeldKernel& held = *ready.kernels.emplace_back(kernels_[{program->get(), name}]);
    if (held.kernel() == nullptr) {
      cl_int status = CL_SUCCESS;
      held = {program, cl::Kernel(*program, name.c_str(), &status)};
      check(status, "create a kernel");
      const size_t limit = held.kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(programs_.device(), &status);
      held.largest_group =
          status == CL_SUCCESS && limit > 0 && trusts_group_limits_ ? static_cast<int64_t>(limit) : INT64_MAX;
    }
    if (launch.group_size.count() > held.largest_group) throw GroupTooLarge(held.largest_group);
    ready.arguments.emplace_back(launch, precision);
    if (std::ranges::count(launch.arguments, Argument::counters()) > 0) provide_counters();
  }
  for (const Constants& constants : ready.schedule.constants) ready.constants.push_back(uploaded(constants));
  provide_scratch(ready.schedule.scratch_bytes);
  return ready;
}

cl::Buffer Launcher::uploaded(const Constants& constants) {
  const auto known = std::ranges::find(constants_, constants, &decltype(constants_)::value_type::first);
  if (known != constants_.end()) return known->second;
  const std::vector<Number> numbers = constants.compute(constants.parameters);
  const size_t element = element_bytes(constants.precision);
  std::vector<std::byte> bytes(numbers.size() * element);
  for (size_t i = 0; i < numbers.size(); ++i) encode(constants.precision, numbers[i], &bytes[i * element]);
  if (constants_.size() == kMaxSharedTables || constant_bytes_ > kMaxSharedTableBytes) {
    constants_.clear();
    constant_bytes_ = 0;
  }
  constant_bytes_ += bytes.size();
  return constants_.emplace_back(constants, read_only_copy(programs_.context(), bytes)).second;
}

bool Launcher::provide_scratch(int64_t bytes) {
  if (bytes <= scratch_bytes_ || extras_.scratch) return false;
  // Work that is under way keeps the old buffer alive.
  scratch_ = allocate(programs_.context(), static_cast<size_t>(bytes));
  scratch_bytes_ = bytes;
  scratch_images_.clear();
  return true;
}

void Launcher::set_extras(const CallExtras& extras) {
  if (extras.scratch || extras_.scratch) scratch_images_.clear();
  extras_ = extras;
}

void Launcher::provide_counters() {
  if (counters_() != nullptr) return;
  std::vector<cl_int> zeros(kCounters);
  cl_int status = CL_SUCCESS;
  counters_ = cl::Buffer(programs_.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, zeros.size() * sizeof(cl_int),
                         zeros.data(), &status);
  check(status, "allocate a buffer");
}

void Launcher::drop_scratch() {
  scratch_images_.clear();
  scratch_ = cl::Buffer();
  scratch_bytes_ = 0;
  constants_.clear();
  constant_bytes_ = 0;
  // The event holds the queue.
  if (last_in_order_() != nullptr && last_in_order_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE)
    last_in_order_ = cl::Event();
}

cl_mem Launcher::scratch_image(Precision precision) {
  cl::Image1DBuffer& image = scratch_images_[precision];
  if (image() != nullptr) return image();
  const cl::Buffer memory(scratch(), true);
  const size_t texels = std::min(memory.getInfo<CL_MEM_SIZE>() / (4 * element_bytes(precision)),
                                 static_cast<size_t>(describe(programs_.device()).max_image_texels));
  cl_int status = CL_SUCCESS;
  image = cl::Image1DBuffer(programs_.context(), CL_MEM_READ_ONLY,
                            cl::ImageFormat(CL_RGBA, precision == Precision::f16 ? CL_HALF_FLOAT : CL_FLOAT), texels,
                            memory, &status);
  check(status, "create an image");
  return image();
}

void Launcher::set_arguments(const ReadySchedule& ready, size_t launch, std::span<const Location> operands,
                             const Scalars& scalars) {
  HeldKernel& held = *ready.kernels[launch];
  const KernelArguments& arguments = ready.arguments[launch];
  std::vector<std::byte> before = std::exchange(held.numbers, {});
  std::vector<std::byte>& numbers = spare_numbers_;
  arguments.write_numbers(operands, scalars, numbers);
  for (cl_uint index = 0; const KernelArguments::Entry& entry : arguments.entries()) {
    const size_t value = entry.value;
    const auto set = [&](size_t size, const void* bytes) {
      cl_int status = clSetKernelArg(held.kernel(), index, size, bytes);
      // Mesa's rusticl ends a struct with its last member.
      if (status == CL_INVALID_ARG_SIZE) status = clSetKernelArg(held.kernel(), index, size - entry.padding, bytes);
      check(status, "set a kernel's argument");
    };
    // Memory is set every time, as a new buffer can have the handle of one that was released.
    const auto set_memory = [&](cl_mem memory) { set(sizeof(cl_mem), &memory); };
    switch (entry.kind) {
      using enum Argument::Kind;
      case local: set(value, nullptr); break;
      case buffer: set_memory(operands[value].buffer); break;
      // A driver would find memory even for a buffer that the kernel leaves alone.
      case scratch: set_memory(ready.schedule.scratch_bytes > 0 ? this->scratch() : nullptr); break;
      case scratch_image: set_memory(this->scratch_image(ready.precision)); break;
      case counters: set_memory(counters_()); break;
      case constants: set_memory(ready.constants[value]()); break;
      default:
        if (before.size() != numbers.size() ||
            std::memcmp(&before[entry.first_byte], &numbers[entry.first_byte], value) != 0)
          set(value, &numbers[entry.first_byte]);
    }
    ++index;
  }
  held.numbers = std::exchange(spare_numbers_, std::move(before));
}

// `command` takes the last three arguments of every clEnqueue function.
template <typename Command>
void Launcher::submit(std::string_view action, Sequencing sequencing, const Command& command) {
  const bool chained = out_of_order_ && sequencing.ordered;
  const bool waits = chained && last_in_order_() != nullptr;
  cl_event event = nullptr;
  std::span<const cl_event> awaited = waits ? std::span(&last_in_order_(), 1) : extras_.awaited;
  std::vector<cl_event> both;
  if (waits && !extras_.awaited.empty()) {
    both.assign(extras_.awaited.begin(), extras_.awaited.end());
    both.push_back(last_in_order_());
    awaited = both;
  }
  const auto attempt = [&] {
    return command(static_cast<cl_uint>(awaited.size()), awaited.empty() ? nullptr : awaited.data(),
                   chained ? &event : sequencing.done);
  };
  cl_int status = attempt();
  for (size_t retry = 0; may_pass(status) && retry < kRetryPauses.size(); ++retry) {
    // Waiting for the queue instead could deadlock with the caller's user events.
    queue_.flush();
    std::this_thread::sleep_for(kRetryPauses.at(retry));
    status = attempt();
  }
  check(status, action);
  if (!chained) return;
  last_in_order_ = cl::Event(event);
  if (sequencing.done == nullptr) return;
  clRetainEvent(event);
  *sequencing.done = event;
}

void Launcher::enqueue(const ReadySchedule& ready, const Bindings& bindings) {
  provide_scratch(ready.schedule.scratch_bytes);
  for (size_t i = 0; i < ready.schedule.launches.size(); ++i)
    enqueue(ready, i, bindings.operands, bindings.scalars, {.ordered = true});
}

void Launcher::enqueue(const ReadySchedule& ready, size_t launch, std::span<const Location> operands,
                       const Scalars& scalars, Sequencing sequencing) {
  set_arguments(ready, launch, operands, scalars);
  const Launch& described = ready.schedule.launches[launch];
  const auto dimensions = static_cast<cl_uint>(described.dimensions());
  std::array<size_t, 3> local{};
  std::array<size_t, 3> global{};
  for (size_t i = 0; i < dimensions; ++i) {
    local[i] = static_cast<size_t>(described.group_size.along[i]);
    global[i] = local[i] * static_cast<size_t>(described.groups.along[i]);
  }
  HeldKernel& held = *ready.kernels[launch];
  submit("launch a kernel", sequencing, [&](auto... events) {
    return clEnqueueNDRangeKernel(queue_(), held.kernel(), dimensions, nullptr, global.data(), local.data(), events...);
  });
  held.has_run = true;
}

void Launcher::copy(cl_mem source, cl_mem target, size_t begin, size_t end, Sequencing sequencing) {
  submit("copy a buffer", sequencing, [&](auto... events) {
    return clEnqueueCopyBuffer(queue_(), source, target, begin, begin, end - begin, events...);
  });
}

void Launcher::enqueue_marker(cl_event* done) {
  const cl::Platform platform(programs_.device().getInfo<CL_DEVICE_PLATFORM>());
  const bool is_old = platform.getInfo<CL_PLATFORM_VERSION>().starts_with("OpenCL 1.1");
  const auto count = static_cast<cl_uint>(extras_.awaited.size());
  const cl_event* awaited = count > 0 ? extras_.awaited.data() : nullptr;
  if (is_old && count > 0) check(clEnqueueWaitForEvents(queue_(), count, awaited), "wait for events");
  check(is_old ? clEnqueueMarker(queue_(), done) : clEnqueueMarkerWithWaitList(queue_(), count, awaited, done),
        "enqueue a marker");
}

}  // namespace hone
