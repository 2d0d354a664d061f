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
  return ending.fault.empty() ? concat("the driver called exit(", ending.exit_status, ')')
                              : "the process died: " + ending.fault;
}

Json WorkerProcess::exchange(const Json& request, double timeout_seconds, const std::function<void()>& tick) {
  const Stopwatch watch;
  child_->send(json_text(request) + '\n');
  std::string reply;
  double waited = 0;
  double polled_at = 0;
  while (!reply.ends_with('\n')) {
    if (setup_.interrupted != nullptr && *setup_.interrupted) {
      stop();
      throw Interrupted{};
    }
    const auto bytes = child_->receive(kPollInterval);
    if (!bytes) return {{"cause", "crash"}, {"detail", reap()}};
    if (bytes->empty()) {
      if (tick) tick();
      const double now = watch.seconds();
      waited += std::min(now - std::exchange(polled_at, now), kLongestPollSeconds);
      if (waited <= timeout_seconds) continue;
      stop();
      return {{"cause", "timeout"},
              {"detail", concat("no answer within ", to_significant_digits(timeout_seconds, 2), " s")}};
    }

    reply += *bytes;
  }
  Json answer = parse_json(reply);
  if (is_failure(answer) && !answer.value("healthy", false)) stop();
  return answer;
}

const Json& WorkerProcess::start() {
  if (child_) return welcome_;
  child_ = std::make_unique<ChildProcess>(setup_.executable, "worker", setup_.environment);
  if (!setup_.greeting.is_null()) welcome_ = exchange(setup_.greeting, kStartSeconds);
  if (is_failure(welcome_)) {
    stop();
    const std::string detail = text_member(welcome_, "detail");
    throw Error(welcome_["cause"] == "launch" ? detail : "the OpenCL driver does not start: " + detail);
  }
  return welcome_;
}

Json WorkerProcess::ask(const Json& request, double timeout_seconds, const std::function<void()>& tick) {
  start();
  Json reply = exchange(request, timeout_seconds, tick);
  // No fault raises SIGKILL: it comes from a person, or from the system when memory is short.
  if (reply.value("cause", "") != "crash" || !was_killed_) return reply;
  start();
  reply = exchange(request, timeout_seconds, tick);
  if (reply.value("cause", "") == "crash" && was_killed_) reply["cause"] = kOutOfMemory;
  return reply;
}

}  // namespace hone::tuner
