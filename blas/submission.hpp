#pragma once

#include "blas/engine.hpp"

namespace hone {

/// One call's work on a queue, which no other thread can use while this lives. It chooses a kernel
/// for each problem, compiles it once, and remembers both.
class Submission {
 public:
  /// `done` may be null; otherwise finish() gives it an event.
  Submission(Engine& engine, cl_command_queue queue, Precision precision, cl_event* done);

  [[nodiscard]] Precision precision() const { return precision_; }
  /// Throws if the device lacks the precision.
  [[nodiscard]] const Device& device() const;

  /// The problem may leave fields unset, and its precision is ignored. Its offsets need only be right modulo
  /// kOffsetPeriod.
  void run(const Family& family, Problem problem, const Bindings& bindings);
  /// The text of the configuration that serves the problem, which is compiled but not run. Valid until the next
  /// problem.
  std::string_view kernel(const Family& family, const Problem& problem);

  /// Announces a routine of several steps, which then keep their order on any queue.
  void begin_steps(std::string_view routine);
  void launch(Launch step, const Bindings& bindings);
  /// One of the queue's three buffers for intermediate results, with room for this many elements.
  cl_mem workspace(size_t which, int64_t elements);
  [[nodiscard]] cl::Buffer upload(std::span<std::byte> bytes) const;

  /// Throws unless the buffer holds the operand.
  void require(const Operand& operand, cl_mem buffer) const;
  void finish();

 private:
  KnownCall& call_for(const Family& family, const Problem& problem);
  void select(const Family& family, KnownCall& call, const std::function<void()>& attempt);
  void enqueue(const ReadyPlan& plan, const Bindings& bindings);
  void log(std::string_view line) const;

  Engine& engine_;
  std::shared_ptr<QueueState> state_;
  std::lock_guard<std::mutex> lock_;
  Precision precision_;
  cl_event* done_;
  cl::Event last_;
  bool in_steps_ = false;
};

}  // namespace hone
