#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include "bench/library.hpp"

namespace hone::bench {

Library cublas_library(std::span<const float> data) {
  static constexpr float kOne = 1, kHalf = 0.5, kMinusOne = -1, kZero = 0;
  constexpr auto kN = CUBLAS_OP_N;
  constexpr auto kT = CUBLAS_OP_T;
  constexpr auto kLower = CUBLAS_FILL_MODE_LOWER;
  constexpr auto kLeft = CUBLAS_SIDE_LEFT;
  constexpr auto kUnit = CUBLAS_DIAG_UNIT;
  // Results stay on the device, as those of the OpenCL libraries do, and that mode is a handle's own.
  cublasHandle_t h = nullptr;
  cublasHandle_t reducing = nullptr;
  void* memory = nullptr;
  if (cublasCreate(&h) != 0 || cublasCreate(&reducing) != 0 || cudaMalloc(&memory, 3 * data.size_bytes()) != 0)
    return {};
  const std::shared_ptr<void> owner(memory,
                                    [=](void* all) { cublasDestroy(h), cublasDestroy(reducing), cudaFree(all); });
  cublasSetPointerMode(reducing, CUBLAS_POINTER_MODE_DEVICE);
  auto* a = static_cast<float*>(memory);
  float* b = a + data.size();
  float* c = b + data.size();
  for (float* operand : {a, b, c}) cudaMemcpy(operand, data.data(), data.size_bytes(), cudaMemcpyHostToDevice);

  const auto sized = [](auto routine) { return [=](size_t n) { return routine(static_cast<int>(n)); }; };
  const auto copy_matrix = [=](cublasOperation_t op) {
    return sized([=](int n) { return cublasSgeam(h, op, kN, n, n, &kOne, a, n, &kZero, c, n, c, n); });
  };
  return {
      "cublas",
      {{"copy", sized([=](int n) { return cublasScopy(h, n, a, 1, c, 1); })},
       {"axpy", sized([=](int n) { return cublasSaxpy(h, n, &kHalf, a, 1, c, 1); })},
       {"scal", sized([=](int n) { return cublasSscal(h, n, &kMinusOne, c, 1); })},
       {"swap", sized([=](int n) { return cublasSswap(h, n, a, 1, b, 1); })},
       {"dot", sized([=](int n) { return cublasSdot(reducing, n, a, 1, b, 1, c); })},
       {"nrm2", sized([=](int n) { return cublasSnrm2(reducing, n, a, 1, c); })},
       {"asum", sized([=](int n) { return cublasSasum(reducing, n, a, 1, c); })},
       {"iamax", sized([=](int n) { return cublasIsamax(reducing, n, a, 1, reinterpret_cast<int*>(c)); })},
       {"gemv N", sized([=](int n) { return cublasSgemv(h, kN, n, n, &kOne, a, n, b, 1, &kZero, c, 1); })},
       {"gemv T", sized([=](int n) { return cublasSgemv(h, kT, n, n, &kOne, a, n, b, 1, &kZero, c, 1); })},
       {"ger", sized([=](int n) { return cublasSger(h, n, n, &kOne, a, 1, b, 1, c, n); })},
       {"omatcopy N", copy_matrix(kN)},
       {"omatcopy T", copy_matrix(kT)},
       {"symv", sized([=](int n) { return cublasSsymv(h, kLower, n, &kOne, a, n, b, 1, &kZero, c, 1); })},
       {"trmv", sized([=](int n) { return cublasStrmv(h, kLower, kN, kUnit, n, a, n, c, 1); })},
       {"syr", sized([=](int n) { return cublasSsyr(h, kLower, n, &kOne, a, 1, c, n); })},
       {"syr2", sized([=](int n) { return cublasSsyr2(h, kLower, n, &kOne, a, 1, b, 1, c, n); })},
       {"trsv", sized([=](int n) { return cublasStrsv(h, kLower, kN, kUnit, n, a, n, c, 1); })},
       {"symm", sized([=](int n) { return cublasSsymm(h, kLeft, kLower, n, n, &kOne, a, n, b, n, &kZero, c, n); })},
       {"syrk", sized([=](int n) { return cublasSsyrk(h, kLower, kN, n, n, &kOne, a, n, &kZero, c, n); })},
       {"syr2k", sized([=](int n) { return cublasSsyr2k(h, kLower, kN, n, n, &kOne, a, n, b, n, &kZero, c, n); })},
       {"trmm", sized([=](int n) { return cublasStrmm(h, kLeft, kLower, kN, kUnit, n, n, &kOne, a, n, b, n, c, n); })},
       {"trsm", sized([=](int n) { return cublasStrsm(h, kLeft, kLower, kN, kUnit, n, n, &kOne, a, n, c, n); })}},
      [owner] {
        if (const int status = cudaDeviceSynchronize()) throw Error("CUDA failed to finish: status {}", status);
      }};
}

}  // namespace hone::bench
