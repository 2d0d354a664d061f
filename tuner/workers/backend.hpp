#pragma once

#include <map>

#include "core/error.hpp"
#include "core/family.hpp"
#include "tuner/measure/timing.hpp"
#include "tuner/measure/verdict.hpp"

namespace hone::tuner {

/// By precision and family, the parameters that won in earlier stages, for a target whose kernels work together.
using EarlierWinners = std::map<Precision, std::map<std::string, std::string>>;

/// A configuration on a problem, as a worker is asked about it.
struct Candidate {
  const Family* family;
  /// With the features whose probes passed.
  const Device* device;
  Problem problem;
  Config config;
  EarlierWinners winners = {};

  [[nodiscard]] const Routine& routine() const { return *family->routine; }
  [[nodiscard]] Schedule schedule() const {
    auto schedule = family->schedule(*device, problem, config);
    if (!schedule) throw Error("the configuration does not fit the problem");
    return std::move(*schedule);
  }
};

/// The device's memory was taken, which is no kernel's fault.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// A candidate's failure whose cause the back end knows, such as "crash".
class Rejection : public Error {
 public:
  Rejection(std::string_view why, std::string_view detail) : Error(detail), cause(why) {}
  std::string_view cause;
};

/// How a worker builds, checks and runs one target's kernels on one device.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual const Device& device() const = 0;
  /// After a fault in a kernel, some drivers fail every later call.
  [[nodiscard]] virtual bool is_healthy() const = 0;
  virtual bool passes(const Probe& /*probe*/) { return false; }
  /// `device` has the features whose probes passed.
  virtual Speeds speeds(const Device& /*device*/) { return {}; }

  /// Compiles one launch's program into a cache where other processes find it.
  virtual void build(const Candidate& candidate, size_t launch) = 0;
  /// Launches that program once, so that the driver's own cache has all of it too.
  virtual void rehearse(const Candidate& /*candidate*/, size_t /*launch*/) {}
  /// What its kernels take for arrays of their own, where a schedule does not know.
  virtual int64_t local_bytes(const Candidate& /*candidate*/) { return 0; }

  /// Comes before any check of the problem, where the answers come from running a kernel: a reference, or else
  /// `trusted`. Returns why they could not tell a working kernel from a broken one, or nothing if they can.
  virtual std::string provide_answers(const Problem& /*problem*/, const Candidate* /*trusted*/) { return {}; }
  /// Runs it once, and looks at as much of the result as every candidate can afford.
  virtual CheckedRun check_sample(const Candidate& candidate) = 0;
  /// Looks at all of it, and at guard zones.
  virtual Verdict check_whole(const Candidate& candidate) { return check_sample(candidate).verdict; }
  /// Valid until another problem is checked or timed.
  virtual Timed timed(const Candidate& candidate) = 0;

  /// Its time in the search, after check_sample() has taken `first`. A clear loser to `rival` needs no precise one.
  virtual double search_time(const Candidate& candidate, double first, double rival) {
    return time_adaptively(timed(candidate), first, rival);
  }
  /// Where only running a candidate tells which device this is.
  virtual Device identify(const Candidate& /*candidate*/) { return device(); }
  /// What the target runs without tuning, if only it knows.
  virtual std::optional<Config> current(const Family& /*family*/, Precision /*precision*/) { return std::nullopt; }
};

}  // namespace hone::tuner
