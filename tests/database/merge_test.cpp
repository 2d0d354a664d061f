#include "clblast/library.hpp"
#include "database/defaults.hpp"
#include "database/import/recognition.hpp"
#include "database/results_json.hpp"
#include "database/store.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

struct MergeBox : Sandbox {
  [[nodiscard]] Imported import(const std::vector<std::string>& texts, ImportHints hints = {}) const {
    hints.libraries = {&clblast_library()};
    std::vector<Path> files;
    files.reserve(texts.size());
    for (const std::string& text : texts) files.push_back(write(formatted("in{}.json", files.size()), text));
    return import_results(files, hints);
  }

  [[nodiscard]] Results only(const std::vector<std::string>& texts, const ImportHints& hints = {}) const {
    const Imported imported = import(texts, hints);
    REQUIRE(join(imported.errors, "\n") == "");
    REQUIRE(imported.database.results().size() == 1);
    return imported.database.results().begin()->second;
  }
};

std::string best(const Results& results) { return best_parameters(std::array{&results}).value().text(); }

Results device_with(const std::string& name, const Times& times) {
  return gemm_results({"gpu", "AMD", "", name}, {{"m=8 n=8 k=8", times}});
}

std::string default_of(const std::vector<Results>& devices) {
  std::vector<const Results*> group;
  group.reserve(devices.size());
  for (const Results& results : devices) group.push_back(&results);
  return best_parameters(group).value().text();
}

Results random_results(Random& random) {
  Results results{{"gemm", 1, Precision::f32, {"gpu", "AMD", "", "One"}}};
  for (int i = 0; i < 12; ++i) {
    const auto time = static_cast<double>(1 + random() % 9);
    const std::array outcomes = {Outcome::timed(time), Outcome::confirmed(time),
                                 Outcome::failed("crash", formatted("{}", time)), Outcome::failed(kWrongAnswer)};
    Trials& trials = results.problems[formatted("n={}", random() % 3)];
    trials.add(formatted("k X={}", random() % 5), outcomes.at(random() % outcomes.size()));
    trials.calls = static_cast<int64_t>(random() % 4);
    trials.incumbent = trials.outcomes.begin()->first;
  }
  return results;
}

}  // namespace

TEST_CASE("merging is a union: neither order, repetition nor a trip through a file changes the bytes") {
  Random random(3);
  for (int round = 0; round < 100; ++round) {
    std::vector<Results> parts = {random_results(random), random_results(random), random_results(random)};
    Results forwards = parts[0];
    for (const Results& part : parts) forwards.merge(part);
    std::ranges::shuffle(parts, random);
    Results shuffled = parts[0];
    for (const size_t i : {1, 2, 1}) shuffled.merge(results_from(BulkJson::parse(results_text(parts[i])).root()));
    REQUIRE(results_text(forwards) == results_text(shuffled));
  }
}

TEST_CASE("a file in schema 1 opens whole") {
  const std::string text = read_file(HONE_SOURCE_DIR "/tests/database/schema-1.json");
  Json newer = parse_json(text);
  const Json migrated = parse_json(results_text(results_from(BulkJson::parse(text).root())));
  // It only gains a run.
  for (const Json& change : Json::diff(newer, migrated)) CHECK((change["op"] == "add" || change["path"] == "/schema"));
  CHECK(migrated["runs"].size() == 1);
  newer["schema"] = 99;
  CHECK_MENTIONS(error_of([&] { results_from(BulkJson::parse(json_text(newer)).root()); }), "newer Hone");
}

TEST_CASE_FIXTURE(MergeBox, "a time of zero or less neither wins nor divides, and the warning names the file") {
  const std::string file =
      ClblastFile{.times = {{"VW=1 WGS=64 WPT=1", 0}, {"VW=2 WGS=64 WPT=1", -1}, {"VW=4 WGS=64 WPT=1", 3}}}.text();
  CHECK(best(only({file})) == "VW=4 WGS=64 WPT=1");
  CHECK_MENTIONS(import({file}).warnings.at(0), "in0.json: left out 2 results");
}

