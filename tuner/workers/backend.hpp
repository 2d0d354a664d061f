#pragma once

#include <memory>

#include "core/family.hpp"
#include "core/json.hpp"
#include "tuner/measure/reference_check.hpp"

namespace hone::tuner {

/// A configuration on a problem, as a worker is asked about it.
struct Candidate {
  const Family* family;
  Problem problem;
  Config config;
  /// The winners of earlier stages by family, for a target whose kernels work together.
  Json context;
};

/// How a worker builds and runs one target's kernels.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Compiles one launch's program into a cache where other processes find it.
  virtual void build(const Candidate& candidate, size_t launch) = 0;
  /// Launches that program once, so that the driver's own cache has all of it too.
  virtual void rehearse(const Candidate& /*candidate*/, size_t /*launch*/) {}
  virtual Runnable prepare(const Candidate& candidate) = 0;
  /// For a target whose parameters are global: puts a prepared candidate's back in force. True if that changed any.
  virtual bool activate(const Candidate& /*candidate*/) { return false; }
  [[nodiscard]] virtual Rigour rigour(Precision precision) const = 0;
  /// What its kernels take for arrays of their own, where a schedule does not know.
  virtual int64_t local_bytes(const Candidate& /*candidate*/) { return 0; }
  /// What the target runs without tuning, if only it knows.
  virtual std::optional<Config> current(const Family& /*family*/, Precision /*precision*/) { return std::nullopt; }
};

}  // namespace hone::tuner
