// A new device's first minute: a slow host, and compiling ahead of time.
#include "kernels/gemm/routine.hpp"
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

TEST_CASE_FIXTURE(TuningBox,
                  "problems that are not searched meet the kernel that the estimates favour, if it is planned") {
  plan({8});
  Json group = parse_json(read_file(path() / "plan.json"));
  for (const int m : {512, 520, 528, 536})
    group["problems"].push_back({{"problem", formatted("m={} n=2 k=256", m)}, {"share", 0}});
  const auto problems_with_unpacked = [&](std::string_view options) {
    write("plan.json", json_text(group));
    ok(formatted("rm -rf out; FAULTS=slower:unpacked{}{}", kTune, options));
    const Database tuned = Store(path() / "out").load();
    return std::ranges::count_if(tuned.results().begin()->second.problems, [](const auto& problem) {
      return contains(problem.first, "n=2 ") && std::ranges::any_of(problem.second.outcomes, [](const auto& outcome) {
               return outcome.first.starts_with("unpacked");
             });
    });
  };
  // It serves them at first, and loses.
  CHECK(problems_with_unpacked("; hone merge out --db db") == 4);
  CHECK(problems_with_unpacked("--db db") == 0);
  group["kernels"]["unpacked"] = {{"compiled", {{"COLUMNS", {2}}, {"LINES", {4}}, {"TILE", {1024}}}},
                                  {"free", {{"FILL", {1}}}}};
  CHECK(problems_with_unpacked("--db db") == 4);
}

TEST_CASE_FIXTURE(TuningBox, "problems that a run has no time for are spread out, and the next run begins with them") {
  plan({8});
  Json group = parse_json(read_file(path() / "plan.json"));
  for (int m = 100; m < 160; ++m)
    group["problems"].push_back({{"problem", formatted("m={} n=64 k=64", m)}, {"share", 0}});
  write("plan.json", json_text(group));
  const auto tuned_rows = [&] {
    ok("FAULTS=slower:gemm faulty hone tune --plan plan.json --out out --no-builtin --budget 10s");
    std::set<int64_t> rows;
    for (const auto& record : csv_records(ok("hone db show --db out")))
      rows.insert(gemm_problem(record.at("problem"))[kernels::gemm::kM]);
    return rows;
  };
  const std::set<int64_t> first = tuned_rows();
  REQUIRE(first.size() < 50);
  CHECK(*first.rbegin() >= 150);
  CHECK(tuned_rows().size() >= std::min<size_t>(first.size() * 3 / 2, 61));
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
