#include "clblast/library.hpp"
#include "library/built_in.hpp"

#include "database/selector.hpp"
#include "database/upkeep.hpp"
#include "kernels/catalogue.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

Selector selector_of(const std::vector<Results>& devices) {
  Database database;
  for (const Results& results : devices) database.add(results);
  Selector selector;
  selector.lay_over(kernels::catalogue(), database, "test");
  return selector;
}

// DEPTH=4 is best where m * n is small, and DEPTH=16 elsewhere.
Results two_regions() {
  std::map<std::string, Times> problems;
  for (int m = 16; m <= 4096; m *= 4) {
    for (int n = 16; n <= 4096; n *= 4) {
      const bool small = m * n <= 65536;
      problems[formatted("m={} n={} k=256", m, n)] = {
          {tiled_config(4), small ? 10 : 20}, {tiled_config(16), 15}, {tiled_config(8), 30}};
    }
  }
  return gemm_results(made_up_gpu().identity, problems);
}

Problem random_problem(Random& random, Precision precision) {
  const auto size = [&] { return 1 + random() % (uint64_t{1} << (random() % 15)); };
  return gemm_problem(formatted("m={} n={} k={} offset_a={} transa={} transb={}", size(), size(), size(), random() % 3,
                                "NT"[random() % 2], "NT"[random() % 2]),
                      precision);
}

}  // namespace

TEST_CASE("lookup narrows from the device to its architecture, vendor, type, and the fallback") {
  const auto tuned = [](const Identity& device, int depth) {
    return gemm_results(device, {{"m=64 n=64 k=64", {{tiled_config(depth), 1}}}});
  };
  const Selector selector =
      selector_of({tuned({"gpu", "AMD", "gfx1030", "One"}, 4), tuned({"gpu", "AMD", "gfx1100", "Two"}, 8),
                   tuned({"gpu", "Intel", "", "zz"}, 32)});
  const auto choose = [&](const Identity& identity, const char* problem = "m=64 n=64 k=64") {
    Device device = made_up_gpu();
    device.identity = identity;
    return selector.choose(gemm_family(), device, gemm_problem(problem));
  };
  const auto outcome = [&](const Identity& identity) {
    return formatted("{} {}", name(choose(identity).device_match), choose(identity).config["DEPTH"]);
  };
  CHECK(outcome({"gpu", "AMD", "gfx1030", "One"}) == "exact 4");
  CHECK(outcome({"gpu", "Intel", "", "zz"}) == "exact 32");
  CHECK(outcome({"gpu", "AMD", "gfx1100", "New"}) == "architecture 8");
  CHECK(outcome({"gpu", "Intel", "", "New"}) == "vendor 32");
  CHECK(choose({"gpu", "ARM", "", "New"}).device_match == DeviceMatch::type);
  CHECK(choose({"accelerator", "ARM", "", "New"}).device_match == DeviceMatch::global);
  CHECK(choose({"gpu", "AMD", "gfx1030", "One"}, "m=64 n=64 k=64 transa=T").size_match == SizeMatch::fallback);
  CHECK(choose({"cpu", "AMD", "", "New"}).config.kernel == "blocked");
}

TEST_CASE("range rules find the boundary between two kernels, and a useless kernel is left out") {
  const Selector selector = selector_of({two_regions()});
  const auto choose = [&](const char* problem) {
    return selector.choose(gemm_family(), made_up_gpu(), gemm_problem(problem));
  };
  CHECK(choose("m=64 n=64 k=256").size_match == SizeMatch::exact);
  CHECK(choose("m=20 n=2000 k=300").config["DEPTH"] == 4);
  CHECK(choose("m=100 n=3000 k=300").config["DEPTH"] == 16);
  CHECK_MENTIONS(choose("m=100 n=3000 k=300").rule, "m*n >");
  const Selector::Match match = selector.matches(gemm_family(), made_up_gpu(), Precision::f32, "NN").at(0);
  CHECK(kernel_set(*match.table, *match.entry).size() == 2);
}

TEST_CASE("the cost model corrects the rules where time follows the waves of work-groups") {
  const Device device = made_up_gpu();
  const std::array<std::string, 2> kernels = {
      tiled_config(8), "tiled DEPTH=8 GROUP_M=16 GROUP_N=16 ITEM_M=8 ITEM_N=8 LANES_M=8 STAGES=1 VECTOR=4"};
  const auto estimate = [&](const Problem& problem, const std::string& config) {
    return gemm_family().schedule(device, problem, Config::parse(config)).value().estimated_cycles;
  };
  // Each estimate is wrong by a factor that the model has to learn, such that the two tie on one problem.
  const auto time = [&](const Problem& problem, const std::string& config) {
    return 100 * estimate(problem, config) / estimate(gemm_problem("m=700 n=700 k=900"), config);
  };
  Random random(7);
  const auto sizes = [&] {
    return formatted("m={} n={} k={}", 200 + random() % 1500, 200 + random() % 1500, 500 + random() % 900);
  };
  std::map<std::string, Times> problems;
  while (problems.size() < 60) {
    const std::string problem = sizes();
    for (const auto& kernel : kernels) problems[problem].emplace_back(kernel, time(gemm_problem(problem), kernel));
  }
  Results results = gemm_results(device.identity, problems);
  for (auto& problem : results.problems) problem.second.run.max_kernels = 2;
  const auto worst_slowdown = [&] {
    const Selector selector = selector_of({results});
    double worst = 1;
    for (int i = 0; i < 300; ++i) {
      const Problem problem = gemm_problem(sizes());
      const double chosen = time(problem, selector.choose(gemm_family(), device, problem).config.text());
      for (const auto& kernel : kernels) worst = std::max(worst, chosen / time(problem, kernel));
    }
    return worst;
  };
  CHECK(worst_slowdown() > 1.1);
  results.capabilities = Capabilities::of(device);
  CHECK(worst_slowdown() < 1.05);
}

