#include "tuner/workers/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "tuner/measure/timing.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::tuner {
namespace {

// Many processes that open a GPU at once can take a while.
constexpr double kStartSeconds = 60;
constexpr int kPollMilliseconds = 50;
// A longer gap between two polls means that the tuner was suspended, which is not the worker's fault.
constexpr double kLongestPollSeconds = 2;

std::vector<std::string> environment_with(const std::map<std::string, std::string>& overrides) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!overrides.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : overrides) entries.push_back(concat(name, '=', value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

void WorkerProcess::spawn() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error("cannot start a worker: ", system_reason());
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.number(), kWorkerDescriptor);
  // Drivers chatter, and a process group of its own keeps Ctrl-C from looking like a crash.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> arguments = {setup_.executable.string(), "worker"};
  std::vector<std::string> variables = environment_with(setup_.environment);
  const int status = posix_spawn(&pid_, arguments[0].c_str(), &actions, &attributes, pointers_to(arguments).data(),
                                 pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (status != 0) {
    pid_ = 0;
    throw Error("cannot start ", arguments[0], ": ", std::generic_category().message(status));
  }
}

std::string WorkerProcess::reap() {
  // A worker is never asked to exit, so a driver that crashes at teardown has no chance to.
  ::kill(-pid_, SIGKILL);
  int status = 0;
  while (::waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = 0;
  socket_ = {};
  was_killed_ = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  return WIFSIGNALED(status) ? concat("the process died: ", ::strsignal(WTERMSIG(status)))
                             : concat("the driver called exit(", WEXITSTATUS(status), ')');
}

void WorkerProcess::stop() {
  if (pid_ != 0) reap();
}

Json WorkerProcess::exchange(const Json& request, double timeout_seconds, const std::function<void()>& tick) {
  const Stopwatch watch;
  const std::string line = json_text(request) + '\n';
  // If this fails, the worker is dead, which reading shows.
  ::send(socket_.number(), line.data(), line.size(), MSG_NOSIGNAL);
  std::string reply;
  double waited = 0;
  double polled_at = 0;
  while (!reply.ends_with('\n')) {
    if (setup_.interrupted != nullptr && *setup_.interrupted) {
      stop();
      throw Interrupted{};
    }
    pollfd wanted{socket_.number(), POLLIN, 0};
    if (::poll(&wanted, 1, kPollMilliseconds) <= 0) {
      if (tick) tick();
      const double now = watch.seconds();
      waited += std::min(now - std::exchange(polled_at, now), kLongestPollSeconds);
      if (waited <= timeout_seconds) continue;
      stop();
      return {{"cause", "timeout"},
              {"detail", concat("no answer within ", to_significant_digits(timeout_seconds, 2), " s")}};
    }

    std::array<char, 4096> block;
    const ssize_t count = ::read(socket_.number(), block.data(), block.size());
    if (count <= 0) return {{"cause", "crash"}, {"detail", reap()}};
    reply.append(block.data(), static_cast<size_t>(count));
  }
  Json answer = parse_json(reply);
  if (is_failure(answer) && !answer.value("healthy", false)) stop();
  return answer;
}

const Json& WorkerProcess::start() {
  if (pid_ != 0) return welcome_;
  spawn();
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
