#pragma once

#include "tuner/builds.hpp"
#include "tuner/logbook.hpp"
#include "tuner/measure/clock.hpp"
#include "tuner/offenders.hpp"
#include "tuner/speed_estimate.hpp"

namespace hone::tuner {

struct LabOptions {
  const Target* target = nullptr;
  /// As for --device.
  std::string device;
  Path executable;
  /// Holds the caches that carry programs from the builders to the runner.
  Path work_folder;
  /// Where compiled programs outlive the run. If empty, they go with the work folder.
  Path cache_folder;
  /// Whether the programs go where the library and its driver look for them, instead.
  bool warms_library = false;
  size_t builders = 1;
  /// For one compilation or launch.
  double timeout_seconds = 30;
  const std::atomic<bool>* interrupted = nullptr;
};

/// One for each processor, up to 16. Of many processors, one is left to the worker that times.
size_t usual_builders();

struct LabStatistics {
  size_t timed = 0;
  /// Kernels by the cause of their failure.
  std::map<std::string, size_t, std::less<>> failures;
  /// The first failure, and whether all others were the same to the letter.
  std::string first_failure;
  bool all_fail_alike = true;
  double waiting_seconds = 0;
  double running_seconds = 0;
};

/// Measures and checks configurations on one device, through builders that compile side by side and one runner.
/// This process never calls the driver.
class Lab {
 public:
  explicit Lab(LabOptions options);

  /// Schedules depend on the device's speeds, so one of these comes before all else. If measuring fails, it has none.
  void use_speeds_of(const Selector& selector) {
    if (!device_.speeds && !device_.is_cpu()) device_.speeds = selector.speeds(device_.identity);
  }
  void measure_speeds();
  /// Takes over the results of an interrupted run, and the known offenders of finished ones.
  void open_journal(const Path& file, const Database& earlier);
  Task make_task(const PlanGroup& group, const PlannedProblem& planned);
  void build_on(EarlierWinners winners) { winners_ = std::move(winners); }
  /// Whatever the runner is doing then is given up, and counts against no kernel.
  void set_deadline(double seconds) { deadline_ = seconds; }

  /// Unfit if the schedule declines or the kernel is a known offender. A failed build is recorded here.
  Readiness readiness(Task& task, const Problem& problem, const Config& config);
  Readiness request_build(Task& task, const Problem& problem, const Config& config);
  /// Takes note of the builds that have ended, after waiting a moment for one if asked to.
  void await_builds(bool wait = true);

  /// The time in microseconds of a configuration that is ready, verified on a sample. Measured once.
  std::optional<double> measure(Task& task, const Config& config);
  /// Whether the whole result is right on the ragged problems. Unless `all` is set, one whose programs are ready is
  /// enough.
  bool check(Task& task, const Config& config, bool all);
  /// Times rivals in turn, and records them as confirmed.
  void race(Task& task, const std::vector<Config>& configs, double seconds, bool long_turns = false);
  void confirm(Task& task, const Config& config, double microseconds);
  /// Finds the fastest configuration that is no offender.
  void elect_leader(Task& task) const;
  [[nodiscard]] Request request(Operation operation, const Family& family, const Problem& problem,
                                const std::vector<Config>& configs) const;
  /// Puts any request to the runner. Nothing is recorded.
  Reply ask(Task& task, const Request& request, double timeout_seconds = HUGE_VAL);
  /// False if the kernel was not the cause, and so nothing is recorded.
  bool record_failure(Task& task, const Config& config, const Failure& failure);

  /// See Backend::current().
  [[nodiscard]] Config current(const Family& family, const Problem& problem);

  [[nodiscard]] double expected_seconds(const Task& task) const { return speed_.seconds(device_, task); }
  [[nodiscard]] bool is_offender(const Task& task, const Config& config) const {
    return offenders_.contains(task, config);
  }
  /// Since the start, with what interrupted runs spent.
  [[nodiscard]] double seconds() const { return earlier_seconds_ + watch_.seconds(); }
  /// Throws Interrupted if the user asked to stop, and lets the observer report.
  void tick();

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] Builds& builds() { return builds_; }
  [[nodiscard]] const Builds& builds() const { return builds_; }
  [[nodiscard]] const Logbook& logbook() const { return *logbook_; }
  [[nodiscard]] const LabStatistics& statistics() const { return statistics_; }

  /// That of the last task that the runner worked on.
  [[nodiscard]] const std::string& current_unit() const { return current_unit_; }

  std::function<void()> on_tick;
  /// These get a line about each kernel that failed, and about whatever else the user should know.
  std::function<void(const std::string&)> on_failure, on_note;

 private:
  Reply ask_runner(Task& task, const Request& request, double timeout_seconds);
  [[nodiscard]] bool could_trip_watchdog(const Task& task, const Config& config) const;
  Reply provide_answers(Task& task);
  Reply run(Task& task, const Request& request, double timeout_seconds);
  void record_time(Task& task, const Config& config, const Outcome& outcome);

  LabOptions options_;
  Stopwatch watch_;
  double earlier_seconds_ = 0;
  double deadline_ = HUGE_VAL;
  Builds builds_;
  WorkerProcess runner_;
  Device device_;
  EarlierWinners winners_;
  std::unique_ptr<Logbook> logbook_;
  Database earlier_;
  Offenders offenders_;
  SpeedEstimate speed_;
  std::set<std::string> checked_, lacked_memory_, noted_;
  LabStatistics statistics_;
  std::string current_unit_;
};

}  // namespace hone::tuner
