#include "blas/engine.hpp"

#include <algorithm>
#include <unordered_map>

#include "kernels/common/features.hpp"
#include "runtime/probing.hpp"

namespace hone {
namespace {

// Bounds the memory of a program whose sizes never repeat.
constexpr size_t kMaxRememberedCalls = 1U << 14U;

}  // namespace

struct Engine::DeviceState {
  DeviceState(cl::Context context, cl::Device handle, DiskCache cache)
      : programs(std::move(context), std::move(handle), std::move(cache)) {}

  const Device& device() {
    const std::lock_guard lock(probing);
    if (!described) described = probed_device(programs, kernels::probes());
    return *described;
  }

  Programs programs;
  std::mutex probing;
  std::optional<Device> described;
};

/// All that is worked out once for a problem.
struct Engine::Call {
  Problem problem;
  std::vector<Operand> operands;
  std::string log_line;
  std::string config;
  std::optional<ReadyPlan> plan;
  /// Whether the driver has accepted a launch of the plan.
  bool proven = false;

  [[nodiscard]] bool writes_nothing() const { return operands.back().extent == 0; }
};

struct Engine::QueueState {
  QueueState(std::shared_ptr<DeviceState> owner, cl::CommandQueue queue)
      : device(std::move(owner)), launcher(device->programs, std::move(queue)) {}

  std::shared_ptr<DeviceState> device;
  std::mutex mutex;
  /// Holds a reference to the queue, so no other queue can take its address.
  Launcher launcher;
  std::map<const Family*, std::unordered_map<Problem, Call, ProblemHash>> calls;
};

Engine::Engine(Selector selector, DiskCache cache, Descriptor log)
    : selector_(std::move(selector)), cache_(std::move(cache)), log_(std::move(log)) {}

std::shared_ptr<Engine::QueueState> Engine::state_of(cl_command_queue queue) {
  {
    const std::shared_lock reading(mutex_);
    if (const auto known = queues_.find(queue); known != queues_.end()) return known->second;
  }
  if (queue == nullptr) throw StatusError(HONE_INVALID_ARGUMENT, "the queue is null");
  const cl::CommandQueue held(queue, true);
  cl_int status = CL_SUCCESS;
  const auto context = held.getInfo<CL_QUEUE_CONTEXT>(&status);
  check(status, "ask for the queue's context");
  const auto handle = held.getInfo<CL_QUEUE_DEVICE>();

  const std::unique_lock writing(mutex_);
  std::shared_ptr<DeviceState> device;
  for (const auto& other : queues_) {
    const Programs& programs = other.second->device->programs;
    if (programs.context()() == context() && programs.device()() == handle()) device = other.second->device;
  }
  if (!device) device = std::make_shared<DeviceState>(context, handle, cache_);
  // A queue that only Hone still holds can never be passed again.
  std::erase_if(queues_, [](const auto& other) {
    return other.second->launcher.queue().template getInfo<CL_QUEUE_REFERENCE_COUNT>() == 1;
  });
  std::shared_ptr<QueueState>& state = queues_[queue];
  if (!state) state = std::make_shared<QueueState>(device, held);
  return state;
}

Engine::Call& Engine::call_for(QueueState& state, const Family& family, const Problem& problem) {
  auto& calls = state.calls[&family];
  if (const auto known = calls.find(problem); known != calls.end()) return known->second;
  Call call;
  try {
    call.problem = family.routine->completed(problem);
  } catch (const Error& failure) {
    throw StatusError(HONE_INVALID_ARGUMENT, concat(family.name, ": ", failure.what()));
  }
  try {
    require_support(state.device->device(), problem.precision);
  } catch (const OpenClError&) {
    throw;
  } catch (const Error& failure) {
    throw StatusError(HONE_UNSUPPORTED_PRECISION, failure.what());
  }
  call.operands = family.routine->operands(call.problem);
  if (log_)
    call.log_line = concat("hone ", family.name, " precision=", name(problem.precision), ' ',
                           family.routine->describe(call.problem).text(), '\n');
  if (calls.size() >= kMaxRememberedCalls) calls.clear();
  return calls.emplace(problem, std::move(call)).first->second;
}

void Engine::select(QueueState& state, const Family& family, Call& call, const std::function<void()>& attempt) const {
  std::exception_ptr refusal;
  call.plan.reset();
  selector_.offer(family, state.device->device(), call.problem, [&](Choice& choice) {
    try {
      call.plan = state.launcher.prepare(std::move(choice.plan), call.problem.precision);
      call.config = choice.config.text();
      attempt();
    } catch (const OpenClError& failure) {
      call.plan.reset();
      // No other kernel would fare better with the caller's buffers.
      if (failure.status() == CL_INVALID_MEM_OBJECT || failure.status() == CL_INVALID_CONTEXT) throw;
      refusal = std::current_exception();
    }
    return call.plan.has_value();
  });
  if (call.plan) return;
  if (refusal) std::rethrow_exception(refusal);
  throw StatusError(HONE_INVALID_ARGUMENT, concat(family.routine->tag(call.problem), " is too large for every kernel"));
}

void Engine::check_buffers(const Call& call, const Bindings& bindings) {
  const size_t bytes = element_bytes(call.problem.precision);
  for (size_t i = 0; i < call.operands.size(); ++i) {
    const Operand& operand = call.operands[i];
    if (operand.extent == 0) continue;
    if (bindings.buffers[i] == nullptr)
      throw StatusError(HONE_INVALID_ARGUMENT, concat("the buffer of ", operand.name, " is null"));
    const size_t needed = static_cast<size_t>(bindings.offsets[i] + operand.extent) * bytes;
    if (const size_t size = buffer_sizes_.size_of(bindings.buffers[i], needed); size < needed) {
      throw StatusError(HONE_BUFFER_TOO_SMALL, concat("the buffer of ", operand.name, " is too small: it has ", size,
                                                      " bytes, and ", needed, " are needed"));
    }
  }
}

void Engine::run(cl_command_queue queue, const Family& family, const Problem& problem, const Bindings& bindings,
                 cl_event* done) {
  const std::shared_ptr<QueueState> state = state_of(queue);
  const std::lock_guard lock(state->mutex);
  Call& call = call_for(*state, family, problem);
  if (call.writes_nothing()) {
    if (done != nullptr) check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, done), "enqueue a marker");
    return;
  }
  check_buffers(call, bindings);
  if (call.proven) {
    state->launcher.enqueue(*call.plan, bindings, done);
  } else {
    select(*state, family, call, [&] { state->launcher.enqueue(*call.plan, bindings, done); });
    call.proven = true;
  }
  // A full disk must not fail the computation.
  if (log_) static_cast<void>(log_.write(call.log_line));
}

void Engine::kernel(cl_command_queue queue, const Family& family, const Problem& problem, char* text, size_t size) {
  const std::shared_ptr<QueueState> state = state_of(queue);
  const std::lock_guard lock(state->mutex);
  Call& call = call_for(*state, family, problem);
  if (!call.plan && !call.writes_nothing()) select(*state, family, call, [] {});
  if (text != nullptr && size > 0) text[call.config.copy(text, size - 1)] = '\0';
}

void Engine::release(cl_context context) {
  const std::unique_lock writing(mutex_);
  std::erase_if(queues_, [&](const auto& queue) {
    return context == nullptr || queue.second->device->programs.context()() == context;
  });
}

}  // namespace hone
