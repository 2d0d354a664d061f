#pragma once

#include <cuda_runtime_api.h>

#include "bench/peer.hpp"

namespace hone::bench {

inline void expect_success(int status, std::string_view action) {
  if (status != 0) throw Error("CUDA failed to {}: status {}", action, status);
}

/// The test data that the OpenCL libraries get, in CUDA's memory.
inline std::shared_ptr<std::byte> device_data(Precision precision, size_t operand, int64_t elements) {
  const size_t size = static_cast<size_t>(elements) * element_bytes(precision);
  void* address = nullptr;
  expect_success(cudaMalloc(&address, size), "allocate memory");
  std::shared_ptr<std::byte> memory(static_cast<std::byte*>(address), cudaFree);
  const std::vector<std::byte> period = test_data(precision, operand, std::min(elements, tuner::kTestDataPeriod));
  expect_success(cudaMemcpy(address, period.data(), period.size(), cudaMemcpyHostToDevice), "copy");
  for (size_t filled = period.size(); filled < size; filled *= 2) {
    expect_success(
        cudaMemcpy(memory.get() + filled, address, std::min(filled, size - filled), cudaMemcpyDeviceToDevice), "copy");
  }
  return memory;
}

}  // namespace hone::bench