TEST_CASE_FIXTURE(MergeBox, "stages join, and GEMM results without GEMMK and KREG get 0 and 1") {
  const Results results =
      only({ClblastFile{.family = "xgemm_1", .times = {{"MWG=32", 1}}}.text(),
            ClblastFile{.family = "xgemm_12", .times = {{"GEMMK=0 KREG=1 MWG=32", 2}, {"GEMMK=1 KREG=4 MWG=32", 3}}}
                .text()});
  CHECK(results.problems.at("n=1024").outcomes.size() == 2);
  CHECK(best(results) == "GEMMK=0 KREG=1 MWG=32");
}

TEST_CASE_FIXTURE(MergeBox, "the winners of the two xdot kernels make one row") {
  CHECK(best(only({ClblastFile{.family = "xdot_1", .kernel = "Xdot", .times = {{"WGS1=32", 9}, {"WGS1=64", 8}}}.text(),
                   ClblastFile{.family = "xdot_2", .kernel = "XdotEpilogue", .times = {{"WGS2=32", 1}, {"WGS2=64", 2}}}
                       .text()})) == "WGS1=64 WGS2=32");
}

TEST_CASE_FIXTURE(MergeBox, "two sizes on one device are both kept, and their times never compared") {
  const Results results = only({ClblastFile{.times = {{"VW=1", 1}, {"VW=2", 1.1}}, .size = 256}.text(),
                                ClblastFile{.times = {{"VW=1", 200}, {"VW=2", 100}}}.text()});
  CHECK(results.problems.size() == 2);
  CHECK(best(results) == "VW=2");
}

TEST_CASE("a default is a measured configuration with the least geometric-mean slowdown") {
  CHECK(default_of({device_with("A", {{"k X=1 Y=1", 1}, {"k X=2 Y=2", 3}, {"k X=3 Y=3", 1.2}}),
                    device_with("B", {{"k X=1 Y=1", 3000}, {"k X=2 Y=2", 1000}, {"k X=3 Y=3", 1200}})}) == "X=3 Y=3");
  // Winning on the one device that tried it is not enough.
  CHECK(default_of({device_with("A", {{"k X=1", 1}, {"k X=2", 1.1}}), device_with("B", {{"k X=2", 1.1}, {"k X=3", 1}}),
                    device_with("C", {{"k X=2", 1.1}, {"k X=4", 1}})}) == "X=2");
  CHECK(default_of({device_with("A", {{"k X=1", 1}}), device_with("B", {{"k X=2", 1}})}) == "X=1");
}

TEST_CASE_FIXTURE(MergeBox, "CLBlast's database.json and its files from before 1.1.0 are read") {
  const Results results = only(
      {R"({"sections": [{"kernel_family": "xaxpy", "kernel": "XaxpyFastest", "precision": "32", "arg_n": "64", "clblast_device_type": "GPU",
      "clblast_device_vendor": "NVIDIA", "clblast_device_architecture": "SM6.1", "clblast_device_name": "GeForce GTX 1080",
      "parameter_names": ["VW", "WGS", "WPT"], "results": [["1,64,1", 0.5], ["2,64,1", 0.25]]}]})",
       R"({"kernel_family": "xaxpy", "precision": "32", "arg_n": "64", "device": "GeForce GTX 1080", "device_vendor": "NVIDIA Corporation", "device_type": "GPU",
      "device_extra_info": "SM6.1", "results": [{"kernel": "XaxpyFast", "time": 0.2, "parameters": {"VW": 4, "WGS": 64, "WPT": 1, "PRECISION": 32}}]})"});
  CHECK(results.problems.at("n=64").outcomes.size() == 3);
  CHECK(best(results) == "VW=4 WGS=64 WPT=1");
}

