#pragma once

#include "tuner/measure/workbench.hpp"
#include "tuner/workers/backend.hpp"

namespace hone::tuner {

/// A back end for kernels that run on OpenCL buffers, and whose routines compute the answers on the host.
class OpenClBackend : public Backend {
 public:
  /// `selector` is as for --device.
  explicit OpenClBackend(std::string_view selector);

  [[nodiscard]] const Device& device() const override { return device_; }
  [[nodiscard]] bool is_healthy() const override { return session_.is_healthy(); }
  CheckedRun check_sample(const Candidate& candidate) override;
  Verdict check_whole(const Candidate& candidate) override;
  Timed timed(const Candidate& candidate) override;

 protected:
  virtual Runnable prepare(const Candidate& candidate) = 0;
  [[nodiscard]] virtual Rigour rigour(Precision precision) const = 0;
  [[nodiscard]] const Session& session() const { return session_; }
  [[nodiscard]] Workbench& workbench() { return workbench_; }

 private:
  Session session_;
  Device device_;
  Workbench workbench_;
  std::map<std::pair<const Routine*, Problem>, std::vector<ReferenceCheck>> checks_;
};

}  // namespace hone::tuner
