#pragma once

#include <deque>

#include "tuner/spec/guarded_buffer.hpp"
#include "tuner/spec/user_programs.hpp"
#include "tuner/workers/backend.hpp"

namespace hone::spec {

/// Checks a spec's kernel against its answers, its reference kernel, its verifier or its default configuration. Each
/// check is in full, as nothing else vouches for a user's kernel.
class SpecBackend final : public tuner::Backend {
 public:
  SpecBackend(const Spec& spec, std::string_view device, const DiskCache& cache);

  [[nodiscard]] const Device& device() const override { return api_->device(); }
  [[nodiscard]] bool is_healthy() const override { return api_->is_healthy(); }
  void build(const tuner::Candidate& candidate, size_t launch) override;
  int64_t local_bytes(const tuner::Candidate& candidate) override;
  std::string provide_answers(const Problem& problem, const tuner::Candidate* trusted) override;
  tuner::CheckedRun check_sample(const tuner::Candidate& candidate) override;
  tuner::Timed timed(const tuner::Candidate& candidate) override;
  double search_time(const tuner::Candidate& candidate, double first, double rival) override;

 private:
  struct Setup {
    Problem problem;
    std::deque<GuardedBuffer> buffers = {};
    /// For each argument.
    std::vector<DeviceBuffer*> handles = {};
    /// The configuration that gave the answers, or an empty text for a reference.
    std::optional<std::string> answered_by = {};
    std::string weakness = {};
    /// Whether a wrong kernel may have left anything anywhere.
    bool is_tainted = true;
  };

  [[nodiscard]] Scope scope_for(const tuner::Candidate& candidate) const;
  Setup& setup_for(const Problem& problem);
  std::shared_ptr<BoundCall> restore_and_bind(Setup& setup, const Program& program, const Scope& scope);
  [[nodiscard]] tuner::Timed timing_of(std::shared_ptr<BoundCall> call) const;
  tuner::CheckedRun run(Setup& setup, const Program& program, const Scope& scope);
  std::string ask_verifier(const Setup& setup, const Scope& scope);

  const Spec& spec_;
  std::unique_ptr<KernelApi> api_;
  Path folder_;
  Server verifier_;
  std::map<Problem, Setup> setups_;
  size_t held_bytes_ = 0;
  std::vector<std::byte> room_;
};

}  // namespace hone::spec
