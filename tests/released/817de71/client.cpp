// A C++11 program written against this release. It prints the same with every later one.
#include <hone/hone.hpp>

#include <cstdio>

namespace {

using namespace hone;

// Calls every routine with empty sizes, which shows that it compiles and links, and counts the successes.
template <typename T>
int call_all(cl_mem m, cl_command_queue q) {
  const Layout l = Layout::column_major;
  const Transpose n = Transpose::no;
  const Triangle u = Triangle::upper;
  const Diagonal d = Diagonal::non_unit;
  const Side s = Side::left;
  const MatrixView a(m, 1, 0, 0);
  const VectorView x(m, 0, 1);
  const MatrixList list = {m, 1, nullptr};
  const Scalar<T> one = 1;
  const Real<T> real = 1;
  const Status statuses[] = {axpy<T>(0, one, x, m, q),
                             scal<T>(0, one, x, q, nullptr),
                             copy<T>(0, x, x, q),
                             swap<T>(0, x, x, q),
                             gemv<T>(l, n, 0, 0, one, a, x, one, x, q),
                             ger<T>(l, 0, 0, one, x, x, a, q),
                             gerc<T>(l, 0, 0, one, x, x, a, q),
                             trsv<T>(l, u, n, d, 0, a, x, q),
                             omatcopy<T>(l, n, 0, 0, one, a, a, q),
                             gemm<T>(l, n, n, 0, 0, 0, one, {m, 1}, {m, 1, 0}, one, a, q),
                             gemm_strided_batched<T>(l, n, n, 0, 0, 0, one, a, a, one, a, 0, q),
                             gemm_batched<T>(l, n, n, 0, 0, 0, &one, list, list, &one, list, 0, q),
                             symm<T>(l, s, u, 0, 0, one, a, a, one, a, q),
                             hemm<T>(l, s, u, 0, 0, one, a, a, one, a, q),
                             syrk<T>(l, u, n, 0, 0, one, a, one, a, q),
                             herk<T>(l, u, n, 0, 0, real, a, real, a, q),
                             syr2k<T>(l, u, n, 0, 0, one, a, a, one, a, q),
                             her2k<T>(l, u, n, 0, 0, one, a, a, real, a, q),
                             trmm<T>(l, s, u, n, d, 0, 0, one, a, a, q),
                             trsm<T>(l, s, u, n, d, 0, 0, one, a, a, q)};
  // A reduction writes its result even for an empty vector, so these have no queue and are refused.
  const Status refusals[] = {dot<T>(0, x, x, m, nullptr), dotc<T>(0, x, x, ResultView(m, 1), nullptr),
                             nrm2<T>(0, x, m, nullptr), asum<T>(0, x, m, nullptr), iamax<T>(0, x, {m, 0}, nullptr)};
  int count = 0;
  for (const Status& status : statuses) count += status.ok() ? 1 : 0;
  for (const Status& status : refusals) count += status.code == HONE_INVALID_ARGUMENT ? 1 : 0;
  return count;
}

}  // namespace

int main() {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, nullptr);
  cl_mem c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, nullptr);
  const auto show = [&](const Status& status) {
    clEnqueueReadBuffer(queue, c, CL_TRUE, 0, sizeof values, values, 0, nullptr, nullptr);
    std::printf("%s:", status.message());
    for (const float value : values) std::printf(" %g", value + 0.0);
    std::printf("\n");
  };

  std::printf("routines %d %d %d %d %d %d\n", call_all<Half>(a, queue), call_all<BFloat16>(a, queue),
              call_all<float>(a, queue), call_all<double>(a, queue), call_all<std::complex<float>>(a, queue),
              call_all<std::complex<double>>(a, queue));
  show(gemm<std::complex<float>>(Layout::column_major, Transpose::conjugate, Transpose::no, 2, 2, 2, {0, 1}, {a, 2},
                                 {a, 2}, 0, {c, 2}, queue));
  FftPlan plan;
  plan.create(fft_description<float>(FftDirection::backward, {2, 2}), queue);
  show(plan.execute(a, FftView(c, 0), queue));
  std::printf("sizes %zu %zu %zu\n", sizeof(Half), sizeof(BFloat16), sizeof(hone_fft_description));
}
