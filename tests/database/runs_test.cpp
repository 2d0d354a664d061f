// Merging loses no measurement, and what a run did not measure it cannot overrule.
#include "database/ranking.hpp"
#include "database/results_json.hpp"
#include "database/store.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

constexpr std::string_view kCube = "m=1024 n=1024 k=1024";

Results run_of(const std::string& date, const std::map<int, double>& by_depth, const std::string& driver = "Driver 5") {
  Times times;
  for (const auto& [depth, time] : by_depth) times.emplace_back(tiled_config(depth), time);
  Results results = gemm_results(made_up_gpu().identity, {{std::string(kCube), times}});
  results.capabilities = Capabilities::of(made_up_gpu());
  results.problems.begin()->second.run = {date, "0.1.0", driver, 60};
  return results;
}

std::string winner_after(std::initializer_list<Results> runs) {
  Results merged = *runs.begin();
  for (const Results& results : runs) merged.merge(results);
  return std::string(rankings_of(merged).at(0).winner());
}

Results random_run(Random& random, size_t number, size_t drivers) {
  Results results{{"gemm", gemm_family().version, Precision::f32, made_up_gpu().identity}};
  const TuningRun run{formatted("2025-03-{}{}", 10 + random() % 6, random() % 3 == 0 ? "" : "T08:00:00Z"),
                      "0.1.0",
                      formatted("Driver {}", 9 + random() % drivers),
                      60,
                      0,
                      formatted("run{}", number)};
  for (size_t i = 1 + random() % 6; i > 0; --i) {
    Trials& trials = results.problems[formatted("batch=1 k=64 m={} n=64 transa=N transb=N", 64 << random() % 2)];
    const auto time = static_cast<double>(10 + random() % 90);
    const uint64_t kind = random() % 20;
    trials.run = run;
    trials.add(tiled_config(2 << random() % 5), kind == 0  ? Outcome::failed(kWrongAnswer)
                                                : kind < 3 ? Outcome::failed("crash")
                                                : kind < 8 ? Outcome::timed(time)
                                                           : Outcome::confirmed(time));
  }
  return results;
}

// In a random order and grouping, some twice, and each step through a file.
Results merged_somehow(std::vector<Results> parts, Random& random) {
  parts.push_back(parts[random() % parts.size()]);
  while (parts.size() > 1) {
    std::swap(parts[random() % parts.size()], parts.back());
    Results last = std::move(parts.back());
    parts.pop_back();
    Results& other = parts[random() % parts.size()];
    other.merge(std::move(last));
    other = results_from(BulkJson::parse(results_text(other)).root());
  }
  return parts.front();
}

// By configuration, what the last date that has it says. A wrong answer stays.
std::map<std::string, Outcome> latest_outcomes(std::span<const Trials> runs) {
  std::map<std::string, std::pair<std::string, Outcome>> dated;
  for (const Trials& trials : runs) {
    for (const auto& [config, outcome] : trials.outcomes) {
      auto& [date, known] = dated.try_emplace(config, trials.run.date, outcome).first->second;
      if (known.standing == Standing::wrong) continue;
      if (outcome.standing == Standing::wrong || trials.run.date > date || (trials.run.date == date && outcome < known))
        std::tie(date, known) = std::pair(trials.run.date, outcome);
    }
  }
  std::map<std::string, Outcome> latest;
  for (const auto& entry : dated) latest[entry.first] = entry.second.second;
  return latest;
}

void check_winner(const Trials& trials) {
  const auto latest = latest_outcomes(trials.each_run());
  for (const auto& entry : latest) {
    if (entry.second.standing != Standing::confirmed) continue;
    REQUIRE(trials.winner() != nullptr);
    const Outcome& best = latest.at(trials.winner()->first);
    CHECK(best.has_time());
    CHECK(best.microseconds <= entry.second.microseconds);
  }
}

struct RunsBox : Sandbox {
  [[nodiscard]] std::string winner() const { return csv_records(ok("hone db show --db db")).at(0).at("config"); }
};

}  // namespace

