// What keeps a database of many people's results sound: dates, plausibility, reviews and lookups of absent devices.
#include "database/drift.hpp"
#include "database/plausibility.hpp"
#include "database/results_json.hpp"
#include "database/selector.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

constexpr std::string_view kLargeCube = "batch=1 k=4096 m=4096 n=4096 transa=N transb=N";

// Cubes at 10 TFLOP/s with the fast kernel, and half that with the other.
Results cubes_on(const std::string& name, int fast, int slow, const std::string& date = "") {
  std::map<std::string, Times> problems;
  for (const int size : {1024, 1536, 2048, 3072, 4096}) {
    const double time = 2e-7 * size * size * size;
    problems[formatted("m={} n={} k={}", size, size, size)] = {{tiled_config(fast), time},
                                                               {tiled_config(slow), 2 * time}};
  }
  Results results = gemm_results(made_up_gpu(name).identity, problems);
  results.capabilities = Capabilities::of(made_up_gpu());
  for (auto& problem : results.problems) {
    problem.second.incumbent = tiled_config(slow);
    if (!date.empty()) problem.second.run = {date, "0.1.0", "a driver", 60};
  }
  return results;
}

Results with_large_cube(Results results, double factor) {
  for (auto& outcome : results.problems.find(kLargeCube)->second.outcomes) outcome.second.microseconds *= factor;
  return results;
}

Database database_with(std::initializer_list<Results> all) {
  Database database;
  for (const Results& results : all) database.add(results);
  return database;
}

std::string doubts_about(const Results& results, const Database& context = {}) {
  std::vector<std::string> texts;
  for (const Doubt& doubt : doubts(database_with({results}), context, kernels::catalogue()))
    texts.push_back(doubt.text());
  return join(texts, "\n");
}

}  // namespace

TEST_CASE_FIXTURE(Sandbox, "a file of schema 1 migrates with all that it holds") {
  ok("cp -r $SOURCE/tests/released/817de71/database db; hone db show --all --db db >before; hone db check --repair "
     "--db db");
  CHECK(ok("grep -rh '\"schema\"' db | sort -u") == " \"schema\": 3,\n");
  CHECK(ok("hone db show --all --db db") == ok("cat before"));
  CHECK(count_lines(ok("cat before"), {"confirmed"}) > 0);
}