TEST_CASE("a stored kernel that is wrong or cannot run is passed over") {
  Results results = two_regions();
  results.problems.begin()->second.add(tiled_config(4), Outcome::failed(kWrongAnswer));
  CHECK(selector_of({results}).choose(gemm_family(), made_up_gpu(), gemm_problem("m=64 n=64 k=256")).config["DEPTH"] ==
        16);
  Device cramped = made_up_gpu();
  cramped.max_group_size = 32;
  CHECK(selector_of({two_regions()}).choose(gemm_family(), cramped, gemm_problem("m=64 n=64 k=256")).size_match ==
        SizeMatch::fallback);
}

TEST_CASE("a vector kernel reads single elements where a size or an offset is not aligned") {
  const Selector selector = selector_of({two_regions()});
  const auto options = [&](const char* problem) {
    return selector.choose(gemm_family(), made_up_gpu(), gemm_problem(problem)).schedule.launches.at(0).program.options;
  };
  CHECK_MENTIONS(options("m=64 n=64 k=256"), "-DA_LOAD=4");
  for (const char* problem : {"m=64 n=64 k=256 offset_a=1", "m=64 n=64 k=256 lda=65", "m=63 n=64 k=256"})
    CHECK_MENTIONS(options(problem), "-DA_LOAD=1");
}

TEST_CASE("a problem with options gets its own results, and without any those of the plain problem") {
  const Selector selector =
      selector_of({gemm_results(made_up_gpu().identity, {{"m=64 n=64 k=64", {{tiled_config(4), 1}}},
                                                         {"m=64 n=64 k=64 bias=row", {{tiled_config(8), 1}}}})});
  const auto outcome = [&](const char* problem) {
    const Choice choice = selector.choose(gemm_family(), made_up_gpu(), gemm_problem(problem));
    return formatted("{} {}", name(choice.size_match), choice.config["DEPTH"]);
  };
  CHECK(outcome("m=64 n=64 k=64") == "exact 4");
  CHECK(outcome("m=64 n=64 k=64 bias=row") == "exact 8");
  CHECK(outcome("m=64 n=64 k=72 bias=row") == "range 8");
  CHECK(outcome("m=64 n=64 k=64 activation=relu") == "exact 4");
}

TEST_CASE("plain results do not hide a kernel that only an option allows") {
  const Device device = made_up_nvidia_gpu();
  const Selector selector =
      selector_of({gemm_results(device.identity, {{"m=2048 n=2048 k=2048", {{tiled_config(4), 1}}}})});
  CHECK(selector.choose(gemm_family(), device, gemm_problem("m=2048 n=2048 k=2048 math=tf32")).config.kernel ==
        "parts");
  CHECK(selector.choose(gemm_family(), device, gemm_problem("m=2048 n=2048 k=2048")).config.kernel == "tiled");
}

TEST_CASE("pruning changes no choice") {
  Results results = two_regions();
  for (auto& problem : results.problems) problem.second.add(tiled_config(32), Outcome::timed(1));
  Results pruned = results;
  CHECK(prune(pruned, kernels::catalogue()) == results.problems.size());
  const std::array selectors = {selector_of({results}), selector_of({pruned})};
  Random random(5);
  for (int i = 0; i < 200; ++i) {
    const Problem problem = random_problem(random, Precision::f32);
    REQUIRE(selectors[0].choose(gemm_family(), made_up_gpu(), problem).config ==
            selectors[1].choose(gemm_family(), made_up_gpu(), problem).config);
  }
}

TEST_CASE("the compiled-in table and its database folder answer alike") {
  const Selector compiled(built_in_tables());
  Selector loaded;
  loaded.lay_over(Path(HONE_DATABASE_DIR));
  Selector unpacked;
  unpacked.lay_over(std::span(&gemm_family(), 1), Store(HONE_DATABASE_DIR).load(), "memory");
  CHECK(faults(Store(HONE_DATABASE_DIR), kernels::catalogue(), std::array{&clblast_library()}).empty());
  Random random(6);
  for (size_t i = 0; i < 600; ++i) {
    const Problem problem = random_problem(random, kPrecisions.at(i % kPrecisions.size()));
    const Device device = random() % 2 == 0 ? made_up_gpu() : made_up_nvidia_gpu();
    const Choice choice = unpacked.choose(gemm_family(), device, problem);
    for (const Selector* packed : {&compiled, &std::as_const(loaded)}) {
      REQUIRE(packed->choose(gemm_family(), device, problem).config == choice.config);
      REQUIRE(packed->choose(gemm_family(), device, problem).rule == choice.rule);
    }
  }
}

}  // namespace hone::test
