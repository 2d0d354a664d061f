#pragma once

#include "runtime/rehearsal.hpp"
#include "tuner/workers/backend.hpp"

namespace hone::tuner {

/// Builds and runs schedules.
class OwnBackend : public Backend {
 public:
  OwnBackend(const Session& session, const Device& device, const DiskCache& cache)
      : session_(session),
        device_(device),
        programs_(session.context, session.device, cache, kKeptPrograms),
        launcher_(programs_, session.queue, kKeptPrograms) {}

  void build(const Candidate& candidate, size_t launch) override {
    // A builder has no further use for the program.
    Programs(session_.context, session_.device, programs_.cache())
        .get(schedule_of(candidate).launches.at(launch).program);
  }

  void rehearse(const Candidate& candidate, size_t launch) override {
    hone::rehearse(programs_, *candidate.family, device_, candidate.problem, candidate.config,
                   schedule_of(candidate).launches.at(launch).program);
  }

  Runnable prepare(const Candidate& candidate) override {
    return [this, ready = launcher_.prepare(schedule_of(candidate), candidate.problem.precision)](
               const Bindings& bindings) { launcher_.enqueue(ready, bindings); };
  }

  [[nodiscard]] Rigour rigour(Precision precision) const override { return Rigour::of_hone(precision); }

 protected:
  [[nodiscard]] Schedule schedule_of(const Candidate& candidate) const {
    auto schedule = candidate.family->schedule(device_, candidate.problem, candidate.config);
    if (!schedule) throw Error("the configuration does not fit the problem");
    return std::move(*schedule);
  }
  [[nodiscard]] Programs& programs() { return programs_; }

 private:
  // The runner comes back to a candidate for each further problem, and loading it again takes up to 0.15 s.
  static constexpr size_t kKeptPrograms = 4096;

  const Session& session_;
  const Device& device_;
  Programs programs_;
  Launcher launcher_;
};

}  // namespace hone::tuner
