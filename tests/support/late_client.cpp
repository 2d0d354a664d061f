// A program that calls Hone while it exits, and prints the status.
//   hone-test-late-client new|error|thread
#include <hone/hone.h>

#include <atomic>
#include <cstdio>
#include <thread>

#include "runtime/opencl/devices.hpp"

namespace {

constexpr size_t kSize = 64;

// Constructed before anything of Hone's, and so destroyed after it.
struct LastWords {
  cl_command_queue queue = nullptr;
  cl_mem a = nullptr, c = nullptr;
  std::string_view mode;

  [[nodiscard]] hone_status multiply(size_t m, size_t offset = 0, size_t lda = kSize) const {
    const hone_status status = hone_sgemm(HONE_COLUMN_MAJOR, HONE_NO_TRANSPOSE, HONE_NO_TRANSPOSE, m, kSize, kSize, 1,
                                          a, offset, lda, a, 0, kSize, 0, c, 0, kSize, queue, nullptr);
    clFinish(queue);
    return status;
  }

  ~LastWords() {
    if (mode == "new") std::printf("%d\n", multiply(kSize - 1));
    if (mode != "error") return;
    const hone_status status = multiply(kSize, 0, 1);
    std::printf("%d %s\n", status, hone_last_error());
  }
} last;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

}  // namespace

int main(int argc, char** argv) try {
  const auto& session = *new hone::Session(hone::find_device(""));
  last.queue = session.queue();
  last.a = clCreateBuffer(session.context(), 0, 4 * kSize * kSize * sizeof(float), nullptr, nullptr);
  last.c = clCreateBuffer(session.context(), 0, kSize * kSize * sizeof(float), nullptr, nullptr);
  last.mode = argc > 1 ? argv[1] : "";
  if (last.multiply(kSize) != HONE_SUCCESS || last.multiply(kSize, 0, 2) == HONE_SUCCESS) return 1;
  if (last.mode != "thread") return 0;
  // The driver need not survive compiling while the process exits, so every kernel has run by then.
  static std::atomic<size_t> calls;
  std::thread([] {
    for (;; ++calls)
      static_cast<void>(last.multiply(kSize - calls % 8, calls / 8 % kSize, kSize + calls / 512 % kSize));
  }).detach();
  while (calls < 1100) std::this_thread::yield();
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
