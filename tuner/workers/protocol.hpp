#pragma once

// What the tuner asks of a worker, and what it gets back.

#include "core/device.hpp"
#include "core/json.hpp"
#include "core/problem.hpp"
#include "tuner/measure/timing.hpp"
#include "tuner/workers/backend.hpp"

namespace hone::tuner {

/// Causes of failure that say nothing about the kernel: the device's memory was taken, the run's time was up, or a
/// worker could not be started.
inline constexpr std::string_view kOutOfMemory = "memory";
inline constexpr std::string_view kOutOfTime = "deadline";
inline constexpr std::string_view kNoWorker = "worker";

enum class Operation : uint8_t {
  devices,      ///< lists them
  open,         ///< chooses one, and a target
  identify,     ///< runs a candidate to learn which device that is
  probe,        ///< tries a vendor's feature
  speeds,       ///< measures them
  build,        ///< compiles a program
  rehearse,     ///< also launches it once
  time,         ///< verifies a sample of the result, and times the call
  check,        ///< verifies all of the result
  race,         ///< times rivals in turn
  current,      ///< names a library's present configuration
  answers,      ///< runs a user's reference, unless the worker still has its results
  local_bytes,  ///< tells how much local memory a user's kernel declares
};

struct Opening {
  std::string device, target;
  /// See Target::worker_briefing().
  Json briefing;
  std::string cache;
  bool is_builder = false;
};

struct Request {  // NOLINT(bugprone-exception-escape): moving its JSON does not throw
  Operation operation = Operation::devices;
  Opening opening = {};
  /// Those whose probes passed.
  std::set<std::string, std::less<>> features = {};
  /// All 0 if they are unknown.
  Speeds speeds = {};
  std::string family = {};
  Problem problem = {};
  std::vector<std::string> configs = {};
  EarlierWinners winners = {};
  /// Which probe to run, or which launch's program to build.
  size_t index = 0;
  /// Timing stops early for a kernel that is clearly slower than this.
  double rival_microseconds = HUGE_VAL;
  RaceRules race = {};
};

struct Failure {
  /// Empty if all went well.
  std::string cause = {};
  std::string detail = {};
  /// See Verdict::is_rounding.
  bool is_rounding = false;
  /// Whether the worker can take further requests.
  bool is_worker_healthy = false;
};

struct Reply {
  Failure failure = {};
  std::vector<Device> devices = {};
  /// Of one kernel, or of each rival.
  RaceResult times = {};
  /// The present configuration, or why the answers could not tell a broken kernel.
  std::string text = {};
  int64_t local_bytes = 0;
  Speeds speeds = {};

  static Reply failed(std::string_view cause, std::string detail = {}) {
    return {{std::string(cause), std::move(detail)}};
  }
  [[nodiscard]] bool has_failed() const { return !failure.cause.empty(); }
};

std::string encoded(const Request& request);
std::string encoded(const Reply& reply);
/// Whether all of an encoded message has arrived.
bool is_whole_message(std::string_view bytes);
Request request_from(std::string_view bytes);
Reply reply_from(std::string_view bytes);

}  // namespace hone::tuner
