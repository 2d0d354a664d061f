#include <cublas_v2.h>

#include "bench/cuda_data.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::bench {

Peer cublas_peer(const Stage& stage) {
  using namespace kernels::gemm;
  cublasHandle_t raw = nullptr;
  if (!contains(stage.device.platform, "NVIDIA") || cublasCreate(&raw) != CUBLAS_STATUS_SUCCESS) return {};
  return [&device = stage.device, turn = std::make_shared<size_t>(),
          handle = std::shared_ptr<cublasContext>(raw, cublasDestroy)](const workload::Item& item) -> tuner::Timed {
    const Problem& p = item.problem;
    const tuner::Rotation rotation = tuner::rotation_of(device, item.routine(), p);
    std::vector<std::shared_ptr<std::byte>> data;
    for (const Operand& operand : item.routine().operands(p))
      data.push_back(device_data(p.precision, data.size(), rotation.extent_of(data.size(), operand)));
    constexpr std::array types = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
    const cudaDataType type = types.at(static_cast<size_t>(p.precision));
    // These never lower the precision to use matrix instructions.
    const cublasComputeType_t sums = needs_fp64(p.precision) ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
    // cuBLAS may read a scalar with an aligned load.
    struct alignas(16) Scalar {
      std::array<std::byte, sizeof(Number)> bytes{};
    } one;
    encode(sum_precision(p.precision), 1, one.bytes.data());
    return tuner::timed(
        [=] {
          const auto at = [&](size_t field) { return static_cast<int>(p[field]); };
          const auto transa = static_cast<cublasOperation_t>(p[kTransA]);
          const auto transb = static_cast<cublasOperation_t>(p[kTransB]);
          const Scalar zero;
          std::array factors = {data[0].get(), data[1].get()};
          factors.at(rotation.operand) += rotation.offset(++*turn) * element_bytes(p.precision);
          expect_success(p[kBatch] == 1
                             ? cublasGemmEx(handle.get(), transa, transb, at(kM), at(kN), at(kK), &one, factors[0],
                                            type, at(kLda), factors[1], type, at(kLdb), &zero, data[2].get(), type,
                                            at(kLdc), sums, CUBLAS_GEMM_DEFAULT)
                             : cublasGemmStridedBatchedEx(handle.get(), transa, transb, at(kM), at(kN), at(kK), &one,
                                                          factors[0], type, at(kLda), p[kStrideA], factors[1], type,
                                                          at(kLdb), p[kStrideB], &zero, data[2].get(), type, at(kLdc),
                                                          p[kStrideC], at(kBatch), sums, CUBLAS_GEMM_DEFAULT),
                         "multiply");
        },
        [] { expect_success(cudaDeviceSynchronize(), "finish"); });
  };
}

}  // namespace hone::bench
