#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "core/problem.hpp"
#include "runtime/programs.hpp"

namespace hone {

/// What a call supplies to a plan, by operand. Offsets count elements.
struct Bindings {
  static constexpr size_t kMaxOperands = 4;
  std::array<cl_mem, kMaxOperands> buffers{};
  std::array<int64_t, kMaxOperands> offsets{};
  Scalars scalars;
};

/// Enqueues one problem's work, by whatever means.
using Runnable = std::function<void(const Bindings&)>;

/// A kernel object, which keeps its arguments from one launch to the next.
struct HeldKernel {
  cl::Kernel kernel;
  std::vector<Argument> arguments;
};

/// A plan whose kernels exist, for as long as its launcher does.
struct ReadyPlan {
  Plan plan;
  Precision precision;
  std::vector<HeldKernel*> kernels;
  std::vector<cl::Buffer> constants;
};

/// Runs plans on one queue. It owns their kernel objects and scratch memory, so one thread may use it at a time.
class Launcher {
 public:
  Launcher(Programs& programs, cl::CommandQueue queue);

  ReadyPlan prepare(Plan plan, Precision precision);
  /// `done` may be null; otherwise it receives an event that the caller must release.
  /// Plans that are `ordered` run one after another even on an out-of-order queue.
  void enqueue(const ReadyPlan& ready, const Bindings& bindings, cl_event* done, bool ordered = false);

  /// The next plan that needs scratch memory allocates it again. Tables go too, unless a plan holds them.
  void drop_scratch();

  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }

 private:
  void provide_scratch(int64_t bytes);
  cl::Buffer uploaded(const Constants& constants);
  void set_arguments(const ReadyPlan& ready, size_t launch, const Bindings& bindings) const;

  Programs& programs_;
  cl::CommandQueue queue_;
  bool out_of_order_;
  std::map<std::pair<cl_program, std::string_view>, HeldKernel> kernels_;
  /// The latest tables, which the next plans are likely to share.
  std::vector<std::pair<Constants, cl::Buffer>> constants_;
  size_t constant_bytes_ = 0;
  cl::Buffer scratch_;
  int64_t scratch_bytes_ = 0;
  /// On an out-of-order queue, the last launch that was ordered or used the scratch memory.
  cl::Event last_in_order_;
};

}  // namespace hone
