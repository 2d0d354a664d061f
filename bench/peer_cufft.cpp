#include <cufftXt.h>

#include "bench/cuda_data.hpp"
#include "bench/peer_transform.hpp"

namespace hone::bench {

Peer cufft_peer(const Stage& stage) {
  if (stage.device.identity.vendor != "NVIDIA") return {};
  return [](const workload::Item& item) -> tuner::Timed {
    const Transform t(item);
    cufftHandle plan = 0;
    if (!t.is_packed || cufftCreate(&plan) != CUFFT_SUCCESS) return {};
    const std::shared_ptr<void> owner(nullptr, [plan](void*) { cufftDestroy(plan); });
    const cudaDataType complex = t.is_double ? CUDA_C_64F : CUDA_C_32F;
    const cudaDataType plain = !t.is_real ? complex : t.is_double ? CUDA_R_64F : CUDA_R_32F;
    auto lengths = t.row_major<long long>(kernels::fft::kNx);
    size_t work_bytes = 0;
    if (cufftXtMakePlanMany(plan, static_cast<int>(t.rank), lengths.data(), nullptr, 1, 0,
                            t.is_forward ? plain : complex, nullptr, 1, 0, t.is_forward ? complex : plain,
                            t.problem[kernels::fft::kBatch], &work_bytes, complex) != CUFFT_SUCCESS)
      return {};
    std::vector<std::shared_ptr<std::byte>> data;
    for (const Operand& operand : item.routine().operands(t.problem))
      data.push_back(device_data(t.problem.precision, data.size(), operand.extent));
    return tuner::timed(
        [t, plan, owner, data] {
          expect_success(
              cufftXtExec(plan, data.front().get(), data.back().get(), t.is_forward ? CUFFT_FORWARD : CUFFT_INVERSE),
              "transform");
        },
        [] { expect_success(cudaDeviceSynchronize(), "finish"); });
  };
}

}  // namespace hone::bench
