#pragma once

#include "tuner/journal.hpp"
#include "tuner/target.hpp"
#include "tuner/task.hpp"

namespace hone::tuner {

/// The results of a run on one device. Each goes to the journal before it is kept in memory.
class Logbook {
 public:
  /// Starts with what the journal holds of an interrupted run.
  Logbook(const Path& journal, const Target& target, const Device& device);
  Logbook(const Logbook&) = delete;
  /// Only a process that dies leaves a launch unanswered.
  ~Logbook() { journal_.withdraw_announcement(); }

  [[nodiscard]] Subject subject_of(const Family& family, Precision precision) const;
  Trials& trials_of(const Family& family, Precision precision, const std::string& problem);

  /// Call it before each launch. If the tuner dies during a kernel's first, a resumed run blames that kernel.
  void announce(const Task& task, const Config& config, double seconds);
  void withdraw_announcement() { journal_.withdraw_announcement(); }
  void record(Task& task, const Config& config, const Outcome& outcome, double seconds);

  /// What there is to store, as the work of this run, whose version and driver are filled in.
  [[nodiscard]] Database as_run(TuningRun run) const;
  [[nodiscard]] const Database& results() const { return results_; }
  [[nodiscard]] const Journal& journal() const { return journal_; }

 private:
  const Target& target_;
  const Device& device_;
  Journal journal_;
  Database results_;
  std::set<std::string> launched_;
};

/// A compiler's log names files in the user's folders, and results are meant to be shared.
std::string without_folders(const std::string& failure);

}  // namespace hone::tuner
