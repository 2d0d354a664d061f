// A CLBlast user's program, which knows nothing of Hone. It prints what it sees.
#include <clblast.h>
#include <clblast_c.h>

#include <cstdio>
#include <thread>

#include "runtime/opencl/devices.hpp"

int main() try {
  using namespace clblast;
  const hone::Session session(hone::find_device(""));
  cl_command_queue queue = session.queue();
  std::unordered_map<std::string, size_t> parameters;
  RetrieveParameters(session.device(), "Xaxpy", Precision::kSingle, parameters);
  std::printf("WGS=%zu\n", parameters["WGS"]);

  std::array<float, 4> values = {1, 2, 3, 4};
  const cl::Buffer x(session.context, CL_MEM_COPY_HOST_PTR, sizeof values, values.data());
  const cl::Buffer y(session.context, CL_MEM_COPY_HOST_PTR, sizeof values, values.data());
  cl::Event done;
  std::printf("statuses %d", CLBlastSaxpy(4, 2, x(), 0, 1, y(), 0, 1, &queue, &done()));
  std::printf(" %d", done.wait());
  const auto report = [](StatusCode status) { std::printf(" %d", static_cast<int>(status)); };
  report(Dot<float>(2, y(), 3, x(), 0, 1, x(), 2, 1, &queue));
  report(Axpy<float>(0, 2, x(), 0, 1, y(), 0, 1, &queue));
  report(Axpy<float>(4, 2, x(), 0, 0, y(), 0, 1, &queue));
  report(Axpy<float>(4, 2, x(), 0, 1, y(), 1, 1, &queue));
  report(Dot<float>(2, y(), 4, x(), 0, 1, x(), 2, 1, &queue));
  report(Gemv<float>(Layout::kRowMajor, Transpose::kNo, 1, 2, 1, x(), 0, 1, x(), 0, 1, 0, y(), 0, 1, &queue));
  report(Gemv<float>(Layout::kColMajor, Transpose::kYes, 1, 2, 1, x(), 0, 1, x(), 0, 1, 0, y(), 3, 1, &queue));
  report(Sum<float>(4, y(), 0, x(), 0, 1, &queue));
  session.queue.enqueueReadBuffer(y, CL_TRUE, 0, sizeof values, values.data());
  std::printf("\nvalues %g %g %g %g\n", values[0], values[1], values[2], values[3]);

  std::printf("reversed %d", CLBlastScopy(4, x(), 3, static_cast<size_t>(-1), y(), 0, 1, &queue, nullptr));
  session.queue.enqueueReadBuffer(y, CL_TRUE, 0, sizeof values, values.data());
  std::printf(" %g %g %g %g\n", values[0], values[1], values[2], values[3]);

  std::array<float, 8> pairs = {1, 10, 2, 20, 3, 30, 4, 40};
  const cl::Buffer numbers(session.context, CL_MEM_COPY_HOST_PTR, sizeof pairs, pairs.data());
  std::printf("unusual %d", CLBlastScsum(3, y(), 0, numbers(), 0, 1, &queue, nullptr));
  // The columns of A overlap, like a window that slides.
  const size_t start = 0, third = 2;
  const float one = 1, zero = 0;
  report(GemmBatched<float>(Layout::kColMajor, Transpose::kNo, Transpose::kNo, 2, 1, 3, &one, numbers(), &start, 1, x(),
                            &start, 3, &zero, y(), &third, 2, 1, &queue));
  report(Convgemm<float>(KernelMode::kCrossCorrelation, 1, 2, 4, 1, 1, 0, 0, 1, 1, 1, 1, 1, 1, numbers(), 0, x(), 0,
                         y(), 0, &queue));
  session.queue.enqueueReadBuffer(y, CL_TRUE, 0, sizeof values, values.data());
  std::printf(" %g %g %g %g\n", values[0], values[1], values[2], values[3]);

  const cl::Context other(session.device);
  {
    const cl::CommandQueue other_queue(other, session.device);
    const cl::Buffer z(other, CL_MEM_COPY_HOST_PTR, sizeof values, values.data());
    queue = other_queue();
    Scal<float>(4, 2, z(), 0, 1, &queue);
    other_queue.finish();
  }
  ClearCache();
  // The driver drops its own references a moment after a command ends.
  const auto references = [&] { return other.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
  for (int attempt = 0; attempt < 3000 && references() > 1; ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  std::printf("references %u\n", references());
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
