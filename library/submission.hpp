#pragma once

#include "library/refusals.hpp"

namespace hone {

/// One call's work on a queue, which no other thread can use while this lives. It chooses a kernel for each problem,
/// compiles it once, and remembers both.
///
/// Nothing is enqueued until every kernel of the call is compiled and its memory is allocated. If the driver then
/// refuses a launch, other kernels take over, but never once the caller's data has been written. So where the driver
/// has yet to accept a launch that follows such a write, the call works on a copy of that data.
class Submission final : public Call {
 public:
  Submission(Engine& engine, cl_command_queue queue, Precision precision, const CallExtras& extras = {});
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  ~Submission() override;

  /// Enqueues what `routine` adds to this call. `done` may be null; otherwise it gets an event for all of it.
  template <typename Routine>
  void run(const Routine& routine, cl_event* done = nullptr) {
    do {
      restart();
      routine(*this);
    } while (!enqueue(done));
  }

  /// The text of the configuration that serves the problem, which is compiled but not run. Valid until the next call.
  std::string_view kernel(const Family& family, const Problem& problem);
  /// The same, after its kernels have also been launched once, on other memory and another queue.
  std::string_view warm(const Family& family, const Problem& problem);

  /// The scratch memory that the problem's schedule needs. It is compiled too.
  size_t scratch_bytes(const Family& family, const Problem& problem);

  [[nodiscard]] const Device& device() const override;
  [[nodiscard]] kernels::gemm::Math math() const override { return engine_.math(); }
  void add(const Family& family, Problem problem, const Scalars& scalars, std::span<const Location> operands) override;
  void begin_steps(std::string_view routine) override;
  void require(std::span<const BoundOperand> operands) override;
  cl_mem workspace(size_t which, int64_t elements) override;
  cl_mem upload(std::span<std::byte> bytes) override;

 private:
  enum class Occasion : uint8_t { call, ahead_of_time };
  /// How far enqueuing has come.
  struct Progress {
    const QueuedSchedule* current = nullptr;
    bool copy_is_in_use = false;
    bool data_is_written = false;
  };

  [[nodiscard]] const Device& device_for(const KnownProblem& known) const;
  void place(const Operand& operand, const Location& location);
  void require_workspace(cl_mem buffer, size_t bytes);
  KnownProblem& known_problem(const Family& family, const Problem& problem);
  KnownProblem& learn(const Family& family, const Problem& problem);
  KnownProblem& compiled(const Family& family, const Problem& problem);
  bool reuse_kernels(const Family& family, KnownProblem& known);
  void choose_schedule(const Family& family, KnownProblem& known, Occasion occasion);
  void restart();

  /// False if the routine has to describe its work again.
  bool enqueue(cl_event* done);
  [[nodiscard]] const UsedBuffer* written_by(const QueuedSchedule& queued, size_t launch) const;
  [[nodiscard]] bool could_stop_halfway() const;
  bool make_copies(bool of_results);
  void touch_buffers(Progress& progress);
  void launch_all(Progress& progress, bool has_copies, cl_event* done);
  void recover(const OpenClError& failure, const Progress& progress);
  void note_success();

  Engine& engine_;
  std::shared_ptr<QueueState> state_;
  std::lock_guard<std::mutex> lock_;
  std::string_view routine_of_steps_;
  std::vector<cl::Buffer> own_buffers_;
  std::map<const KnownProblem*, Refusals> refusals_;
  /// Whether the results go to a copy first, if there is room for one.
  bool protects_data_ = false;
  bool has_room_for_copies_ = true;
};

}  // namespace hone
