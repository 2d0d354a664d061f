#pragma once

#include <functional>
#include <set>

#include "tuner/journal.hpp"
#include "tuner/measure/timing.hpp"
#include "tuner/task.hpp"
#include "tuner/workers/builders.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::tuner {

/// With "1", PoCL compiles a kernel for its work-group size, as it does in a user's program.
inline constexpr const char* kPoclSpecialization = "POCL_WORK_GROUP_SPECIALIZATION";

struct LabOptions {
  Target target = Target::hone;
  /// As for --device.
  std::string device;
  Path executable;
  /// Holds the caches that carry programs from the builders to the runner.
  Path work_folder;
  /// Where compiled programs outlive the run. If empty, they go with the work folder.
  Path cache_folder;
  size_t builders = 1;
  double timeout_seconds = 30;
  const std::atomic<bool>* interrupted = nullptr;
};

struct LabStatistics {
  size_t compiled = 0;
  size_t timed = 0;
  /// Kernels by the cause of their failure.
  std::map<std::string, size_t, std::less<>> failures;
  double build_seconds = 0;  ///< summed over the builders
  double waiting_seconds = 0;
  double running_seconds = 0;
};

/// One device as the tuner sees it: builders that compile side by side, one runner that times, and the
/// record of all that they find. This process never calls the driver.
class Lab {
 public:
  enum class Readiness : uint8_t { unfit, absent, building, ready };

  explicit Lab(LabOptions options);

  /// Takes over the results of an interrupted run, and the known offenders of finished ones.
  void open_journal(const Path& file, const Database& earlier);
  Task make_task(const PlanGroup& group, const PlannedProblem& planned);
  void set_context(Json context) { context_ = std::move(context); }

  /// Unfit if the plan declines or the kernel is a known offender. A failed build is recorded here.
  Readiness readiness(Task& task, const Problem& problem, const Config& config);
  Readiness request_build(Task& task, const Problem& problem, const Config& config);
  /// Takes note of the builds that have ended, after waiting a moment for one if asked to.
  void await_builds(bool wait = true);
  void drop_waiting_builds() { builders_.drop_waiting(); }
  [[nodiscard]] size_t pending_builds() const { return pending_; }

  /// The time in microseconds of a configuration that is ready, verified on a sample. Measured once.
  std::optional<double> measure(Task& task, const Config& config);
  /// Whether the whole result is right on the ragged problems. Unless `all` is set, one whose programs are ready is
  /// enough.
  bool check(Task& task, const Config& config, bool all);
  /// Times rivals in turn, and records them as confirmed.
  void race(Task& task, const std::vector<Config>& configs, double seconds);
  void confirm(Task& task, const Config& config, double microseconds);
  /// Finds the fastest configuration that is no offender.
  void elect_leader(Task& task) const;
  [[nodiscard]] Config current(const Task& task);

  /// From what was measured so far, or else the device's nominal speed.
  [[nodiscard]] double expected_seconds(const Task& task) const;
  [[nodiscard]] bool is_offender(const Task& task, const Config& config) const {
    return offenders_.contains(task.kernel_key(config));
  }

  /// Since the start, with what interrupted runs spent.
  [[nodiscard]] double seconds() const { return earlier_seconds_ + watch_.seconds(); }
  /// Throws Interrupted if the user asked to stop, and lets the observer report.
  void tick();
  void record_interruption() { journal_->record_interruption(seconds()); }

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] size_t builders() const { return builders_.size(); }
  [[nodiscard]] double mean_build_seconds() const;
  [[nodiscard]] const LabOptions& options() const { return options_; }
  [[nodiscard]] const LabStatistics& statistics() const { return statistics_; }
  [[nodiscard]] const Database& results() const { return results_; }
  [[nodiscard]] size_t resumed() const { return journal_->recovered().size(); }

  std::function<void()> on_tick;
  std::function<void(const std::string&)> on_note;

 private:
  struct Build {
    bool done = false;
    std::optional<Outcome> failure;
  };

  void probe();
  Trials& trials_of(const Family& family, Precision precision, const std::string& problem);
  [[nodiscard]] Json request(std::string_view operation, const Task& task, const Problem& problem,
                             const std::vector<Config>& configs) const;
  Json run(Task& task, const Json& request, double timeout_seconds);
  void record(Task& task, const Config& config, const Outcome& outcome);

  LabOptions options_;
  Stopwatch watch_;
  double earlier_seconds_ = 0;
  Builders builders_;
  WorkerProcess runner_;
  Device device_;
  Json context_ = Json::object();
  std::optional<Journal> journal_;
  Database results_;
  Database earlier_failures_;
  std::map<std::string, Build> builds_;
  size_t pending_ = 0;
  std::set<std::string> offenders_, launched_, checked_;
  /// The highest flop rate seen on a problem that is not dominated by the cost of a call.
  std::map<Precision, double> flop_rates_;
  LabStatistics statistics_;
};

}  // namespace hone::tuner
