#include "library/engine.hpp"

#include "kernels/common/features.hpp"
#include "runtime/opencl/probing.hpp"

namespace hone {
namespace {

thread_local bool thread_is_ending = false;

// A queue that only Hone still holds can never be passed again.
bool is_abandoned(QueueState& state) {
  const std::unique_lock idle(state.mutex, std::try_to_lock);
  if (!idle) return false;
  // With some drivers, a buffer holds the queue that last used it.
  state.workspaces = {};
  state.launcher.drop_scratch();
  return state.launcher.queue().getInfo<CL_QUEUE_REFERENCE_COUNT>() == 1;
}

}  // namespace

const Device& DeviceState::device(Precision own, Precision computed) {
  const std::lock_guard lock(probing_);
  if (const auto known = described_.find({own, computed}); known != described_.end()) return known->second;
  Device probed = probed_device(programs, kernels::probes(), {own, computed});
  return described_[{own, computed}] = std::move(probed);
}

bool is_thread_ending() { return thread_is_ending; }

Engine::Engine(Selector selector, DiskCache cache, Files files, kernels::gemm::Math math)
    : selector_(std::make_shared<Selector>(std::move(selector))),
      cache_(std::move(cache)),
      log_(std::move(files.log)),
      tally_(std::move(files.record)),
      math_(math) {}

std::shared_ptr<const Selector> Engine::selector() const {
  const std::lock_guard lock(selector_mutex_);
  return selector_;
}

void Engine::replace_selector(Selector selector) {
  {
    const std::lock_guard lock(selector_mutex_);
    selector_ = std::make_shared<Selector>(std::move(selector));
  }
  substitutes_.clear();
  const std::shared_lock reading(mutex_);
  for (const auto& queue : queues_) {
    const std::lock_guard idle(queue.second->mutex);
    queue.second->problems.clear();
  }
}

std::shared_ptr<QueueState> Engine::state_of(cl_command_queue queue) {
  // A thread mostly keeps to one queue, and then need not touch the lock that all threads share.
  if (thread_is_ending) return find_or_add(queue);
  thread_local struct Last {
    ~Last() { thread_is_ending = true; }
    std::weak_ptr<QueueState> state;
  } last;
  std::shared_ptr<QueueState> state = last.state.lock();
  if (!state || state->engine != this || state->launcher.queue()() != queue) last.state = state = find_or_add(queue);
  return state;
}

std::shared_ptr<QueueState> Engine::find_or_add(cl_command_queue queue) {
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
  std::erase_if(queues_, [](const auto& other) { return is_abandoned(*other.second); });
  std::shared_ptr<QueueState>& state = queues_[queue];
  if (!state) state = std::make_shared<QueueState>(this, device, held);
  return state;
}

void Engine::forget(const Family& family, const Problem& problem) {
  const std::shared_lock reading(mutex_);
  for (const auto& queue : queues_) {
    const std::lock_guard idle(queue.second->mutex);
    if (KnownProblem* known = queue.second->problems.find(family, problem)) known->drop_schedule();
  }
}

void Engine::release(cl_context context) {
  const std::unique_lock writing(mutex_);
  std::erase_if(queues_, [&](const auto& queue) {
    return context == nullptr || queue.second->device->programs.context()() == context;
  });
}

}  // namespace hone
