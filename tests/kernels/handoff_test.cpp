// Kernels whose work-groups pass results to each other. PoCL runs groups on threads, which hand over as NVIDIA's do.
#include "kernels/catalogue.hpp"
#include "kernels/steps/steps.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {

TEST_CASE("the last group of a split tile adds up its slices, call after call") {
  Device device = made_up_gpu();
  device.features.emplace(kernels::kHandoff);
  KernelBench bench;
  for (const char* text : {"tiled DEPTH=8 FILL=2 GROUP_M=8 GROUP_N=4 ITEM_M=4 ITEM_N=4 LANES_M=8 STAGES=1 VECTOR=4",
                           "thin COLUMNS=4 FILL=4 GROUP_SIZE=32 LANES=8 LINES=2"}) {
    const Problem problem = gemm_problem("m=37 n=5 k=2100 batch=2 ldc=39");
    const Schedule schedule = gemm_family().schedule(device, problem, Config::parse(text)).value();
    REQUIRE(schedule.launches.size() == 1);
    CHECK_MENTIONS(schedule.launches.front().detail, "slices");
    CHECK(bench.is_right(device, problem, Config::parse(text)));
  }
}

TEST_CASE("the last group of a long cache joins its slices") {
  Device device = made_up_gpu();
  device.features.emplace(kernels::kHandoff);
  const Family& family = kernels::catalogue().named("attention");
  const Problem problem = family.routine->parse(
      Precision::f16, Settings::parse("head_size=16 queries=3 keys=1100 heads=4 kv_heads=2 causal=yes"));
  const Config config = Config::parse("tiled FILL=2 ITEM_KEYS=2 ITEM_ROWS=2 LANES=4 TEAMS=2");
  const Schedule schedule = family.schedule(device, problem, config).value();
  REQUIRE(schedule.launches.size() == 1);
  CHECK_MENTIONS(schedule.launches.front().detail, "slices");
  CHECK(KernelBench(family).is_right(device, problem, config));
}

TEST_CASE("a triangular system is solved in one launch for a vector, and a block at a time for several") {
  const Family& family = kernels::steps::substitute({}, {}).family;
  KernelBench bench(family);
  for (const Problem& problem : family.routine->ragged({Precision::c32}))
    CHECK(bench.is_right(made_up_nvidia_gpu(), problem, {std::string(family.name), {}}));
}

}  // namespace hone::test
