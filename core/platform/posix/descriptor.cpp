#include "core/platform/descriptor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "core/error.hpp"

namespace hone {
namespace {

// Holds back the signals by which a failed write would end the process.
class WriteSignalsHeld {
 public:
  WriteSignalsHeld() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGPIPE, SIGXFSZ}) sigaddset(&held, signal);
    ::pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  WriteSignalsHeld(const WriteSignalsHeld&) = delete;
  ~WriteSignalsHeld() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  /// Takes the signal that goes with errno, unless the application has blocked it for its own use.
  void discard() const {
    const int cause = errno;
    const int signal = cause == EPIPE ? SIGPIPE : SIGXFSZ;
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, signal);
    sigset_t pending;
    ::sigpending(&pending);
    int taken = 0;
    if (sigismember(&before_, signal) == 0 && sigismember(&pending, signal) == 1) ::sigwait(&wanted, &taken);
    errno = cause;
  }

 private:
  sigset_t before_{};
};

bool write_all(int descriptor, std::string_view bytes) {
  const WriteSignalsHeld signals;
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) {
      signals.discard();
      return false;
    }
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

ptrdiff_t Descriptor::read(std::span<char> block) const {
  while (true) {
    const ssize_t count = ::read(number_, block.data(), block.size());
    if (count >= 0 || errno != EINTR) return count;
  }
}

bool Descriptor::write(std::string_view bytes) const { return write_all(number_, bytes); }

void Descriptor::truncate(size_t bytes) const {
  [[maybe_unused]] const int status = ::ftruncate(number_, static_cast<off_t>(bytes));
}

void Descriptor::lock(Lock kind) const {
  while (::flock(number_, kind == Lock::shared ? LOCK_SH : LOCK_EX) != 0 && errno == EINTR) continue;
}

bool Descriptor::try_lock() const { return ::flock(number_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

bool Descriptor::is_at(const Path& path) const {
  struct stat own {};
  struct stat named {};
  return ::fstat(number_, &own) == 0 && ::stat(path.c_str(), &named) == 0 && own.st_dev == named.st_dev &&
         own.st_ino == named.st_ino;
}

Descriptor open_for_reading(const Path& path) {
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw Error("{}: cannot be read: {}", path.string(), system_reason());
  return file;
}

Descriptor open_for_append(const Path& path) {
  Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0666));
  if (!file)
    throw Error("{}: cannot be written: {}", path.string(), errno == ENXIO ? "nothing reads from it" : system_reason());
  // Only the opening must not block, as it would on a pipe without a reader.
  ::fcntl(file.number(), F_SETFL, O_APPEND);
  return file;
}

Descriptor open_folder(const Path& path) {
  Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder) throw Error("{}: cannot be opened: {}", path.string(), system_reason());
  return folder;
}

Descriptor open_shared_folder(const Path& path) { return open_folder(path); }

std::string system_reason() { return std::generic_category().message(errno); }

void warn(std::string_view text) noexcept {
  try {
    write_all(STDERR_FILENO, formatted("hone: {}\n", text));
  } catch (const std::bad_alloc&) {
    // There is nobody left to tell.
  }
}

}  // namespace hone
