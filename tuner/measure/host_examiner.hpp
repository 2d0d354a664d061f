#pragma once

#include "tuner/measure/workbench.hpp"

namespace hone::tuner {

/// Compares with what the routine computes on the host.
class HostExaminer final : public Examiner {
 public:
  HostExaminer(const Session& session, int64_t device_bytes, std::function<Rigour(Precision)> rigour)
      : session_(session), workbench_(session, device_bytes), rigour_(std::move(rigour)) {}

  Bindings bind(const Routine& routine, const Problem& problem) override { return workbench_.bind(routine, problem); }
  CheckedRun check_sample(const Routine& routine, const Problem& problem, const Runnable& runnable) override;
  Verdict check_whole(const Routine& routine, const Problem& problem, const Runnable& runnable) override;

 private:
  const Session& session_;
  Workbench workbench_;
  std::function<Rigour(Precision)> rigour_;
  std::map<std::pair<const Routine*, Problem>, std::vector<ReferenceCheck>> checks_;
};

}  // namespace hone::tuner
