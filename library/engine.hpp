#pragma once

#include <map>
#include <memory>
#include <set>
#include <shared_mutex>

#include "database/selector.hpp"
#include "library/known_buffers.hpp"
#include "library/known_problems.hpp"

#include "library/call.hpp"
#include "library/call_log.hpp"
#include "library/overlap.hpp"
#include "library/substitutes.hpp"
#include "runtime/opencl/launcher.hpp"

namespace hone {

/// What the queues of one device in one context share.
struct DeviceState {
  DeviceState(cl::Context context, cl::Device handle, DiskCache cache)
      : programs(std::move(context), std::move(handle), std::move(cache)) {}

  /// With the features of a problem's own precision, and of the one that it is computed in. The first call probes them.
  const Device& device(Precision own, Precision computed);

  Programs programs;

 private:
  std::mutex probing_;
  std::map<std::pair<Precision, Precision>, Device> described_;
};

/// A part of one of the caller's buffers that a call uses, in bytes.
struct UsedBuffer {
  cl_mem buffer;
  size_t begin, end;
  bool written, aligned;
  /// What the kernels get in its place, if anything.
  cl::Buffer copy = {};
};

/// A schedule that a call runs, for a tuned problem or an untuned step.
struct QueuedSchedule {
  const ReadySchedule* schedule;
  /// Null for a step.
  KnownProblem* known;
  Scalars scalars;
  /// Its operands, among those of the whole call.
  size_t first_operand, operands;
};

class Engine;

struct QueueState {
  QueueState(const Engine* holder, std::shared_ptr<DeviceState> owner, cl::CommandQueue queue)
      : engine(holder), device(std::move(owner)), launcher(device->programs, std::move(queue)) {}

  struct Workspace {
    cl::Buffer buffer;
    size_t bytes = 0;
  };

  const Engine* engine;
  std::shared_ptr<DeviceState> device;
  std::mutex mutex;
  /// Holds a reference to the queue, so no other queue can take its address.
  Launcher launcher;
  KnownProblems problems;
  std::array<Workspace, 3> workspaces;
  KnownBuffers::Recent recent_buffers;
  /// Whether a buffer was created that no launch has used yet. A driver may find no memory for it only then.
  bool has_new_buffers = false;

  /// The call under way, kept here so that a warm one allocates nothing.
  std::vector<UsedBuffer> used;
  std::vector<QueuedSchedule> queued;
  std::vector<Location> operands;
  std::vector<PlacedOperand> placed;
};

/// Whether this thread has made a call before, and is now in its destructors or those of the process.
bool is_thread_ending();

/// What the library keeps between calls. Thread-safe; a Submission makes one call with it.
class Engine {
 public:
  /// Either may be closed.
  struct Files {
    /// Gets a line for each call.
    Descriptor log;
    /// See CallTally.
    Descriptor record;
  };

  Engine(Selector selector, DiskCache cache, Files files = {}, kernels::gemm::Math math = kernels::gemm::kPlain);

  [[nodiscard]] std::shared_ptr<const Selector> selector() const;
  /// From their next calls on, all problems get what this one chooses.
  void replace_selector(Selector selector);
  /// How f32 is multiplied, unless a call says otherwise.
  [[nodiscard]] kernels::gemm::Math math() const { return math_; }
  [[nodiscard]] const CallTally& tally() const { return tally_; }
  /// Null releases all contexts.
  void release(cl_context context);
  /// Drops the queues' schedules for a problem, with their tables.
  void forget(const Family& family, const Problem& problem);

 private:
  friend class Submission;

  std::shared_ptr<QueueState> state_of(cl_command_queue queue);
  std::shared_ptr<QueueState> find_or_add(cl_command_queue queue);

  mutable std::mutex selector_mutex_;
  std::shared_ptr<const Selector> selector_;
  DiskCache cache_;
  CallLog log_;
  CallTally tally_;
  Substitutes substitutes_;
  kernels::gemm::Math math_;
  KnownBuffers known_buffers_;
  std::shared_mutex mutex_;
  std::map<cl_command_queue, std::shared_ptr<QueueState>> queues_;
};

}  // namespace hone
