#define VKFFT_BACKEND 3  // OpenCL
#include <vkFFT.h>

#include "bench/peer_transform.hpp"

namespace hone::bench {
namespace {

// VkFFT keeps pointers to its handles and sizes.
struct VulkanFft {
  VulkanFft(const Stage& stage, const Transform& t) : device(stage.session.device()), context(stage.session.context()) {
    namespace fft = kernels::fft;
    // It works in its main buffer, which for a backward real transform is the input, and may use another for one end.
    const bool works_in_input = t.is_real && !t.is_forward;
    const auto main = t.from<uint64_t>(works_in_input ? fft::kInStrides : fft::kOutStrides);
    const auto other = t.from<uint64_t>(works_in_input ? fft::kOutStrides : fft::kInStrides);
    const auto lengths = t.from<uint64_t>(fft::kNx);
    bytes = main.back() * lengths.back() * (t.is_double ? 16 : 8);
    VkFFTConfiguration setup{};
    setup.device = &device;
    setup.context = &context;
    setup.FFTdim = t.rank;
    setup.numberBatches = lengths.back();
    setup.doublePrecision = t.is_double ? 1 : 0;
    setup.performR2C = t.is_real ? 1 : 0;
    setup.bufferSize = &bytes;
    setup.isInputFormatted = t.in_place ? 0 : 1;
    setup.inverseReturnToInputBuffer = works_in_input && !t.in_place ? 1 : 0;
    setup.makeForwardPlanOnly = t.is_forward ? 1 : 0;
    setup.makeInversePlanOnly = t.is_forward ? 0 : 1;
    for (size_t axis = 0; axis < fft::kAxes; ++axis) {
      setup.size[axis] = lengths.at(axis);
      setup.bufferStride[axis] = main.at(axis + 1);
      setup.inputBufferStride[axis] = other.at(axis + 1);
    }
    main_operand = works_in_input || t.in_place ? 0 : 1;
    ready = initializeVkFFT(&application, setup) == VKFFT_SUCCESS;
  }
  VulkanFft(const VulkanFft&) = delete;
  ~VulkanFft() {
    if (ready) deleteVkFFT(&application);
  }

  cl_device_id device;
  cl_context context;
  uint64_t bytes = 0;
  size_t main_operand = 0;
  VkFFTApplication application{};
  Bindings bindings;
  bool ready = false;
};

}  // namespace

Peer vkfft_peer(const Stage& stage) {
  return [stage](const workload::Item& item) -> tuner::Timed {
    const Transform t(item);
    const auto plan = t.is_packed ? std::make_shared<VulkanFft>(stage, t) : nullptr;
    if (!plan || !plan->ready) return {};
    return checked_on_own_data(stage, item, "VkFFT",
                               [t, plan, queue = stage.session.queue()](const Bindings& bindings) mutable {
                                 plan->bindings = bindings;
                                 VkFFTLaunchParams launch{};
                                 launch.commandQueue = &queue;
                                 launch.buffer = &plan->bindings.operands.at(plan->main_operand).buffer;
                                 if (!t.in_place)
                                   launch.inputBuffer = &plan->bindings.operands.at(1 - plan->main_operand).buffer;
                                 if (VkFFTAppend(&plan->application, t.is_forward ? -1 : 1, &launch) != VKFFT_SUCCESS)
                                   throw Error("VkFFT failed");
                               });
  };
}

}  // namespace hone::bench
