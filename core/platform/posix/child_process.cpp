#include "core/platform/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>
#include <vector>

#include "core/error.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has no header for it

namespace hone {
namespace {

// Where the child finds its end of the connection.
constexpr int kChildDescriptor = 3;

// A child must not inherit the connections of others, which threads may be making just now.
#ifdef __APPLE__
constexpr int kSocketType = SOCK_STREAM;
constexpr short kSpawnFlags = POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_CLOEXEC_DEFAULT;
#else
constexpr int kSocketType = SOCK_STREAM | SOCK_CLOEXEC;
constexpr short kSpawnFlags = POSIX_SPAWN_SETPGROUP;
#endif

std::vector<std::string> environment_with(const std::map<std::string, std::string>& overrides) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!overrides.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : overrides) entries.push_back(formatted("{}={}", name, value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::optional<std::string> read_some(const Descriptor& connection) {
  std::array<char, 4096> block;
  const ptrdiff_t count = connection.read(block);
  if (count <= 0) return std::nullopt;
  return std::string(block.data(), static_cast<size_t>(count));
}

ChildProcess::Ending awaited(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (!WIFSIGNALED(status)) return {.exit_status = WEXITSTATUS(status)};
  return {.fault = ::strsignal(WTERMSIG(status)), .killed = WTERMSIG(status) == SIGKILL};
}

// However the parent ends, its end of the connection closes.
[[noreturn]] void die_with_parent() {
  pollfd connection{kChildDescriptor, POLLHUP, 0};
  while (::poll(&connection, 1, -1) <= 0) continue;
  if (::getpgrp() == ::getpid()) ::kill(0, SIGKILL);
  ::_exit(0);
}

}  // namespace

ChildProcess::ChildProcess(const Path& executable, const std::string& argument,
                           const std::map<std::string, std::string>& variables) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, kSocketType, 0, ends.data()) != 0)
    throw Error("cannot start {}: {}", executable.string(), system_reason());
  requests_ = Descriptor(ends[0]);
  replies_ = Descriptor(::fcntl(ends[0], F_DUPFD_CLOEXEC, 0));
  const Descriptor theirs(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.number(), kChildDescriptor);
  // Drivers chatter, and a process group of its own keeps Ctrl-C from looking like a crash.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, kSpawnFlags);

  std::vector<std::string> arguments = {executable.string(), argument};
  std::vector<std::string> entries = environment_with(variables);
  const int status = posix_spawn(&id_, arguments[0].c_str(), &actions, &attributes, pointers_to(arguments).data(),
                                 pointers_to(entries).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (status != 0) throw Error("cannot start {}: {}", arguments[0], std::generic_category().message(status));
}

void ChildProcess::send(std::string_view bytes) const { static_cast<void>(requests_.write(bytes)); }

std::optional<std::string> ChildProcess::receive(std::chrono::milliseconds patience) const {
  pollfd wanted{replies_.number(), POLLIN, 0};
  if (::poll(&wanted, 1, static_cast<int>(patience.count())) <= 0) return "";
  return read_some(replies_);
}

ChildProcess::Ending ChildProcess::stop() {
  if (id_ == 0) return {};
  // A child is never asked to exit, so a driver that crashes at teardown has no chance to.
  ::kill(-id_, SIGKILL);
  return awaited(std::exchange(id_, 0));
}

ChildProcess::Ending run_in_foreground(const std::vector<std::string>& words,
                                       const std::map<std::string, std::string>& variables) {
  // Unlike ignoring the signal, a handler is not inherited.
  struct sigaction passing {};
  struct sigaction before {};
  passing.sa_handler = [](int) {};
  ::sigaction(SIGINT, &passing, &before);
  std::vector<std::string> arguments = words;
  std::vector<std::string> entries = environment_with(variables);
  pid_t child = 0;
  const int status = posix_spawnp(&child, words.at(0).c_str(), nullptr, nullptr, pointers_to(arguments).data(),
                                  pointers_to(entries).data());
  ChildProcess::Ending ending = status == 0 ? awaited(child) : ChildProcess::Ending();
  ::sigaction(SIGINT, &before, nullptr);
  if (status != 0) throw Error("cannot start {}: {}", words.front(), std::generic_category().message(status));
  return ending;
}

PipedProgram::PipedProgram(const std::vector<std::string>& words, const Path& folder, const Path& errors) {
  const auto pipe_ends = [&] {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) throw Error("cannot start {}: {}", words.front(), system_reason());
    for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
    return std::array{Descriptor(ends[0]), Descriptor(ends[1])};
  };
  auto input = pipe_ends();
  auto output = pipe_ends();
  const Descriptor error_file = open_for_append(errors);
  std::vector<std::string> arguments = words;
  const std::vector<char*> pointers = pointers_to(arguments);
  const std::string complaint = formatted("cannot start {}\n", words.at(0));
  // Not every system's posix_spawn can change the folder.
  id_ = ::fork();
  if (id_ == 0) {
    ::dup2(input[0].number(), STDIN_FILENO);
    ::dup2(output[1].number(), STDOUT_FILENO);
    ::dup2(error_file.number(), STDERR_FILENO);
    if (::chdir(folder.c_str()) == 0) ::execvp(pointers[0], pointers.data());
    ::_exit(::write(STDERR_FILENO, complaint.data(), complaint.size()) > 0 ? 127 : 126);
  }
  if (id_ < 0) throw Error("cannot start {}: {}", words.front(), system_reason());
  input_ = std::move(input[1]);
  output_ = std::move(output[0]);
}

PipedProgram::~PipedProgram() {
  if (id_ == 0) return;
  ::kill(id_, SIGKILL);
  awaited(id_);
}

ChildProcess::Ending PipedProgram::wait() { return awaited(std::exchange(id_, 0)); }

std::optional<ParentConnection> ParentConnection::open() {
  struct stat connection {};
  if (::fstat(kChildDescriptor, &connection) != 0 || !S_ISSOCK(connection.st_mode)) return std::nullopt;
  ::fcntl(kChildDescriptor, F_SETFD, FD_CLOEXEC);
  const rlimit no_core_files{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_files);
  std::thread(die_with_parent).detach();
  return ParentConnection(Descriptor(kChildDescriptor), Descriptor(::fcntl(kChildDescriptor, F_DUPFD_CLOEXEC, 0)));
}

std::string ParentConnection::receive() const {
  auto bytes = read_some(requests_);
  if (!bytes) ::_exit(0);
  return std::move(*bytes);
}

void ParentConnection::send(std::string_view bytes) const {
  if (!replies_.write(bytes)) ::_exit(0);
}

}  // namespace hone
