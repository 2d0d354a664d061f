// What one device's results do for another.
#include "core/traits.hpp"

#include "database/selector.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"
#include "library/built_in.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

Selector selector_with(const Device& measured, const std::map<std::string, Times>& problems, int64_t max_kernels = 0) {
  Results results = gemm_results(measured.identity, problems);
  results.capabilities = Capabilities::of(measured);
  for (auto& problem : results.problems) problem.second.run.max_kernels = max_kernels;
  Database database;
  database.add(std::move(results));
  Selector selector;
  selector.lay_over(kernels::catalogue(), database, "db");
  return selector;
}

TEST_CASE("a winner goes only to devices with the traits of the one that measured it") {
  const auto serves = [](const Device& measured, Device other, const std::string& config) {
    other.identity.name = "Another";
    const Selector selector = selector_with(measured, {{"m=512 n=512 k=512", {{config, 10}}}});
    return selector.choose(gemm_family(), other, gemm_problem("m=512 n=512 k=512")).config.text() == config;
  };
  CHECK(serves(made_up_gpu(), made_up_gpu(), tiled_config(8)));
  CHECK_FALSE(serves(made_up_nvidia_gpu(), made_up_gpu(), tiled_config(8)));
  CHECK_FALSE(serves(made_up_gpu(), made_up_intel_gpu(), tiled_config(8)));
  CHECK_FALSE(serves(made_up_gpu(), made_up_phone_gpu(), tiled_config(8)));

  const std::string blocked = "blocked BLOCK_M=64 BLOCK_N=32 COLUMNS=4 DEPTH=32 FILL=0 VECTORS=4 WIDTH=16";
  Device wide = made_up_cpu();
  wide.vector_bytes = 64;
  Device narrow = wide;
  narrow.vector_bytes = 32;
  CHECK(serves(wide, wide, blocked));
  CHECK_FALSE(serves(wide, narrow, blocked));
}

TEST_CASE("the shipped winners reach no other vendor's GPU, and a phone's GEMM needs no local memory") {
  const Selector selector(built_in_tables());
  for (const Precision precision : kPrecisions) {
    const Problem problem = gemm_problem("m=2048 n=2048 k=2048", precision);
    for (const Device& device : {made_up_gpu(), made_up_intel_gpu(), made_up_phone_gpu()})
      CHECK(selector.choose(gemm_family(), device, problem).size_match == SizeMatch::fallback);
  }
  CHECK(selector.choose(gemm_family(), made_up_phone_gpu(), gemm_problem("m=2048 n=2048 k=2048")).config.kernel ==
        "direct");
}

TEST_CASE("the winner on one small problem does not take over the large ones") {
  const std::string tiny_tile =
      "tiled DEPTH=16 FILL=0 GROUP_M=8 GROUP_N=8 ITEM_M=1 ITEM_N=1 LANES_M=8 STAGES=1 VECTOR=1";
  const Selector selector = selector_with(made_up_gpu(), {{"m=64 n=64 k=64", {{tiny_tile, 10}}}});
  for (const char* shape : {"m=300 n=300 k=300", "m=4096 n=4096 k=4096"})
    CHECK(selector.choose(gemm_family(), made_up_gpu(), gemm_problem(shape)).config.text() != tiny_tile);
}

TEST_CASE("a kernel joins the set for a gain beyond noise, unless the set is capped") {
  const auto kernels_used = [](double gain, int64_t cap) {
    std::map<std::string, Times> problems;
    for (int i = 0; i < 30; ++i)
      problems[formatted("m={} n=64 k=64", 64 + i)] = {{tiled_config(8), 10},
                                                       {tiled_config(16), i < 10 ? 10 / gain : 10 * gain}};
    const Selector selector = selector_with(made_up_gpu(), problems, cap);
    std::set<std::string> used;
    for (const auto& problem : problems)
      used.insert(selector.choose(gemm_family(), made_up_gpu(), gemm_problem(problem.first)).config.text());
    return used.size();
  };
  CHECK(kernels_used(1.03, 0) == 1);
  CHECK(kernels_used(1.5, 0) == 2);
  CHECK(kernels_used(1.5, 1) == 1);
}

}  // namespace
}  // namespace hone::test
