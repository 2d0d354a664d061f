// A user's program, for tests of what libhone does across processes.
//   hone-test-client THREADS CALLS M N K [f64]
// It passes CLIENT_DATABASE and CLIENT_CACHE to the calls that set those folders.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <hone/hone.hpp>
#include <latch>
#include <thread>

#include "runtime/opencl/devices.hpp"

namespace {

using namespace hone;

template <typename Real>
bool multiplies_ones(const Session& session, std::latch& start, size_t calls, size_t m, size_t n, size_t k) {
  const cl::CommandQueue queue(session.context, session.device);
  std::vector<Real> values(std::max({m * k, k * n, m * n}), 1);
  const size_t bytes = values.size() * sizeof(Real);
  const cl::Buffer ones(session.context, CL_MEM_COPY_HOST_PTR, bytes, values.data());
  const cl::Buffer c = allocate(session.context, bytes);
  start.arrive_and_wait();
  for (size_t call = 0; call < calls; ++call) {
    const Status status = gemm<Real>(Layout::column_major, Transpose::no, Transpose::no, m, n, k, 1, {ones(), m},
                                     {ones(), k}, 0, {c(), m}, queue());
    if (!status.ok()) {
      std::fprintf(stderr, "status %d: %s\n", status.code, status.message());
      return false;
    }
  }
  values.resize(m * n);
  queue.enqueueReadBuffer(c, CL_TRUE, 0, m * n * sizeof(Real), values.data());
  return values == std::vector<Real>(m * n, static_cast<Real>(k));
}

}  // namespace

int main(int argc, char** argv) try {
  const auto number = [&](int i) { return static_cast<size_t>(parse_integer(i < argc ? argv[i] : "").value()); };
  const Session session(find_device(""));
  if (const char* folder = std::getenv("CLIENT_DATABASE")) hone_set_database(folder);
  if (const char* folder = std::getenv("CLIENT_CACHE")) hone_set_cache(folder);
  std::latch start(static_cast<ptrdiff_t>(number(1)));
  std::atomic<bool> right = true;
  std::vector<std::jthread> threads;
  for (size_t i = 0; i < number(1); ++i) {
    threads.emplace_back([&] {
      if (!(argc > 6 ? multiplies_ones<double> : multiplies_ones<float>)(session, start, number(2), number(3),
                                                                         number(4), number(5)))
        right = false;
    });
  }
  threads.clear();
  if (right && hone_set_cache("late") != HONE_INVALID_ARGUMENT) return 3;
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
