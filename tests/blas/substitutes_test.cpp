#include "library/substitutes.hpp"

#include "library/built_in.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

// The products of a small language model, for ever longer prompts, on the H100 as the shipped database describes it.
struct Decoder {
  Decoder() {
    for (const KnownDevice& known : selector.devices(Precision::f32)) {
      if (is_named(known.identity, "H100")) device = selector.with_speeds(gemm_family(), known.as_device());
    }
    for (int tokens = 1; tokens < 1200; tokens += 1 + tokens * 3 / 5) {
      for (const char* layer : {"m=2304 k=768", "m=768 k=768", "m=3072 k=768", "m=768 k=3072", "m=50257 k=768"})
        problems.push_back(gemm_problem(formatted("transa=T {} n={}", layer, tokens)));
      problems.push_back(gemm_problem(formatted("transa=T m={0} n={0} k=64 batch=12", tokens)));
      problems.push_back(gemm_problem(formatted("m=64 n={0} k={0} batch=12", tokens)));
    }
  }

  Choice choice_for(Substitutes& process, const Problem& problem) {
    Choice choice = selector.choose(gemm_family(), device, problem);
    const double best = choice.schedule.estimated_cycles;
    process.consider(gemm_family(), device, problem, choice,
                     [&](const ProgramSource& program) { return cache.contains(program.key()); });
    CHECK(choice.schedule.estimated_cycles <= 1.25 * best + 4000);
    for (const Launch& launch : choice.schedule.launches) cache.insert(launch.program.key());
    return choice;
  }

  std::vector<Config> run(Substitutes& process) {
    std::vector<Config> configs;
    for (const Problem& problem : problems) configs.push_back(choice_for(process, problem).config);
    return configs;
  }

  Selector selector{built_in_tables()};
  Device device;
  std::vector<Problem> problems;
  std::set<std::string> cache;
};

}  // namespace

TEST_CASE_FIXTURE(Decoder, "a first run compiles fewer kernels and keeps to them, and later runs reach the best") {
  Substitutes first;
  const std::vector<Config> configs = run(first);
  const size_t compiled_at_first = cache.size();
  std::vector<Config> best;
  for (const Problem& problem : problems) best.push_back(selector.choose(gemm_family(), device, problem).config);
  std::vector<Config> latest;
  for (int runs = 0; runs < 20 && latest != best; ++runs) {
    Substitutes later;
    latest = run(later);
  }
  CHECK(latest == best);
  CHECK_MESSAGE(3 * compiled_at_first <= 2 * cache.size(), compiled_at_first, " of ", cache.size());
  // Even now that the best ones are compiled.
  CHECK(run(first) == configs);
}

}  // namespace hone::test