TEST_CASE("dates are checked and written in UTC") {
  CHECK(date_of(std::chrono::system_clock::time_point(std::chrono::seconds(1'709'251'199))) == "2024-02-29T23:59:59Z");
  CHECK_NOTHROW(check_date("2024-02-29"));
  for (const char* wrong : {"", "2023-02-29", "29.02.2024", "2024-02-29T10:00", "2024-02-29 10:00:00Z"})
    CHECK_MENTIONS(error_of([&] { check_date(wrong); }), "not a date");
}

TEST_CASE("a time is doubted by the device's peak, by its neighbours and by similar devices") {
  const Results sound = cubes_on("One", 4, 8);
  CHECK(doubts_about(sound, database_with({cubes_on("Two", 8, 4)})) == "");
  CHECK_MENTIONS(doubts_about(with_large_cube(sound, 1e-4)), "NN 4096x4096x4096: 1.37439 µs is impossible");
  CHECK_MENTIONS(doubts_about(with_large_cube(sound, 20)), "as slow as similar problems");

  Results slow = sound;
  for (auto& problem : slow.problems) {
    for (auto& outcome : problem.second.outcomes) outcome.second.microseconds *= 100;
  }
  CHECK(count_lines(doubts_about(with_large_cube(slow, 0.02)), {"4096x4096x4096", "as fast as similar problems"}) == 1);
  CHECK_MENTIONS(doubts_about(slow, database_with({cubes_on("Two", 8, 4)})), "most times are 100 times as slow");
  Results lone = with_large_cube(sound, 20);
  std::erase_if(lone.problems, [](const auto& problem) { return problem.first != kLargeCube; });
  CHECK(doubts_about(lone) == "");
  CHECK_MENTIONS(doubts_about(lone, database_with({cubes_on("Two", 8, 4)})), "20 times as slow as similar devices");

  Results noisy = cubes_on("One", 4, 8, "2999-01-01");
  noisy.problems.begin()->second.spread = 0.4;
  for (const char* reason : {"varied by 40%", "is dated 2999-01-01"}) CHECK_MENTIONS(doubts_about(noisy), reason);
}

TEST_CASE("an f32 product on the matrix units is judged by their peak") {
  const auto doubted = [](const char* math) {
    const Identity device = made_up_nvidia_gpu().identity;
    Results results =
        gemm_results(device, {{formatted("m=4096 n=4096 k=4096 math={}", math), {{tiled_config(4), 400}}}});
    results.capabilities = Capabilities::of(made_up_nvidia_gpu());
    results.capabilities->compute_units = 132;
    return doubts_about(results);
  };
  CHECK_MENTIONS(doubted("plain"), "is impossible");
  CHECK(doubted("tf32") == "");
}

TEST_CASE_FIXTURE(Sandbox, "a winner that is launched differently than it was timed has drifted") {
  Results results = cubes_on("One", 4, 8);
  results.capabilities = Capabilities::of(made_up_gpu());
  name_schedules(results, gemm_family());
  CHECK(drifted_problems(results, gemm_family()).empty());
  Store(path() / "same").merge(database_with({results}));
  CHECK(count_lines(ok("hone db check --db same 2>&1"), {"differently"}) == 0);

  results.problems.begin()->second.schedules.begin()->second = "00000000";
  Store(path() / "other").merge(database_with({results}));
  CHECK(count_lines(ok("hone db check --db other 2>&1"), {"launches its winner differently"}) == 1);
}

TEST_CASE_FIXTURE(Sandbox, "a review says what results would change, and fails if they should not be merged") {
  Results bystander = cubes_on("Other | GPU", 4, 8);
  bystander.subject.precision = Precision::f64;
  Store(path() / "db").merge(database_with({cubes_on("Old", 4, 8), bystander}));
  Results sound = cubes_on("New", 16, 4, "2025-06-01T10:00:00Z");
  sound.problems.begin()->second.spread = 0.3;
  write("sound.json", results_text(sound));
  const std::string review = ok("cp -r db before; hone db review sound.json --db db; diff -r db before");
  for (const char* part : {"**Fit to merge.**", "| 2025-06-01T10:00:00Z | 0.1.0 | a driver | 60 s | 5 |",
                           "| gemm f32 | 5 | 5 | 0 | 0 | 0 | 2.00× |", "f32: gemm (NT, TN, TT), axpy", "varied by 30%"})
    CHECK_MENTIONS(review, part);
  CHECK(count_lines(review, {"Other \\| GPU", "gemm f32"}) == 1);
  CHECK(count_lines(review, {"| NVIDIA Old"}) == 0);

  ok("hone merge sound.json --db db");
  CHECK(count_lines(ok("hone db diff before db"), {",default,", "DEPTH=16"}) > 0);
  CHECK_MENTIONS(ok("hone db review sound.json --db db"), "### Defaults that would change\n\nNone.");

  write("absurd.json", results_text(with_large_cube(cubes_on("New", 16, 4, "2025-07-01"), 1e-4)));
  const Run refused = run("hone db review absurd.json --db db");
  CHECK(refused.status == 1);
  for (const char* part : {"**Do not merge.**", "is impossible"}) CHECK_MENTIONS(refused.out, part);
  CHECK_MENTIONS(run("hone merge absurd.json --force --db db").err, "warning: gemm f32");
  const Run checked = run("hone db check --db db");
  CHECK(checked.status == 1);
  CHECK_MENTIONS(checked.out, "is impossible");
  CHECK(run("echo '{' >broken.json; hone db review sound.json broken.json --db before").status == 1);
}

TEST_CASE_FIXTURE(Sandbox, "lookup answers for a device that is only in the database, in any family") {
  Store(path() / "db").merge(database_with({cubes_on("Far 10", 4, 8), cubes_on("Far 100", 16, 8)}));
  write("clblast.json", ClblastFile().text());
  ok("hone merge clblast.json --db db");
  const auto answer = [&](std::string_view options) {
    return parse_json(ok(formatted("hone lookup --json --db db {}", options)));
  };
  CHECK(answer("--device 'far 10' -m 2048 -n 2048 -k 2048")["config"] == tiled_config(4));
  CHECK(answer("--device 'Far 100' -m 2048 -n 2048 -k 2048")["config"] == tiled_config(16));
  CHECK(answer("--device H100 -r f16 -m 4096 -n 4096 -k 4096")["kernel"] == "warpgroup");
  CHECK_MENTIONS(run("hone lookup --db db --device Far -m 1 -n 1 -k 1").err, "could be any of");
  CHECK_MENTIONS(run("hone lookup --db db --device Nowhere -m 1 -n 1 -k 1").err, "no device matches");

  const Json tuned = answer("--device 3090 --family xaxpy");
  CHECK(tuned["parameters"]["WGS"] == 128);
  CHECK(tuned["device_match"] == "exact");
  CHECK(answer("--device 'Far 10' --family xaxpy --size n=1024")["device_match"] == "type");
  CHECK_MENTIONS(run("hone lookup --db db --device 3090 --family xaxpy --size n=5").err, "no f32 results");
}

TEST_CASE_FIXTURE(Sandbox, "lookup gives an absent device the features that its architecture has shown") {
  Results recent = cubes_on("Recent", 4, 8);
  // The other two were tuned in another precision, by runs that did not ask about the feature.
  Results sibling = cubes_on("Sibling", 16, 8);
  sibling.subject.precision = Precision::f16;
  Results stranger = sibling;
  stranger.subject.device.name = "Stranger";
  stranger.subject.device.architecture = "gfx900";
  recent.capabilities->features.emplace("new_instruction");
  Store(path() / "db").merge(database_with({recent, sibling, stranger}));
  const auto match_of = [&](std::string_view device) {
    return parse_json(ok(formatted("hone lookup --json --db db --no-builtin --device {} -m 2048 -n 2048 -k 2048",
                                   device)))["device_match"];
  };
  CHECK(match_of("Sibling") == "architecture");
  CHECK(match_of("Stranger") == "none");
}

TEST_CASE_FIXTURE(Sandbox, "the hash that cached tables are filed under follows the source and nothing else") {
  const auto hash_of = [&](std::string_view folder) {
    return ok(
        formatted("cmake -DOUTPUT=hash.cpp -DPATTERNS=\"$PWD/{}/*.?pp\" -P \"$SOURCE/cmake/source_hash.cmake\"; "
                  "cat hash.cpp",
                  folder));
  };
  for (const char* file : {"one/gemm/machine.cpp", "copy/gemm/machine.cpp"}) write(file, "int cycles = 3000;");
  write("copy/data/results.json", "{}");
  CHECK(hash_of("copy") == hash_of("one"));
  write("copy/gemm/machine.cpp", "int cycles = 3001;");
  CHECK(hash_of("copy") != hash_of("one"));
}

TEST_CASE_FIXTURE(Sandbox, "a folder's tables come from the cache until a file changes, and other files are not read") {
  const Store store(path() / "db");
  const auto depth_on = [&](const std::string& device) {
    Selector selector;
    selector.lay_over(path() / "db", DiskCache(path() / "tables"));
    return selector.choose(gemm_family(), made_up_gpu(device), gemm_problem(kLargeCube)).config["DEPTH"];
  };
  // Far more than speak for a group. The last has fewer problems, and its kernel would spoil the others'.
  Database database;
  for (size_t i = 0; i < 2 * kMaxRepresentatives + 2; ++i) database.add(cubes_on(formatted("Number {}", i), 4, 8));
  Results small = cubes_on("Small", 16, 8);
  small.problems.erase(small.problems.begin());
  small.problems.find(kLargeCube)->second.add(tiled_config(4), Outcome::failed("crash"));
  database.add(small);
  store.merge(database);
  write("db/gemv/f32/amd/broken.json", "{");
  CHECK(depth_on("Small") == 16);
  CHECK(ok("ls tables | wc -l") == "1\n");
  CHECK(depth_on("Untuned") == 4);
  CHECK(depth_on("Small") == 16);
  CHECK(ok("ls tables | wc -l") == "2\n");

  store.merge(database_with({cubes_on("Small", 32, 8, "2025-01-01")}));
  CHECK(depth_on("Small") == 32);
  write("db/elsewhere/loose.json", results_text(cubes_on("Loose", 2, 8)));
  CHECK(depth_on("Loose") == 2);
  write("db/gemm/f32/amd/broken.json", "{");
  CHECK_THROWS_AS(depth_on("Small"), BadDatabase);
}

TEST_CASE_FIXTURE(Sandbox, "a build can take only some vendors' results") {
  ok("$BUILD/bin/hone-generate $SOURCE/database/data only intel");
  CHECK(count_lines(ok("cat only/*.hpp"), {"Xeon"}) > 0);
  CHECK(count_lines(ok("cat only/*.hpp"), {"H100"}) == 0);
}

TEST_CASE_FIXTURE(Sandbox, "a user's stored kernel may have the name of a later family") {
  Results mine{{"conv", 1, Precision::f32, {"", "", "", "H100"}}, Origin::foreign()};
  mine.problems["n=8"].add("mine BLOCK=4", Outcome::timed(1));
  Store(path() / "db").merge(database_with({mine}));
  ok("cp -r $SOURCE/database/data/conv db");
  CHECK(count_lines(ok("hone db check --db db; hone db list --db db"), {"conv,f32", "foreign"}) == 1);
  CHECK(parse_json(
            ok("hone lookup --json --db db --device 'H100 80GB' --family conv --channels 64 --height 80 --width 80 "
               "--batch 8 --filters 64 --kernel_h 3 --kernel_w 3"))["device_match"] == "exact");
}

}  // namespace hone::test
