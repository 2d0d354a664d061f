#include "core/platform/own_process.hpp"

#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace hone {
namespace {

constexpr size_t kUsualTerminalWidth = 80;
constexpr int kLowPriority = 10;

// A signal handler can reach nothing else.
std::atomic<bool> interrupted = false;

}  // namespace

const std::atomic<bool>& interruption() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) ::sigaction(signal, &action, nullptr);
  return interrupted;
}

Path own_executable() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  uint32_t size = path.size();
  ::_NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data());
#else
  return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

void prepare_standard_streams() { std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ); }

void set_default_variable(const char* name, const char* value) { ::setenv(name, value, 0); }

void lower_own_priority() { ::setpriority(PRIO_PROCESS, 0, kLowPriority); }

std::optional<size_t> terminal_width(FILE* stream) {
  if (::isatty(::fileno(stream)) == 0) return std::nullopt;
  winsize size{};
  return ::ioctl(::fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualTerminalWidth;
}

}  // namespace hone
