#pragma once

#include <deque>

#include "tuner/measure/examiner.hpp"
#include "tuner/spec/guarded_buffer.hpp"

namespace hone::spec {

/// Checks a spec's kernel against its answers, its reference kernel or its default configuration. Each
/// check is in full, as nothing else vouches for a user's kernel.
class SpecExaminer final : public tuner::Examiner {
 public:
  SpecExaminer(const Session& session, const Device& device, const DiskCache& cache, const Spec& spec);

  std::string provide_answers(const Problem& problem, const Trusted& trusted) override;
  Bindings bind(const Routine& routine, const Problem& problem) override;
  tuner::CheckedRun check_sample(const Routine& routine, const Problem& problem, const Runnable& runnable) override;
  tuner::Verdict check_whole(const Routine& routine, const Problem& problem, const Runnable& runnable) override;

 private:
  struct Setup {
    std::deque<GuardedBuffer> buffers;
    Bindings bindings;
    /// The configuration that gave the answers, or an empty text for a reference.
    std::optional<std::string> answered_by;
    std::string weakness;
    /// Whether a wrong kernel may have left anything anywhere.
    bool is_tainted = true;
  };

  Setup& setup_for(const Problem& problem);
  void restore(Setup& setup) const;
  tuner::CheckedRun run(Setup& setup, const Runnable& runnable);
  Runnable reference_for(const Problem& problem);

  const Session& session_;
  const Device& device_;
  const Spec& spec_;
  Programs programs_;
  Launcher launcher_;
  std::map<Problem, Setup> setups_;
  size_t held_bytes_ = 0;
  std::vector<std::byte> room_;
};

}  // namespace hone::spec
