#include "tuner/workers/process.hpp"

#include "tuner/measure/timing.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::tuner {
namespace {

// Many processes that open a GPU at once can take a while.
constexpr double kStartSeconds = 60;
constexpr std::chrono::milliseconds kPollInterval(50);
// A longer gap between two polls means that the tuner was suspended, which is not the worker's fault.
constexpr double kLongestPollSeconds = 2;

}  // namespace

std::string WorkerProcess::reap() {
  const ChildProcess::Ending ending = child_->stop();
  child_.reset();
  was_killed_ = ending.killed;
  return ending.fault.empty() ? formatted("the driver called exit({})", ending.exit_status)
                              : "the process died: " + ending.fault;
}

Reply WorkerProcess::exchange(const Request& request, double timeout_seconds, const std::function<void()>& tick) {
  const Stopwatch watch;
  child_->send(encoded(request));
  std::string reply;
  double waited = 0;
  double polled_at = 0;
  while (!is_whole_message(reply)) {
    if (setup_.interrupted != nullptr && *setup_.interrupted) {
      stop();
      throw Interrupted{};
    }
    const auto bytes = child_->receive(kPollInterval);
    if (!bytes) return Reply::failed("crash", reap());
    if (bytes->empty()) {
      if (tick) tick();
      const double now = watch.seconds();
      waited += std::min(now - std::exchange(polled_at, now), kLongestPollSeconds);
      if (waited <= timeout_seconds) continue;
      stop();
      return Reply::failed("timeout", formatted("no answer within {} s", to_significant_digits(timeout_seconds, 2)));
    }

    reply += *bytes;
  }
  Reply answer = reply_from(reply);
  if (answer.has_failed() && !answer.failure.is_worker_healthy) stop();
  return answer;
}

const Reply& WorkerProcess::start() {
  if (child_) return welcome_;
  child_ = std::make_unique<ChildProcess>(setup_.executable, "worker", setup_.environment);
  welcome_ = exchange(setup_.greeting, kStartSeconds);
  if (welcome_.has_failed()) {
    stop();
    const std::string& detail = welcome_.failure.detail;
    throw Error(welcome_.failure.cause == "launch" ? detail : "the device's driver does not start: " + detail);
  }
  return welcome_;
}

Reply WorkerProcess::ask(const Request& request, double timeout_seconds, const std::function<void()>& tick) {
  start();
  Reply reply = exchange(request, timeout_seconds, tick);
  // No fault raises SIGKILL: it comes from a person, or from the system when memory is short.
  if (reply.failure.cause != "crash" || !was_killed_) return reply;
  start();
  reply = exchange(request, timeout_seconds, tick);
  if (reply.failure.cause == "crash" && was_killed_) reply.failure.cause = kOutOfMemory;
  return reply;
}

}  // namespace hone::tuner
