// Trouble that is not a kernel's fault: other tuners, a full disk, a short budget.
#include "tests/tuner/tuning_box.hpp"

namespace hone::test {

TEST_CASE_FIXTURE(TuningBox,
                  "tuners with other problems share a folder, and one that was killed resumes after the other") {
  plan({9, 11, 19}, "m=64 n=64 k=32");
  ok("mv plan.json other.json");
  plan({9, 11, 19});
  ok(
      formatted("set -m; touch calls; FAULTS=compile-freeze:DEPTH=19{}--strategy exhaustive --jobs 1 &\nuntil grep -q "
                "'compile.*DEPTH=19' calls; do sleep 0.1; done\nfaulty hone tune --plan other.json --out out "
                "--no-builtin --budget 5m\nkill -KILL $(pgrep -P $! -x hone); wait $! || true\nfaulty hone tune --plan "
                "other.json --out out --no-builtin --budget 5m",
                kTune));
  CHECK_MENTIONS(run(kTune).err, "resuming");
  const Database found = Store(path() / "out").load();
  const auto& problems = found.results().begin()->second.problems;
  CHECK(problems.size() == 2);
  for (const auto& [problem, tried] : problems) {
    CHECK(tried.outcomes.size() >= 3);
    for (const auto& entry : tried.outcomes) CHECK(entry.second.has_time());
  }
}

TEST_CASE_FIXTURE(TuningBox, "a full disk stops the run, and no candidate is blamed") {
  plan({9, 11, 19});
  const Run tuned = run(formatted("FAULTS=fill-disk:DEPTH=11{}--strategy exhaustive --jobs 1", kTune));
  CHECK(tuned.status == 1);
  CHECK_MENTIONS(lower(tuned.err), "no space");
  CHECK(count_lines(tuned.err, {"rejected"}) == 0);
  ok(formatted("rm .clock.full;{}", kTune));
  CHECK(outcome(11).has_time());
}

TEST_CASE_FIXTURE(TuningBox, "a budget that lets no alternative be timed is called too short") {
  const Run tuned = run("faulty hone tune -m 64 -n 64 -k 64 --no-builtin --jobs 1 --budget 0.4s --out out");
  CHECK_MENTIONS(tuned.out + tuned.err, "--budget ");
  CHECK_FALSE(contains(tuned.out, "hone merge"));
}

#ifdef HONE_HAS_CLBLAST
TEST_CASE_FIXTURE(TuningBox, "compilations that outlast the budget do not hold up a run for CLBlast") {
  const Run tuned =
      run("FAULTS=compile-slow: faulty hone tune --target clblast --family xgemm_direct -m 10 -n 500 -k 64 --jobs 1 "
          "--budget 10s --out out");
  CHECK(tuned.status == 1);
  CHECK(count_lines(tuned.err, {"no compilation finished", "--budget"}) == 1);
  CHECK(count_lines(calls(), {"compiled"}) == 0);
}

TEST_CASE_FIXTURE(TuningBox, "verify says when a database holds nothing that it can run") {
  const Run verified =
      run("hone merge $SOURCE/tests/fuzz/seeds/results/clblast-tuner.json --db db; faulty hone verify --no-builtin "
          "--db db");
  CHECK(verified.status == 1);
  CHECK_MENTIONS(verified.err, "nothing");
  CHECK(count_lines(calls(), {"launch"}) == 0);
}
#endif

}  // namespace hone::test
