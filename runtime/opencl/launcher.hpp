#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/problem.hpp"
#include "runtime/opencl/arguments.hpp"
#include "runtime/opencl/programs.hpp"

namespace hone {

/// What a call supplies to a schedule.
struct Bindings {
  std::vector<Location> operands;
  Scalars scalars;
};

/// Enqueues one problem's work, by whatever means.
using Runnable = std::function<void(const Bindings&)>;

/// A kernel object, which keeps its arguments from one launch to the next.
struct HeldKernel {
  std::shared_ptr<const cl::Program> program;
  cl::Kernel kernel;
  int64_t largest_group = 0;
  /// Those that it has, as KernelArguments lays them out; empty if that is unknown.
  std::vector<std::byte> numbers = {};
  /// Whether the driver has accepted a launch of it.
  bool has_run = false;
  bool was_rehearsed = false;
};

/// A schedule with its kernels and tables.
struct ReadySchedule {
  Schedule schedule;
  Precision precision;
  std::vector<std::shared_ptr<HeldKernel>> kernels;
  std::vector<KernelArguments> arguments;
  std::vector<cl::Buffer> constants;
};

/// The compiled kernel allows only smaller work-groups than the device does.
class GroupTooLarge : public OpenClError {
 public:
  explicit GroupTooLarge(int64_t allowed)
      : OpenClError(CL_INVALID_WORK_GROUP_SIZE, "launch a kernel"), limit(allowed) {}

  int64_t limit;
};

/// How a command is enqueued.
struct Sequencing {
  /// Whether it follows the last such command even on an out-of-order queue.
  bool ordered = false;
  /// If not null, receives an event that the caller must release.
  cl_event* done = nullptr;
};

/// What a caller may add to one call.
struct CallExtras {
  /// Each command waits for these.
  std::span<const cl_event> awaited = {};
  /// If set, it serves as the scratch memory, and none is allocated. Null is enough to prepare a schedule.
  std::optional<cl_mem> scratch = {};
};

/// Runs schedules on one queue. It owns their kernel objects and scratch memory, so one thread may use it at a time.
class Launcher {
 public:
  Launcher(Programs& programs, cl::CommandQueue queue, size_t idle_limit = kIdlePrograms);

  /// Compiles and allocates all that the schedule needs, and checks each kernel's limit on its work-groups.
  ReadySchedule prepare(Schedule schedule, Precision precision);

  void enqueue(const ReadySchedule& ready, const Bindings& bindings);
  /// One launch of a schedule.
  void enqueue(const ReadySchedule& ready, size_t launch, std::span<const Location> operands, const Scalars& scalars,
               Sequencing sequencing);
  /// Copies the bytes from `begin` to `end` to the same place in the target.
  void copy(cl_mem source, cl_mem target, size_t begin, size_t end, Sequencing sequencing);
  void enqueue_marker(cl_event* done);

  /// Returns true if that took a new buffer.
  bool provide_scratch(int64_t bytes);
  /// The next schedule that needs scratch memory allocates it again. Tables go too, unless a schedule holds them.
  void drop_scratch();

  /// They apply until they are set again.
  void set_extras(const CallExtras& extras);
  [[nodiscard]] const CallExtras& extras() const { return extras_; }

  [[nodiscard]] cl_mem scratch() const { return extras_.scratch.value_or(scratch_()); }
  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }

 private:
  cl::Buffer uploaded(const Constants& constants);
  void provide_counters();
  void set_arguments(const ReadySchedule& ready, size_t launch, std::span<const Location> operands,
                     const Scalars& scalars);
  cl_mem scratch_image(Precision precision);
  template <typename Command>
  void submit(std::string_view action, Sequencing sequencing, const Command& command);

  Programs& programs_;
  cl::CommandQueue queue_;
  bool out_of_order_;
  bool trusts_group_limits_;
  SharedCache<std::pair<cl_program, std::string>, HeldKernel> kernels_;
  /// The latest tables, which the next schedules are likely to share.
  std::vector<std::pair<Constants, cl::Buffer>> constants_;
  size_t constant_bytes_ = 0;
  cl::Buffer scratch_, counters_;
  int64_t scratch_bytes_ = 0;
  std::map<Precision, cl::Image1DBuffer> scratch_images_;
  /// On an out-of-order queue, the last command that was ordered.
  cl::Event last_in_order_;
  CallExtras extras_;
  /// Spares each launch an allocation.
  std::vector<std::byte> spare_numbers_;
};

}  // namespace hone
