// Real crashes, hangs and wrong answers, injected under the OpenCL calls.
#include "tests/tuner/tuning_box.hpp"

namespace hone::test {

TEST_CASE_FIXTURE(TuningBox,
                  "a compiler or kernel that crashes, exits or hangs is recorded and named, and tuning goes on") {
  plan({9, 11, 13, 14, 15, 17, 18, 19});
  const Run tuned = run(formatted(
      "FAULTS=compile-crash:DEPTH=11,compile-hang:DEPTH=9,compile-exit:DEPTH=13,compile-error:DEPTH=14,launch-crash:"
      "DEPTH=15,launch-hang:DEPTH=17,launch-error:DEPTH=18,teardown-crash:{}--timeout 15s --jobs 1",
      kTune));
  REQUIRE_MESSAGE(tuned.status == 0, tuned.err);
  for (const auto& expected : std::map<int, std::string>{{11, "crash"},
                                                         {9, "timeout"},
                                                         {13, "crash"},
                                                         {14, "compile"},
                                                         {15, "crash"},
                                                         {17, "timeout"},
                                                         {18, "launch"}}) {
    CHECK(std::string(outcome(expected.first).cause()) == expected.second);
    CHECK(count_lines(tuned.err, {"rejected", formatted("DEPTH={}", expected.first), expected.second}) == 1);
  }
  CHECK_MENTIONS(outcome(13).failure, "exit(3)");
  CHECK(outcome(19).has_time());
}

TEST_CASE_FIXTURE(TuningBox, "a candidate that is thousands of times too slow is launched once") {
  plan({11, 19});
  ok(formatted("FAULTS=crawl:DEPTH=11{}", kTune));
  CHECK(count_lines(calls(), {"launch", "DEPTH=11"}) == 1);
}

TEST_CASE_FIXTURE(TuningBox, "a complex product's candidate is also checked on the conjugates that it will serve") {
  plan({9}, "m=64 n=64 k=64 transa=T", 0, "c32");
  ok(formatted("FAULTS='wrong:CONJUGATE_A=1 -DCONJUGATE_B=0 -DDEPTH=9'{}", kTune));
  CHECK(outcome(9).standing == Standing::wrong);
  CHECK_MENTIONS(outcome(9).failure, "at CN");
}

TEST_CASE_FIXTURE(TuningBox, "the fastest candidate never wins if it is wrong, or right only at the tuned size") {
  plan({9, 11, 19});
  ok(formatted("FAULTS=slow:gemm,quick:DEPTH=11,quick:DEPTH=9,wrong:DEPTH=11,wrong-if-ragged:DEPTH=9{}", kTune));
  CHECK(outcome(11).standing == Standing::wrong);
  CHECK(outcome(9).standing == Standing::wrong);
  CHECK(chosen()["DEPTH"] > 12);
}

TEST_CASE_FIXTURE(TuningBox, "a faster kernel wins, unless its further stages make the routine slower") {
  // So short a product is split by the slow kernel of this plan, but not by the guess.
  plan({19}, "m=2 n=2 k=8192", 2);
  SUBCASE("with a quick reduction") {
    ok(formatted("FAULTS=slow:gemm_blocked,slow:gemm_unpacked,quick:DEPTH=19{}", kTune));
    CHECK(chosen("-m 2 -n 2 -k 8192")["DEPTH"] == 19);
  }
  SUBCASE("with a slow one") {
    ok(formatted("FAULTS=slow:gemm_blocked,slow:gemm_unpacked,quick:DEPTH=19,slower:gemm_reduce{}", kTune));
    CHECK(outcome(19).has_time());
    CHECK(chosen("-m 2 -n 2 -k 8192")["DEPTH"] != 19);
  }
}

TEST_CASE_FIXTURE(TuningBox, "when every candidate is rejected, the error counts the reasons") {
  plan({9, 11, 13});
  const Run tuned = run(formatted("FAULTS=compile-crash:DEPTH=11,compile-error:DEPTH{}", kTune));
  CHECK(tuned.status == 1);
  CHECK(count_lines(tuned.err, {"every candidate was rejected", " compile", "1 crash"}) == 1);
}

TEST_CASE_FIXTURE(TuningBox, "a problem that the device cannot hold is skipped before anything is allocated") {
  const Run tuned = run("faulty hone tune -m 1000000 -n 1000000 -k 8 --out out");
  CHECK(tuned.status == 1);
  CHECK_MENTIONS(tuned.err, "C needs 4000000 MB");
  CHECK(count_lines(calls(), {"allocate"}) == 0);
}

TEST_CASE_FIXTURE(TuningBox, "a device with work-groups of one and little local memory is tuned all the same") {
  // PoCL 3.1 gets this fallback wrong when it compiles for any work-group size.
  ok("POCL_WORK_GROUP_SPECIALIZATION=1 FAULT_DEVICE='gpu group=1 local=1024' faulty hone tune -m 40 -n 24 -k 50 "
     "--no-builtin --budget 4s --out out");
  CHECK(std::ranges::any_of(trials().outcomes,
                            [](const auto& entry) { return entry.second.standing == Standing::confirmed; }));
  CHECK(count_lines(calls(), {"launch"}) == count_lines(calls() + '\n', {"launch", "group=1"}));
}

}  // namespace hone::test
