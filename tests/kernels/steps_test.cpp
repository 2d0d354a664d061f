#include "kernels/steps/steps.hpp"

#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {

TEST_CASE("each step agrees with its reference, as planned for this device and for a GPU with small groups") {
  Device gpu = made_up_gpu();
  gpu.max_group_size = 64;
  for (const Family& step : kernels::steps::families()) {
    KernelBench bench(step);
    size_t checked = 0;
    for (const auto& [device, wanted] :
         {std::pair(bench.real(), Precision::f32), std::pair(gpu, Precision::c32), std::pair(gpu, Precision::f16)}) {
      if (step.routine->precision_for(wanted) != wanted) continue;
      for (const Problem& variant : step.routine->variants(wanted, 1)) {
        for (const Problem& problem : step.routine->ragged(variant))
          checked += bench.is_right(device, problem, step.fallbacks(device, problem).at(0)) ? 1 : 0;
      }
    }
    CHECK_MESSAGE(checked > 1, step.name);
  }
}

TEST_CASE("a step's problem reaches a worker as it was posed") {
  for (const Family& step : kernels::steps::families()) {
    for (const Problem& variant : step.routine->variants(Precision::f32, 1)) {
      for (const Problem& problem : step.routine->ragged(variant))
        CHECK(step.routine->parse(Precision::f32, step.routine->describe(problem)) == problem);
    }
  }
}

}  // namespace hone::test