TEST_CASE("after any runs and merges no measurement is gone, and on one driver no confirmed rival is faster") {
  for (uint64_t seed = 0; seed < 200 * test_rounds(); ++seed) {
    INFO("seed ", seed);
    Random random(seed);
    const size_t drivers = 1 + seed % 2 * 2;
    std::vector<Results> runs;
    for (size_t i = 2 + random() % 6; i > 0; --i) runs.push_back(random_run(random, i, drivers));
    const Results merged = merged_somehow(runs, random);
    CHECK(results_text(merged) == results_text(merged_somehow(runs, random)));
    for (const Results& results : runs) {
      for (const auto& problem : results.problems)
        CHECK(std::ranges::count(merged.problems.at(problem.first).each_run(), problem.second) == 1);
    }
    for (const auto& problem : merged.problems) {
      if (drivers == 1) check_winner(problem.second);
    }
  }
}

TEST_CASE("a later time replaces only its own configuration's, and a newer driver's runs go first") {
  const Results thorough = run_of("2025-01-01T10:00:00Z", {{4, 1700}, {8, 2500}});
  CHECK(winner_after({thorough, run_of("2025-02-01", {{16, 420100}})}) == tiled_config(4));
  CHECK(winner_after({thorough, run_of("2025-02-01", {{4, 3000}})}) == tiled_config(8));
  // Shards record only their day, which sorts before that morning.
  CHECK(winner_after({thorough, run_of("2025-01-01", {{16, 900}})}) == tiled_config(16));
  CHECK(winner_after({thorough, run_of("2024-01-01", {{16, 5000}}, "Driver 10")}) == tiled_config(16));
  CHECK(winner_after({thorough, run_of("2025-06-01", {{16, 900}}, "Driver 4")}) == tiled_config(4));
}

TEST_CASE_FIXTURE(RunsBox, "removing a run undoes its merge, by its file or by its name") {
  write("first.json", results_text(run_of("2025-01-01T10:00:00Z", {{4, 1700}, {8, 2500}})));
  write("second.json", results_text(run_of("2025-02-01T10:00:00Z", {{4, 3000}})));
  ok("hone merge first.json --db db");
  const auto before = contents("db");
  for (const char* run : {"second.json", "2025-02-01T10:00:00Z"}) {
    CHECK_MENTIONS(ok("hone db review second.json --db db; hone merge second.json --db db"), "slower");
    CHECK(winner() == tiled_config(8));
    CHECK(csv_records(ok("hone db runs --db db")).size() == 2);
    ok(formatted("hone db remove --db db --run {}", run));
    CHECK(contents("db") == before);
  }
  CHECK_MENTIONS(run("hone db remove --db db --run 2020-01-01").err, "has no such run");
}

TEST_CASE_FIXTURE(RunsBox, "impossible times and dates are merged only by force") {
  write("sound.json", results_text(run_of("2025-01-01", {{4, 1700}})));
  write("fast.json", results_text(run_of("2025-02-01", {{8, 0.001}})));
  write("future.json", results_text(run_of("2936-01-01", {{8, 900}})));
  ok("hone merge sound.json --db db");
  for (const std::string file : {"fast.json", "future.json"}) {
    CHECK_MENTIONS(run("hone merge --db db " + file).err, "--force");
    CHECK(winner() == tiled_config(4));
  }
  ok("hone merge --force future.json --db db");
  CHECK(winner() == tiled_config(8));

  // Layers over Vulkan and Direct3D report one compute unit for any GPU.
  Results layered = run_of("2025-01-01", {{4, 100}});
  layered.capabilities->compute_units = 1;
  write("layered.json", results_text(layered));
  ok("hone merge layered.json --db other");
}

TEST_CASE_FIXTURE(RunsBox, "a cap on the kernels ends with the run that asked for it") {
  Results capped = run_of("2025-01-01", {{4, 1000}, {8, 3000}});
  capped.problems.begin()->second.run.max_kernels = 1;
  Results later =
      gemm_results(made_up_gpu().identity, {{std::string(kCube), {{tiled_config(4), 1000}, {tiled_config(8), 3000}}},
                                            {"m=64 n=64 k=64", {{tiled_config(4), 30}, {tiled_config(8), 10}}}});
  for (auto& problem : later.problems) problem.second.run = {"2025-02-01", "0.1.0", "Driver 5", 60};
  write("capped.json", results_text(capped));
  write("later.json", results_text(later));
  ok("hone merge later.json capped.json --db db");
  CHECK_MENTIONS(ok("hone lookup --db db --device 'Test GPU' -m 64 -n 64 -k 64"), tiled_config(8));
}

}  // namespace hone::test
