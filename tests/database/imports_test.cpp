// Other tuners' files: what may be concluded from them, and what is refused.
#include "core/input/archive.hpp"
#include "core/json.hpp"
#include "database/results_json.hpp"
#include "database/store.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

Json cache_of(std::string_view entries, std::string_view kernel = "blur") {
  return {{"device_name", "NVIDIA A100"}, {"kernel_name", kernel},           {"problem_size", {64}},
          {"tune_params_keys", {"bx"}},   {"tune_params", {{"bx", {1, 2}}}}, {"cache", parse_json(entries)}};
}

struct ImportBox : Sandbox {
  Run merge(std::string_view text) const {  // NOLINT(modernize-use-nodiscard)
    write("in.json", text);
    return run("hone merge in.json --precision f32 --db db");
  }
  [[nodiscard]] Records rows(std::string_view options = "") const {
    return csv_records(ok(formatted("hone db show --db db {}", options)));
  }
};

}  // namespace

TEST_CASE_FIXTURE(ImportBox, "results that were tuned for something other than time are refused") {
  Json cache = cache_of(R"({"1": {"bx": 1, "time": 1.5, "energy": 1}, "2": {"bx": 2, "time": 1.4, "energy": 9}})");
  cache["objective"] = "energy";
  CHECK_MENTIONS(merge(cache.dump()).err, "energy");
  CHECK_FALSE(exists(path() / "db"));
}

TEST_CASE_FIXTURE(ImportBox, "a newer failure unseats an imported winner") {
  merge(cache_of(R"({"1": {"bx": 1, "time": 1.5}, "2": {"bx": 2, "time": 1.4}})").dump());
  CHECK(rows().at(0).at("config") == "blur bx=2");
  merge(
      cache_of(R"({"2": {"bx": 2, "time": "RuntimeFailedConfig", "timestamp": "2025-12-30 10:00:00+00:00"}})").dump());
  CHECK(rows().at(0).at("config") == "blur bx=1");
}

TEST_CASE_FIXTURE(ImportBox, "kernels whose names are not ASCII stay apart") {
  for (const char* name : {"模糊", "锐化"}) merge(cache_of(R"({"1": {"bx": 1, "time": 1.5}})", name).dump());
  const Records found = rows();
  REQUIRE(found.size() == 2);
  CHECK(found[0].at("family") != found[1].at("family"));
}

TEST_CASE_FIXTURE(ImportBox, "an observer's values are no parameters, and an empty time is a failure") {
  write("list.json", R"([{"bx": 1, "time": 2, "nvml_power": 151.5, "GFLOP/s": 10.25, "compile_time": 3},
                         {"bx": 2, "time": "", "nvml_power": 140.5, "GFLOP/s": 11.5, "compile_time": 3}])");
  ok("hone merge list.json --family blur --device-name A100 --precision f32 --db db");
  const Records found = rows("--all");
  REQUIRE(found.size() == 2);
  CHECK(found[0].at("config") == "blur bx=1");
  CHECK_MENTIONS(found[1].at("standing"), "no time");
}

TEST_CASE_FIXTURE(ImportBox, "a tuner's file with an empty size, a NaN or an unknown device type is an error") {
  const std::map<std::string, std::string> damage = {
      {"arg_n", ""}, {"arg_alpha", "nan"}, {"clblast_device_type", "toaster"}};
  for (const auto& each : damage) {
    Json file = parse_json(ClblastFile().text());
    file[each.first] = each.second;
    CHECK_MENTIONS(merge(file.dump()).err, formatted("'{}'", each.second));
    CHECK_FALSE(exists(path() / "db"));
  }
}

TEST_CASE_FIXTURE(ImportBox, "an archive inside an archive, and a family that lookup ignores, are named") {
  write("outer.zip",
        zipped({{"a.json", ClblastFile().text()}, {"inner.zip", zipped({{"b.json", ClblastFile().text()}})}}));
  const Run nested = run("hone merge outer.zip --db db");
  CHECK(nested.status == 1);
  CHECK_MENTIONS(nested.err, "inner.zip");

  Results outdated = gemm_results(made_up_gpu().identity, {{"m=8 n=8 k=8", {{tiled_config(4), 10}}}});
  --outdated.subject.version;
  merge(results_text(outdated));
  const Run checked = run("hone db check --db db");
  CHECK(checked.status == 1);
  CHECK_MENTIONS(checked.out, "version");
}

TEST_CASE_FIXTURE(ImportBox, "CLBlast's source gets no row that Hone did not confirm, or did not search for") {
  merge(ClblastFile().text());
  Results own = Store(path() / "db").load().results().begin()->second;
  own.problems.clear();
  Trials& trials = own.problems["n=1024"];
  trials.run = {"2025-06-01T10:00:00Z", "0.1.0", "a driver", 1};
  trials.incumbent = "XaxpyFastest VW=4 WGS=32 WPT=2";
  for (const Outcome& outcome : {Outcome::timed(1), Outcome::confirmed(1)}) {
    trials.outcomes = {{trials.incumbent, outcome}};
    write("own.json", results_text(own));
    const Run alone = run(
        "rm -rf alone* both*; hone merge own.json --db alone; hone emit --db alone --format clblast --out alone-out");
    CHECK_MENTIONS(alone.err + alone.out, "withh");
    CHECK(count_lines(ok("cat alone-out/*/* || true"), {"3090"}) == 0);
    ok("hone merge db own.json --db both; hone emit --db both --format clblast --out both-out");
    CHECK(count_lines(ok("cat both-out/xaxpy/xaxpy_32.hpp"), {"3090", "2, 128, 1"}) == 1);
  }
}

}  // namespace hone::test
