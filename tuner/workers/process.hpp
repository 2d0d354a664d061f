#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "core/platform/child_process.hpp"
#include "core/platform/files.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::tuner {

/// Thrown by whatever was waiting when the user asked to stop.
struct Interrupted {};

/// How to start a worker.
struct WorkerSetup {
  /// Run with the single argument "worker", it must call serve_as_worker().
  Path executable;
  std::map<std::string, std::string> environment;
  /// Sent first, and again after each restart.
  Request greeting;
  const std::atomic<bool>* interrupted = nullptr;
};

/// A worker process. It is started when needed, and killed when it hangs or is no longer wanted.
class WorkerProcess {
 public:
  explicit WorkerProcess(WorkerSetup setup) : setup_(std::move(setup)) {}
  WorkerProcess(const WorkerProcess&) = delete;

  /// Starts it if need be, and returns its reply to the greeting. Throws if it cannot be started.
  const Reply& start();
  /// A crash or a hang comes back as a reply with that cause.
  /// `tick` is called while waiting.
  Reply ask(const Request& request, double timeout_seconds, const std::function<void()>& tick = {});
  void stop() { child_.reset(); }

 private:
  Reply exchange(const Request& request, double timeout_seconds, const std::function<void()>& tick = {});
  std::string reap();

  WorkerSetup setup_;
  std::unique_ptr<ChildProcess> child_;
  bool was_killed_ = false;

  Reply welcome_;
};

}  // namespace hone::tuner
