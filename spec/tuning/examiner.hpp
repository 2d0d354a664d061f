#pragma once

#include <deque>

#include "spec/tuning/guarded_buffer.hpp"
#include "tuner/measure/examiner.hpp"

namespace hone::spec {

/// Checks a spec's kernel against its answers, its reference kernel or its default configuration.
class SpecExaminer final : public tuner::Examiner {
 public:
  SpecExaminer(const Session& session, const Device& device, const DiskCache& cache, const Spec& spec);

  void provide_answers(const Problem& problem, const std::function<Runnable()>& trusted) override;
  Bindings bind(const Routine& routine, const Problem& problem) override;
  tuner::CheckedRun check_sample(const Routine& routine, const Problem& problem, const Runnable& runnable) override;
  tuner::Verdict check_whole(const Routine& routine, const Problem& problem, const Runnable& runnable) override;

 private:
  struct Setup {
    std::deque<GuardedBuffer> buffers;
    Bindings bindings;
    bool has_answers = false;
    /// Whether a wrong kernel may have left anything anywhere.
    bool is_tainted = true;
  };

  Setup& setup_for(const Problem& problem);
  void restore(Setup& setup, Coverage coverage) const;
  tuner::CheckedRun run(Setup& setup, const Runnable& runnable, Coverage coverage) const;
  Runnable reference_for(const Problem& problem);

  const Session& session_;
  const Device& device_;
  const Spec& spec_;
  Programs programs_;
  Launcher launcher_;
  std::map<Problem, Setup> setups_;
  size_t held_bytes_ = 0;
};

}  // namespace hone::spec
