// A program to record with HONE_LOG and tune for: the products in one training step of a narrow model.
#include <CL/opencl.hpp>
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <hone/hone.hpp>
#include <vector>

namespace {

using hone::Transpose;

struct Product {
  Transpose transa, transb;
  size_t m, n, k, batch;
};

constexpr std::array<Product, 3> kStep = {{
    {Transpose::yes, Transpose::no, 1024, 16, 512, 1},  // a projection of a few tokens
    {Transpose::yes, Transpose::no, 12, 12, 40, 4000},  // attention within small windows
    {Transpose::yes, Transpose::no, 64, 48, 20000, 1},  // a gradient summed over many samples
}};
constexpr size_t kElements = size_t{5} << 20U;
constexpr size_t kSteps = 200;

// The first GPU, else the first device, as hone chooses.
cl::Device best_device() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl_device_type type : std::array<cl_device_type, 2>{CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL}) {
    for (const cl::Platform& platform : platforms) {
      std::vector<cl::Device> devices;
      platform.getDevices(type, &devices);
      if (!devices.empty()) return devices.front();
    }
  }
  return {};
}

hone::Status multiply(const Product& p, const std::array<cl::Buffer, 3>& buffers, const cl::CommandQueue& queue) {
  const hone::MatrixView a(buffers[0](), p.transa == Transpose::no ? p.m : p.k, 0, p.m * p.k);
  const hone::MatrixView b(buffers[1](), p.transb == Transpose::no ? p.k : p.n, 0, p.n * p.k);
  const hone::MatrixView c(buffers[2](), p.m, 0, p.m * p.n);
  return hone::gemm_strided_batched<float>(hone::Layout::column_major, p.transa, p.transb, p.m, p.n, p.k, 1, a, b, 0, c,
                                           p.batch, queue());
}

}  // namespace

int main() {
  const cl::Device device = best_device();
  if (device() == nullptr) {
    std::fputs("no OpenCL device\n", stderr);
    return 1;
  }
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  std::vector<float> values(kElements, 0.5F);
  std::array<cl::Buffer, 3> buffers;
  for (cl::Buffer& buffer : buffers)
    buffer = cl::Buffer(context, CL_MEM_COPY_HOST_PTR, kElements * sizeof(float), values.data());

  std::vector<double> milliseconds;
  for (size_t step = 0; step < kSteps; ++step) {
    const auto start = std::chrono::steady_clock::now();
    for (const Product& product : kStep) {
      if (const hone::Status status = multiply(product, buffers, queue); !status.ok()) {
        std::fprintf(stderr, "%s\n", status.message());
        return 1;
      }
    }
    queue.finish();
    milliseconds.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(milliseconds);
  std::printf("%.3f ms a step, as the median of %zu\n", milliseconds[kSteps / 2], kSteps);
}
