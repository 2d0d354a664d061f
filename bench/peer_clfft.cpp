#include <clFFT.h>

#include "bench/peer_transform.hpp"

namespace hone::bench {

Peer clfft_peer(const Stage& stage) {
  clfftSetupData setup;
  if (clfftInitSetupData(&setup) != CLFFT_SUCCESS || clfftSetup(&setup) != CLFFT_SUCCESS) return {};
  return [stage, library = std::shared_ptr<void>(nullptr, [](void*) { clfftTeardown(); })](
             const workload::Item& item) -> tuner::Timed {
    namespace fft = kernels::fft;
    const Transform t(item);
    const auto rank = static_cast<clfftDim>(t.rank);
    auto lengths = t.from<size_t>(fft::kNx);
    auto in = t.from<size_t>(fft::kInStrides);
    auto out = t.from<size_t>(fft::kOutStrides);
    clfftPlanHandle plan = 0;
    if (!t.is_packed || clfftCreateDefaultPlan(&plan, stage.session.context(), rank, lengths.data()) != CLFFT_SUCCESS)
      return {};
    const std::shared_ptr<void> owner(nullptr, [plan](void*) mutable { clfftDestroyPlan(&plan); });
    const auto layout = [&](bool real_side) {
      return !t.is_real ? CLFFT_COMPLEX_INTERLEAVED : real_side ? CLFFT_REAL : CLFFT_HERMITIAN_INTERLEAVED;
    };
    clfftSetPlanPrecision(plan, t.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE);
    clfftSetLayout(plan, layout(t.is_forward), layout(!t.is_forward));
    clfftSetResultLocation(plan, t.in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE);
    clfftSetPlanInStride(plan, rank, in.data());
    clfftSetPlanOutStride(plan, rank, out.data());
    clfftSetPlanDistance(plan, in.back(), out.back());
    clfftSetPlanBatchSize(plan, lengths.back());
    clfftSetPlanScale(plan, CLFFT_BACKWARD, 1);
    cl_command_queue queue = stage.session.queue();
    if (clfftBakePlan(plan, 1, &queue, nullptr, nullptr) != CLFFT_SUCCESS) return {};
    return checked_on_own_data(stage, item, "clFFT", [t, plan, owner, queue](Bindings bindings) mutable {
      check(clfftEnqueueTransform(plan, t.is_forward ? CLFFT_FORWARD : CLFFT_BACKWARD, 1, &queue, 0, nullptr, nullptr,
                                  &bindings.operands[0].buffer, t.in_place ? nullptr : &bindings.operands[1].buffer,
                                  nullptr),
            "call clFFT");
    });
  };
}

}  // namespace hone::bench
