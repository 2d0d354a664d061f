#pragma once

#include <map>
#include <memory>
#include <shared_mutex>
#include <unordered_map>

#include "blas/buffer_sizes.hpp"
#include "database/selector.hpp"
#include "hone/hone.h"
#include "runtime/launcher.hpp"

namespace hone {

/// A failure with the status that the C API returns for it.
class StatusError : public Error {
 public:
  StatusError(hone_status status, std::string_view message) : Error(message), status_(status) {}
  [[nodiscard]] hone_status status() const { return status_; }

 private:
  hone_status status_;
};

/// No kernel's choice depends on more of an offset than its remainder by this.
inline constexpr int64_t kOffsetPeriod = 8;

/// What the queues of one device in one context share.
struct DeviceState {
  DeviceState(cl::Context context, cl::Device handle, DiskCache cache)
      : programs(std::move(context), std::move(handle), std::move(cache)) {}

  /// Probes the device at the first call.
  const Device& device();

  Programs programs;

 private:
  std::mutex probing_;
  std::optional<Device> described_;
};

/// All that is worked out once for a problem.
struct KnownCall {
  Problem problem;
  std::vector<Operand> operands;
  std::string log_line;
  std::string config;
  std::optional<ReadyPlan> plan;
  /// Whether the driver has accepted a launch of the plan.
  bool proven = false;

  [[nodiscard]] bool writes_nothing() const { return operands.back().extent == 0; }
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
  std::map<const Family*, std::unordered_map<Problem, KnownCall, ProblemHash>> calls;
  std::array<Workspace, 3> workspaces;
};

/// What the library keeps between calls. Thread-safe; a Submission makes one call with it.
class Engine {
 public:
  /// `log` may be closed; otherwise each call appends a line to it.
  Engine(Selector selector, DiskCache cache, Descriptor log = {});

  /// Null releases all contexts.
  void release(cl_context context);
  /// Drops what the queues have worked out for a problem, with its tables.
  void forget(const Family& family, const Problem& problem);

 private:
  friend class Submission;

  std::shared_ptr<QueueState> state_of(cl_command_queue queue);
  std::shared_ptr<QueueState> find_or_add(cl_command_queue queue);

  Selector selector_;
  DiskCache cache_;
  Descriptor log_;
  BufferSizes buffer_sizes_;
  std::shared_mutex mutex_;
  std::map<cl_command_queue, std::shared_ptr<QueueState>> queues_;
};

}  // namespace hone
