#include "kernels/instructions/instructions.hpp"

#include "runtime/opencl/probing.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {
namespace {

Device owner_of(const kernels::Instruction& instruction) {
  Device device = made_up_gpu();
  device.identity.vendor = instruction.vendor;
  device.features = {instruction.feature()};
  return device;
}

TEST_CASE("each matrix instruction's layout multiplies rightly, as its vendor describes it") {
  KernelBench bench;
  for (size_t turn = 0; const kernels::Instruction& instruction : kernels::instructions()) {
    // It has the layout of f16.
    if (instruction.precision == Precision::bf16 && test_rounds() == 1) continue;
    const Config config{std::string(instruction.name),
                        {{"WAVES_M", 2},
                         {"WAVES_N", 1},
                         {"WAVE_M", 16},
                         {"WAVE_N", 32},
                         {"DEPTH", 32},
                         {"STAGES", 1 + turn % 2},
                         {"FILL", 2}}};
    const std::string transposes = formatted(" transa={} transb={}", "NT"[turn % 2], "NT"[turn / 2 % 2]);
    ++turn;
    for (const char* shape :
         {"m=72 n=40 k=88", "m=37 n=21 k=35 batch=2 lda=41 ldb=39 ldc=38 offset_a=1", "m=8 n=8 k=1040"})
      CHECK(bench.is_right(owner_of(instruction), gemm_problem(shape + transposes, instruction.precision), config));
  }
}

TEST_CASE("an instruction's probe passes with its own layout, and not with another's") {
  const Session session(find_device(""));
  Programs programs(session.context, session.device, DiskCache::for_user());
  const auto passes_as = [&](std::string_view instruction) {
    Probe probe = std::ranges::find(kernels::instructions(), "wmma_rdna4", &kernels::Instruction::name)->probe();
    probe.program = emulated(probe.program, instruction);
    return passes(programs, probe);
  };
  CHECK(passes_as("wmma_rdna4"));
  CHECK_FALSE(passes_as("wmma_rdna3"));
}

TEST_CASE("the tuner is offered a matrix instruction, and an untuned device never gets one") {
  for (const kernels::Instruction& instruction : kernels::instructions()) {
    const Problem problem = gemm_problem("m=2048 n=2048 k=2048", instruction.precision);
    CHECK_FALSE(instruction.probe().serves_library({instruction.precision}));
    CHECK(std::ranges::count(gemm_family().suggestions(owner_of(instruction), problem), instruction.name,
                             &Config::kernel) > 0);
    CHECK(std::ranges::count(gemm_family().fallbacks(owner_of(instruction), problem), instruction.name,
                             &Config::kernel) == 0);
  }
}

}  // namespace
}  // namespace hone::test
