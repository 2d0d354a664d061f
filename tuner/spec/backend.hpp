#pragma once

#include <deque>

#include "runtime/launcher.hpp"
#include "tuner/spec/guarded_buffer.hpp"
#include "tuner/workers/backend.hpp"

namespace hone::spec {

/// Checks a spec's kernel against its answers, its reference kernel or its default configuration. Each
/// check is in full, as nothing else vouches for a user's kernel.
class SpecBackend final : public tuner::Backend {
 public:
  SpecBackend(std::string_view device, const DiskCache& cache, const Spec& spec);

  [[nodiscard]] const Device& device() const override { return device_; }
  [[nodiscard]] bool is_healthy() const override { return session_.is_healthy(); }
  void build(const tuner::Candidate& candidate, size_t launch) override;
  int64_t local_bytes(const tuner::Candidate& candidate) override;
  std::string provide_answers(const Problem& problem, const tuner::Candidate* trusted) override;
  tuner::CheckedRun check_sample(const tuner::Candidate& candidate) override;
  tuner::Timed timed(const tuner::Candidate& candidate) override;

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
  Runnable prepare(const Program& program, const Schedule& schedule);
  Runnable reference_for(const Problem& problem);

  Session session_;
  Device device_;
  const Spec& spec_;
  Programs programs_;
  Launcher launcher_;
  std::map<Problem, Setup> setups_;
  size_t held_bytes_ = 0;
  std::vector<std::byte> room_;
};

}  // namespace hone::spec
