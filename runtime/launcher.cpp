#include "runtime/launcher.hpp"

#include <algorithm>

namespace hone {
namespace {

constexpr size_t kMaxSharedTables = 64;
constexpr size_t kMaxSharedTableBytes = size_t{64} << 20U;

template <typename Value>
cl_int set_argument(cl_kernel kernel, cl_uint index, Value value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  return clSetKernelArg(kernel, index, sizeof(Value), &value);
}

cl_int set_scalar(cl_kernel kernel, cl_uint index, Precision precision, Number value) {
  std::array<std::byte, sizeof(Number)> bytes{};
  encode(sum_precision(precision), value, bytes.data());
  return clSetKernelArg(kernel, index, element_bytes(sum_precision(precision)), bytes.data());
}

}  // namespace

Launcher::Launcher(Programs& programs, cl::CommandQueue queue)
    : programs_(programs),
      queue_(std::move(queue)),
      out_of_order_((queue_.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {}

ReadyPlan Launcher::prepare(Plan plan, Precision precision) {
  ReadyPlan ready{std::move(plan), precision, {}, {}};
  for (const Launch& launch : ready.plan.launches) {
    const cl::Program program = programs_.get(launch.program);
    HeldKernel& held = kernels_[{program(), launch.kernel}];
    if (held.kernel() == nullptr) {
      cl_int status = CL_SUCCESS;
      held.kernel = cl::Kernel(program, std::string(launch.kernel).c_str(), &status);
      check(status, "create a kernel");
    }
    ready.kernels.push_back(&held);
  }
  for (const Constants& constants : ready.plan.constants) ready.constants.push_back(uploaded(constants));
  provide_scratch(ready.plan.scratch_bytes);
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

void Launcher::provide_scratch(int64_t bytes) {
  if (bytes <= scratch_bytes_) return;
  // Work that is under way keeps the old buffer alive.
  scratch_ = allocate(programs_.context(), static_cast<size_t>(bytes));
  scratch_bytes_ = bytes;
}

void Launcher::drop_scratch() {
  scratch_ = cl::Buffer();
  scratch_bytes_ = 0;
  constants_.clear();
  constant_bytes_ = 0;
  last_in_order_ = cl::Event();
}

void Launcher::set_arguments(const ReadyPlan& ready, size_t launch, const Bindings& bindings) const {
  HeldKernel& held = *ready.kernels[launch];
  cl_kernel kernel = held.kernel();
  const Precision precision = ready.precision;
  const std::vector<Argument>& arguments = ready.plan.launches[launch].arguments;
  held.arguments.resize(arguments.size(), Argument::scratch());
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    const Argument& argument = arguments[index];
    if (argument.kind <= Argument::Kind::int64 && argument == held.arguments[index]) continue;
    const auto operand = static_cast<size_t>(argument.value);
    cl_int status = CL_SUCCESS;
    switch (argument.kind) {
      using enum Argument::Kind;
      case int32: status = set_argument(kernel, index, static_cast<cl_int>(argument.value)); break;
      case int64: status = set_argument(kernel, index, argument.value); break;
      case buffer: status = set_argument(kernel, index, bindings.buffers[operand]); break;
      case offset: status = set_argument(kernel, index, bindings.offsets[operand]); break;
      case alpha: status = set_scalar(kernel, index, precision, bindings.scalars.alpha); break;
      case beta: status = set_scalar(kernel, index, precision, bindings.scalars.beta); break;
      case scratch: status = set_argument(kernel, index, scratch_()); break;
      case constants: status = set_argument(kernel, index, ready.constants[operand]()); break;
    }
    check(status, "set a kernel's argument");
    held.arguments[index] = argument;
  }
}

void Launcher::enqueue(const ReadyPlan& ready, const Bindings& bindings, cl_event* done, bool ordered) {
  provide_scratch(ready.plan.scratch_bytes);
  const auto& launches = ready.plan.launches;
  const bool chained = out_of_order_ && (ordered || launches.size() > 1 || ready.plan.scratch_bytes > 0);
  for (size_t i = 0; i < launches.size(); ++i) {
    set_arguments(ready, i, bindings);
    const auto local = static_cast<size_t>(launches[i].group_size);
    const size_t global = local * static_cast<size_t>(launches[i].groups);
    const bool waits = chained && last_in_order_() != nullptr;
    cl_event event = nullptr;
    cl_event* wanted = i + 1 == launches.size() ? done : nullptr;
    check(clEnqueueNDRangeKernel(queue_(), ready.kernels[i]->kernel(), 1, nullptr, &global, &local, waits ? 1 : 0,
                                 waits ? &last_in_order_() : nullptr, chained ? &event : wanted),
          "launch a kernel");
    if (chained) last_in_order_ = cl::Event(event);
    if (chained && wanted != nullptr) {
      clRetainEvent(event);
      *wanted = event;
    }
  }
}

}  // namespace hone