TEST_CASE_FIXTURE(MergeBox, "KTT's JSON and XML, an interrupted Kernel Tuner cache and T4 all give the same results") {
  const std::array<std::string, 4> files = {
      R"({"Metadata": {"Device": "Card", "TimeUnit": "Microseconds"}, "Results": [
        {"KernelName": "blur", "Status": "Ok", "TotalDuration": 500, "Configuration": [{"Name": "X", "Value": 1}]},
        {"KernelName": "blur", "Status": "CompilationFailed", "TotalDuration": 0, "Configuration": [{"Name": "X", "Value": 2}]}]})",
      R"(<?xml version="1.0"?><TuningData><Metadata Device="Card" TimeUnit="Nanoseconds"/><Results>
        <KernelResult KernelName="blur" Status="Ok" TotalDuration="500000"><Configuration><Pair Name="X" Value="1"/></Configuration></KernelResult>
        <KernelResult KernelName="blur" Status="CompilationFailed"><Configuration><Pair Name="X" Value="2"/></Configuration></KernelResult></Results></TuningData>)",
      R"({"device_name": "Card", "kernel_name": "blur", "tune_params_keys": ["X"], "cache": {"1": {"X": 1, "time": 0.5}, "2": {"X": 2, "time": "CompilationFailedConfig"},)",
      R"({"metadata": {"timeunit": "miliseconds"}, "results": [{"configuration": {"X": 1}, "invalidity": "correct", "measurements": [{"name": "time", "value": 0.5, "unit": ""}]},
        {"configuration": {"X": 2}, "invalidity": "compile"}]})"};
  for (const std::string& file : files) {
    const Trials trials = only({file}, {"blur", Precision::f32, {"", "", "", "Card"}}).problems.at("");
    CHECK(trials.outcomes.at("blur X=1") == Outcome::timed(500));
    CHECK(trials.outcomes.at("blur X=2").cause() == "compile");
  }
  CHECK_MENTIONS(import({files[3]}).errors.at(0), "--family");
}

TEST_CASE_FIXTURE(MergeBox, "a byte-order mark, CRLF and gzip change nothing") {
  write("plain.json", ClblastFile{}.text());
  ok("(printf '\\357\\273\\277'; sed 's/$/\\r/' plain.json) | gzip >saved.json.gz; hone merge plain.json --db one; "
     "hone merge saved.json.gz --db two");
  CHECK(contents("one") == contents("two"));
}

TEST_CASE_FIXTURE(MergeBox, "a file that is cut off or is other JSON is named, and the database is left whole") {
  write("first.json", ClblastFile{}.text());
  write("more/good.json", ClblastFile{.size = 64}.text());
  write("more/cut.json", ClblastFile{}.text().substr(0, 200));
  write("more/package.json", R"({"name": "something else"})");
  ok("hone merge first.json --db db");
  const auto before = contents("db");
  const Run merged = run("hone merge more --db db");
  CHECK(merged.status == 1);
  CHECK(count_lines(merged.err, {"more/cut.json", "line"}) == 1);
  CHECK_MENTIONS(merged.err, "more/package.json: holds no results");
  CHECK(contents("db") == before);
  CHECK(run("hone merge more --db db --keep-going").status == 1);
  CHECK(contents("db") != before);
}

TEST_CASE_FIXTURE(MergeBox, "merges at once lose nothing") {
  for (int size = 1; size <= 12; ++size) write(formatted("{}.json", size), ClblastFile{.size = size}.text());
  ok("for file in *.json; do hone merge $file --db db & done; wait");
  CHECK(Store(path() / "db").load().results().begin()->second.problems.size() == 12);
}

TEST_CASE("published results of other tuners are read" * doctest::skip(lacks_shared_data())) {
  for (const Path& file : files_under(shared_data("tuners"))) {
    const Imported imported = import_results(std::array{file}, {"kernel", Precision::f32, {"", "", "", "A100"}});
    REQUIRE(join(imported.errors, "\n") == "");
    const std::vector<Ranking> all = rankings_of(imported.database.results().begin()->second);
    REQUIRE(all.size() == 1);
    if (contains(file.string(), "a100")) CHECK(all[0].best_microseconds == doctest::Approx(553.6));
  }
}

}  // namespace hone::test
