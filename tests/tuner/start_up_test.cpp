// A new device's first minute: a slow host, and compiling ahead of time.
#include "tests/tuner/tuning_box.hpp"

namespace hone::test {

TEST_CASE_FIXTURE(TuningBox,
                  "a short budget tunes the heaviest variants, names the others, and the next run takes those") {
  write("calls.csv",
        "transa,transb,m,n,k,calls\nN,N,64,64,64,1000\nT,N,64,64,64,100\nN,T,64,64,64,10\nT,T,64,64,64,1\n");
  const auto tuned = [&] {
    const Run tuning = run("faulty hone tune calls.csv --no-builtin --jobs 1 --budget 4s --out out");
    REQUIRE(tuning.status == 0);
    return std::pair(tuning.out + tuning.err, csv_records(ok("hone db show --db out")));
  };
  const auto [said, first] = tuned();
  CHECK_MENTIONS(said, "gemm f32 TT");
  REQUIRE(first.size() < 4);
  CHECK_MENTIONS(first.at(0).at("problem"), "transa=N transb=N");
  CHECK(tuned().second.size() > first.size());
}

TEST_CASE_FIXTURE(TuningBox, "after hone warm, a workload's calls compile nothing") {
  write("calls.log", "hone gemm precision=f32 transa=T m=40 n=3 k=50\nhone axpy precision=f32 n=1000\n");
  CHECK_MENTIONS(run("HONE_CACHE=cache faulty hone warm calls.log").err, "2 programs ready");
  CHECK(count_lines(calls(), {"compiled"}) > 0);
  ok("rm calls; HONE_CACHE=cache faulty hone bench calls.log -i 1");
  CHECK(count_lines(calls(), {"launch"}) > 0);
  CHECK(count_lines(calls(), {"compiled"}) == 0);
}

#ifdef HONE_HAS_CLBLAST
TEST_CASE_FIXTURE(Sandbox, "bench times CLBlast as a baseline") {
  const Records rows = csv_records(ok("hone bench --family axpy -n 1000 --baseline clblast -i 1"));
  REQUIRE(rows.size() == 1);
  CHECK(parse_number(rows[0].at("speedup")).value() > 0);
}
#endif

}  // namespace hone::test
