#pragma once

#include <optional>
#include <set>

#include "core/schedule.hpp"
#include "tuner/workers/builders.hpp"

namespace hone::tuner {

enum class Readiness : uint8_t { unfit, absent, building, ready };

/// Which programs the builders have compiled, or are compiling.
class Builds {
 public:
  Builds(const WorkerSetup& setup, size_t builders, double timeout_seconds)
      : builders_(setup, builders), timeout_seconds_(timeout_seconds) {}

  /// The features whose probes pass. `tick` is called while waiting.
  std::set<std::string, std::less<>> run_probes(std::span<const Probe> probes, std::string_view vendor,
                                                const std::function<void()>& tick);

  /// Starts the schedule's programs that are absent. `request` names the candidate to a worker.
  void start(const Schedule& schedule, const Request& request);
  /// Takes note of the builds that have ended, after waiting a moment for one if asked to. True if one has failed.
  bool collect(bool wait);
  void drop_waiting() { builders_.drop_waiting(); }
  void drop_all() { builders_.drop_all(); }
  void shrink_to(size_t builders) { builders_.shrink_to(builders); }

  /// That of the schedule's least ready program; unfit if one failed.
  [[nodiscard]] Readiness readiness(const Schedule& schedule) const;
  /// That of the first program that failed; null if none did.
  [[nodiscard]] const Failure* failure(const Schedule& schedule) const;

  [[nodiscard]] size_t builders() const { return builders_.size(); }
  [[nodiscard]] size_t pending() const { return pending_; }
  [[nodiscard]] size_t finished() const { return finished_; }
  /// Starts from a guess of one second.
  [[nodiscard]] double mean_seconds() const { return (seconds_ + 1) / static_cast<double>(finished_ + 1); }

 private:
  Builders builders_;
  double timeout_seconds_;
  /// By the program's key; empty while it is being built.
  std::map<std::string, std::optional<Failure>> outcomes_;
  size_t pending_ = 0;
  size_t finished_ = 0;
  double seconds_ = 0;
};

}  // namespace hone::tuner
