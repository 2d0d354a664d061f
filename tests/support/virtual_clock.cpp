#include "tests/support/virtual_clock.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

namespace {

constexpr double kSecondsPerLookWhileBlocked = 0.2;
// So that no span of time is 0.
constexpr double kSecondsPerLook = 1e-8;

struct SharedClock {
  std::atomic<double> seconds;
  std::atomic<pid_t> blocked;
};

SharedClock* shared_clock() {
  static SharedClock* const clock = []() -> SharedClock* {
    const char* path = std::getenv("FAULT_CLOCK");
    const int file = path != nullptr ? ::open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (file < 0 || ::ftruncate(file, sizeof(SharedClock)) != 0) return nullptr;
    return static_cast<SharedClock*>(::mmap(nullptr, sizeof(SharedClock), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  }();
  return clock;
}

// 0 until this process has done any work.
std::atomic<double>& own_seconds() {
  static std::atomic<double> seconds;
  return seconds;
}

}  // namespace

void hone::test::spend(double seconds) {
  SharedClock* clock = shared_clock();
  if (clock == nullptr) return;
  const double before = clock->seconds.fetch_add(seconds);
  if (own_seconds() == 0) own_seconds() = before;
  own_seconds() += seconds;
}

void hone::test::block_for(double seconds) {
  SharedClock& clock = *shared_clock();
  const double end = clock.seconds + seconds;
  for (; clock.seconds < end; ::usleep(10'000)) clock.blocked = ::getpid();
  clock.blocked = 0;
}

#pragma GCC visibility push(default)
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  SharedClock* clock = shared_clock();
  if (clock == nullptr)
    return reinterpret_cast<time_point (*)()>(::dlsym(RTLD_NEXT, "_ZNSt6chrono3_V212steady_clock3nowEv"))();
  const pid_t blocked = clock->blocked;
  const bool is_blocked = blocked != 0 && ::kill(blocked, 0) == 0;
  const double seconds = own_seconds() > 0
                             ? own_seconds() += kSecondsPerLook
                             : clock->seconds += is_blocked ? kSecondsPerLookWhileBlocked : kSecondsPerLook;
  return time_point(duration_cast<duration>(std::chrono::duration<double>(seconds)));
}
#pragma GCC visibility pop
