#pragma once

#include "tuner/spec/user_programs.hpp"
#include "tuner/workers/backend.hpp"

namespace hone::spec {

/// Has a spec's Runner build, time and check each configuration.
class RunnerBackend final : public tuner::Backend {
 public:
  /// `device` is what identify() gave, or has no name. `named` is as for --device.
  RunnerBackend(const Spec& spec, Device device, std::string_view named, const DiskCache& cache)
      : spec_(spec),
        device_(std::move(device)),
        named_(named),
        folder_(folder_beside(cache)),
        server_(spec, spec.runner.command, folder_) {}

  [[nodiscard]] const Device& device() const override { return device_; }
  [[nodiscard]] bool is_healthy() const override { return true; }
  void build(const tuner::Candidate& candidate, size_t launch) override;
  tuner::CheckedRun check_sample(const tuner::Candidate& candidate) override;
  tuner::Timed timed(const tuner::Candidate& candidate) override;
  /// The program has repeated its calls already.
  double search_time(const tuner::Candidate& /*candidate*/, double first, double /*rival*/) override { return first; }
  Device identify(const tuner::Candidate& candidate) override;

 private:
  [[nodiscard]] Path build_folder(const tuner::Candidate& candidate) const;
  Json reply_for(const tuner::Candidate& candidate);
  [[nodiscard]] Device device_in(const Json& reply) const;

  const Spec& spec_;
  Device device_;
  std::string named_;
  Path folder_;
  Server server_;
};

}  // namespace hone::spec
