// Whole runs of hone tune: resuming, sharing out, and what the user sees.
#include "tests/tuner/tuning_box.hpp"
#include "tuner/tuning.hpp"

namespace hone::test {

TEST_CASE_FIXTURE(TuningBox,
                  "after Ctrl-C or kill -9 no worker is left, and the same command resumes past known offenders") {
  std::string signal;
  SUBCASE("Ctrl-C") { signal = "INT"; }
  SUBCASE("kill -9") { signal = "KILL"; }
  plan({9, 11, 19});
  // Taken in order by one builder, the hang comes after a crash and a good result.
  const std::string tune = formatted("{}--strategy exhaustive --jobs 1 --timeout 10m", kTune);
  ok(formatted(
      "set -m; touch calls; FAULTS=compile-crash:DEPTH=11,launch-freeze:DEPTH=19{} &\nuntil grep -q 'launch.*DEPTH=19' "
      "calls; do sleep 0.1; done\ntuner=$(pgrep -P $! -x hone); workers=$(pgrep -d, -P $tuner); kill -{} $tuner; wait "
      "$! || true\nfor try in $(seq 3000); do ps -o stat= -p $workers | grep -qv Z || exit 0; sleep 0.1; done; exit 1",
      tune, signal));
  const Run resumed = run(formatted("rm calls;{}", tune));
  CHECK(resumed.status == 0);
  CHECK_MENTIONS(resumed.err, "resuming");
  CHECK(count_lines(calls(), {"DEPTH=11"}) == 0);
  CHECK(count_lines(calls(), {"compile ", "DEPTH=9"}) == 0);
  CHECK(outcome(9).has_time());
  // A launch that the tuner did not survive may have taken the machine down, unlike one that the user stopped.
  CHECK(outcome(19).has_time() == (signal == "INT"));
}

TEST_CASE_FIXTURE(TuningBox, "on a CPU nothing compiles while anything is timed") {
  plan({9, 11, 13, 14, 15});
  ok(kTune);
  const std::string log = calls();
  int compiling = 0;
  for (const std::string_view line : split(log, "\n")) {
    compiling += line.starts_with("compile ") ? 1 : line == "compiled" ? -1 : 0;
    if (line.starts_with("launch")) REQUIRE(compiling == 0);
  }
}

TEST_CASE_FIXTURE(TuningBox, "results carry their run and no folder's name, and pack into one file that merges") {
  plan({9, 11});
  ok(formatted("FAULTS=compile-crash:DEPTH=11{}--date 2025-03-04T05:06:07Z;{}--pack results.zip", kTune, kTune));
  const Database database = Store(path() / "out").load();
  const Trials& trials = database.results().begin()->second.problems.begin()->second;
  CHECK(trials.run.date > "2025-03-05");
  CHECK(trials.run.version == HONE_VERSION);
  CHECK_FALSE(trials.run.driver.empty());
  CHECK(outcome(11).cause() == "crash");
  ok("hone merge results.zip --db db");
  const std::string rows = "hone db show --all --db ";
  CHECK(csv_records(ok(rows + "db")).size() == csv_records(ok(rows + "out")).size());
  CHECK(ok("hone db show --db db") == ok("hone db show --db out"));
  CHECK(run(formatted("{}--date yesterday", kTune)).status == 2);
  CHECK(tuner::without_folders("compile: /home/a b/.cache/x.cl:3: 4/2 in C:\\Users\\a\\y.cl") ==
        "compile: x.cl:3: 4/2 in y.cl");
}

TEST_CASE_FIXTURE(TuningBox, "shards try different candidates, and their outputs merge in any order") {
  plan({9, 11, 13, 14, 15});
  ok(formatted("{}--shard 1/2; mv out one;{}--shard 2/2; mv out two", kTune, kTune));
  for (const int depth : {9, 11, 13, 14, 15})
    CHECK(count_lines(calls(), {"compile ", formatted("DEPTH={}", depth)}) == 1);
  ok("hone merge one two --db out; hone merge two one --db other");
  CHECK(contents("out") == contents("other"));
  for (const int depth : {9, 11, 13, 14, 15}) CHECK(outcome(depth).has_time());
}

TEST_CASE_FIXTURE(TuningBox, "--device all tunes each device") {
  plan({19});
  const Records devices = csv_records(
      ok(formatted("export POCL_DEVICES='basic pthread';{}--device all >/dev/null; hone db list --db out", kTune)));
  CHECK(devices.size() >= 2);
}

TEST_CASE_FIXTURE(TuningBox, "a pipe gets plain lines, a terminal a bar, and both the outcome and the next step") {
  plan({19});
  const Run piped = run(kTune);
  for (const char* part : {"before us", "after us", "Speed-up", " compiling, ", "Next: hone merge out"})
    CHECK_MENTIONS(piped.out, part);
  CHECK(piped.err.find_first_of("\r\033") == std::string::npos);
  const std::string terminal =
      ok("TERM=xterm script -qec 'hone tune --plan plan.json --out again --budget 5m' /dev/null");
  CHECK(count_lines(terminal, {"\r[", "s left", "best"}) > 0);
}

TEST_CASE_FIXTURE(TuningBox, "awkward sizes go through plan, tune, merge and verify") {
  write("sizes.csv", "m,n,k\n10,500,64\n130,293,237\n1,64,64\n7,7,7\n");
  ok("hone plan --problems sizes.csv --out 'my plan'; faulty 'my plan/tune.sh' --budget 10s");
  CHECK(csv_records(ok("'my plan/verify.sh'")).size() == 4);
  const Json choice = parse_json(ok("hone lookup -m 130 -n 293 -k 237 --json --db 'my plan/database'"));
  CHECK(choice["size_match"] == "exact");
  CHECK(choice["source"] == "my plan/database");
  CHECK_MENTIONS(run("hone plan --problems sizes.csv --out 'my plan'").err, "--force");
}

#ifdef HONE_HAS_CLBLAST
TEST_CASE_FIXTURE(TuningBox,
                  "CLBlast is tuned through its public routines, and the results come back from its own JSON") {
  ok("faulty hone tune --target clblast --family xaxpy --budget 4s --out out --clblast-json json; hone merge json --db "
     "db");
  const Records winners = csv_records(ok("hone db show --db db"));
  REQUIRE(winners.size() == 1);
  CHECK(winners[0].at("config") == csv_records(ok("hone db show --db out")).at(0).at("config"));
  const Run unsearched =
      run("FAULTS=compile-slow: faulty hone tune --target clblast --family xaxpy --budget 1s --out short");
  CHECK_MESSAGE(unsearched.status <= 1, unsearched.err);
  CHECK_MENTIONS(run("hone tune --target clblast --family invert --out out").err, "no public routine");
}
#endif

TEST_CASE_FIXTURE(TuningBox,
                  "a tuned transform serves its lengths in any batch, direction and placement, and no other lengths") {
  write("plan.json", R"({"format": "hone-plan", "schema": 1, "family": "fft", "precision": "f32", "narrow": false,
    "kernels": {"serial": {"compiled": {"RADIX": [2], "LANES": [1], "LOCAL_KB": [8]}}},
    "problems": [{"problem": "nx=8 batch=9", "share": 1}]})");
  ok(
      formatted("FAULTS=slow:fft,quick:RADIX_2=2{}; hone merge out --db db; hone emit --db db --out tables; hone "
                "report --db db --out page.html",
                kTune));
  const auto lookup = [&](std::string_view problem) {
    const Json choice = parse_json(ok(formatted("hone lookup --no-builtin --db db --json {}", problem)));
    return formatted("{} {}", text_member(choice, "size_match"), Config::parse(text_member(choice, "config"))["RADIX"]);
  };
  CHECK(lookup("--length 8 --batch 9") == "exact 2");
  CHECK(lookup("--family fft --precision c32 -n 8 --batch 9 --direction backward --inplace true") == "exact 2");
  CHECK(lookup("--length 8 --batch 5000") == "range 2");
  CHECK(lookup("--length 16 --batch 9").starts_with("fallback"));
  CHECK_MENTIONS(read_file(path() / "tables/fft.hpp"), "RADIX=2");
  CHECK_MENTIONS(read_file(path() / "page.html"), "forward_complex 8 batch 9");
  CHECK_MENTIONS(ok("hone bench --db db --verify --length 8 --batch 9 --inplace true"), "RADIX=2");
}

}  // namespace hone::test
