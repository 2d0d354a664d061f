#include "database/store.hpp"
#include "tests/spec/specs.hpp"

namespace hone::test {
namespace {

struct SpecTuningBox : SpecBox {
  /// With so generous a budget, a run ends when it has tried the whole space.
  static constexpr std::string_view kTune = " faulty hone tune --spec scale.json --out out --budget 5m --timeout 15s ";

  [[nodiscard]] Trials trials() const {
    return Store(path() / "out").load().results().begin()->second.problems.begin()->second;
  }
  [[nodiscard]] Outcome outcome(int variant) const {
    return trials().outcomes.at(formatted("scale VARIANT={}", variant));
  }
};

Json with_reference_kernel(Json spec) {
  spec["KernelSpecification"]["ReferenceKernel"] = plain_reference();
  return spec;
}

}  // namespace

TEST_CASE_FIXTURE(SpecTuningBox, "variants that crash, hang, stray or are fast but wrong leave the right winner") {
  // So many elements that a sample does not see them all.
  save(with_reference_kernel(scale_spec("[2, 3, 4, 5, 6, 7, 8, 9, 0, 1]")));
  const Run tuned =
      run(formatted("FAULTS=launch-hang:VARIANT=9,slow:scale,quick:VARIANT=1,quick:VARIANT=2,quick:VARIANT=3,quick:"
                    "VARIANT=6{}-n 300000",
                    kTune));
  REQUIRE_MESSAGE(tuned.status == 0, tuned.err);
  CHECK(trials().winner()->first == "scale VARIANT=1");
  CHECK(outcome(0).has_time());
  const std::map<int, std::string> failures = {{2, "element 0 of y is 0, not 3"},
                                               {3, "element 8108 of y"},
                                               {4, "past the end of y"},
                                               {5, "before the start of x"},
                                               {6, "changed x, which is ReadOnly"},
                                               {7, "crash"},
                                               {8, "scale.cl:11"},
                                               {9, "timeout"}};
  for (const auto& failure : failures) CHECK_MENTIONS(outcome(failure.first).failure, failure.second);
  CHECK_FALSE(contains(tuned.err, "no reference"));
}

TEST_CASE_FIXTURE(SpecTuningBox, "a spec that allows one trial is not told to take more time") {
  Json spec = scale_spec("[0, 1, 9, 10, 11, 12]");
  spec["Budget"] = {{"Type", "ConfigurationCount"}, {"BudgetValue", 1}};
  save(spec);
  const std::string output = ok(kTune);
  CHECK_FALSE(contains(output, "too short"));
  CHECK_MENTIONS(output, "Next: hone emit");
}

TEST_CASE_FIXTURE(SpecTuningBox,
                  "with no reference the default is trusted, or the next that runs, and Hone says which") {
  save(scale_spec("[7, 0, 1, 8]"));
  const Run tuned = run(kTune);
  REQUIRE_MESSAGE(tuned.status == 0, tuned.err);
  CHECK(count_lines(tuned.err, {"no reference", "checked against", "VARIANT=0"}) == 1);
  CHECK(outcome(7).cause() == "crash");
  CHECK(outcome(1).has_time());

  save(scale_spec("[1, 2]"));
  ok(formatted("rm -r out;{}", kTune));
  CHECK(outcome(2).standing == Standing::wrong);
  save(scale_spec("[7]"));
  CHECK_MENTIONS(run(formatted("rm -r out;{}", kTune)).err, "Give the parameters a Default that works");
}

TEST_CASE_FIXTURE(SpecTuningBox, "answers come from generators and files, and a wrong one spoils no later run") {
  Json spec = scale_spec("[2, 1]");
  Json& answer = spec["KernelSpecification"]["ReferenceArguments"][0];
  answer = {{"TargetName", "y"}, {"FillType", "Generator"}, {"DataSource", "i % 7 + 3.01"}};
  const std::map<std::string, std::array<double, 2>> thresholds = {{"AbsoluteDifference", {9, 11}},
                                                                   {"SideBySideComparison", {0.009, 0.011}},
                                                                   {"SideBySideRelativeComparison", {0.003, 0.004}}};
  for (const auto& method : thresholds) {
    for (const double threshold : method.second) {
      answer.update({{"ValidationMethod", method.first}, {"ValidationThreshold", threshold}});
      save(spec);
      CHECK((run(formatted("rm -rf out;{}", kTune)).status == 0) == (threshold == method.second[1]));
    }
  }

  answer = {{"TargetName", "y"}, {"DataSource", "y{n}.npy"}};
  save(spec);
  write("y3.npy", npy_file<float>("<f4", "(3,)", {3, 4, 6}));
  CHECK_MENTIONS(run(formatted("rm -rf out;{}--size n=3", kTune)).err, "every candidate was rejected: 2 wrong-answer");
  write("y3.npy", npy_file<float>("<f4", "(3,)", {3, 4, 5}));
  ok(formatted("{}--size n=3", kTune));
  CHECK(trials().winner()->first == "scale VARIANT=1");
}

TEST_CASE_FIXTURE(SpecTuningBox, "several launches make one call, and a reference that fails stops the run") {
  Json spec = with_reference_kernel(scale_spec("[1, 2]"));
  Json& kernel = spec["KernelSpecification"];
  kernel["Launches"] = {{{"KernelName", "plain"}}, {{"Arguments", {"y", "x", "n"}}}};
  kernel["ReferenceKernel"]["Launches"] = {Json::object(), Json::object()};
  save(spec);
  ok(kTune);
  CHECK(trials().winner()->first == "scale VARIANT=1");
  CHECK_MENTIONS(outcome(2).failure, "element 0 of y is 3, not 6");
  CHECK_MENTIONS(run(formatted("rm -r out; FAULTS=launch-crash:plain{}", kTune)).err, "the reference fails at 1000");
}

TEST_CASE_FIXTURE(SpecTuningBox, "a search ends at the spec's budget, or once a mistake in the source is plain") {
  Json spec = scale_spec("range(10, 70)");
  spec["Budget"] = {{{"Type", "ConfigurationFraction"}, {"BudgetValue", 0.05}}};
  save(spec);
  ok("faulty hone tune --spec scale.json --out out");
  CHECK(trials().outcomes.size() == 3);
  const Run broken = run(formatted("rm -r out calls; FAULTS=compile-error:VARIANT{}", kTune));
  CHECK_MENTIONS(broken.err, "The first failure was compile");
  CHECK(count_lines(read_file(path() / "calls"), {"compile "}) < 40);
}

TEST_CASE_FIXTURE(SpecTuningBox,
                  "a compilation that outlasts the search does not keep the winner from being confirmed") {
  save(scale_spec());
  ok("FAULTS=compile-hang:VARIANT=1 FAULT_DEVICE=gpu faulty hone tune --spec scale.json --out out --budget 20s "
     "--timeout 10h -j 1");
  CHECK(trials().winner()->first == "scale VARIANT=0");
}

TEST_CASE_FIXTURE(SpecTuningBox, "shards merge, every command takes a spec, and an edit makes its results stale") {
  save(with_reference_kernel(scale_spec("[0, 1, 10, 11]")));
  write("sizes.csv", "\xef\xbb\xbfSizes to tune\r\n\r\nN;calls\r\n64;1\r\n5000;9\r\n");
  for (const char* shard : {"0", "1"})
    ok(
        formatted("FAULTS=slow:scale,quick:VARIANT=11 faulty hone tune --spec scale.json sizes.csv --budget 5m --shard "
                  "{}/2 --out part{}",
                  shard, shard));
  ok("hone merge part0 part1 --db out; hone db check --db out");
  CHECK(trials().outcomes.size() == 4);

  const std::string with = " --spec scale.json --db out ";
  const Json choice = parse_json(ok("hone lookup --json --size n=1000000" + with));
  CHECK(choice["parameters"]["VARIANT"] == 11);
  CHECK(choice["size_match"] == "range");
  const Records timed = csv_records(ok("hone bench --verify --baseline none -i 1 --size n=64,100" + with));
  REQUIRE(timed.size() == 2);
  CHECK(timed[1].at("kernel") == "scale VARIANT=11");
  CHECK(timed[1].at("baseline_kernel") == "scale VARIANT=0");
  CHECK(count_lines(ok("hone verify" + with), {"VARIANT=11,ok"}) == 2);
  CHECK_MENTIONS(run("FAULTS=launch-crash:VARIANT=11 faulty hone verify" + with).out, "5000,scale VARIANT=11,crash");
  CHECK_MENTIONS(ok(formatted("hone report --out page{}; cat page", with)), "2 winners");
  ok(formatted(
      "hone emit --format t4 --out t4{}; hone merge t4/*/*/*/*/n-64-* --family again --device-name card --db back",
      with));
  CHECK_MENTIONS(ok("hone db show --db back"), "VARIANT=11");
  CHECK_MENTIONS(run("hone emit --db out --out all").err, "leaving out scale, whose header needs --spec");

  write("scale.cl", formatted("{}// Changed.\n", kScaleSource));
  const Run stale = run("hone lookup" + with);
  CHECK_MENTIONS(stale.err, "are stale");
  CHECK_MENTIONS(stale.out, "VARIANT=0");
  CHECK_MENTIONS(run("hone emit --out ." + with).err, "has no results for this version of scale");
  ok("hone db prune" + with);
  CHECK(Store(path() / "out").files().empty());
}

TEST_CASE_FIXTURE(SpecTuningBox, "sizes that are missing, unknown or for another command are refused") {
  Json spec = scale_spec();
  spec["Sizes"][0].erase("Default");
  save(spec);
  const std::map<std::string, std::string> cases = {{"", "--size: n is missing"},
                                                    {"--size m=3", "Give --size n=N"},
                                                    {"-k 3", "'k' is not a size"},
                                                    {"--size n=x", "not a whole number"},
                                                    {"--size n=3 -r f64", "does not go with --spec"}};
  for (const auto& each : cases) {
    const Run refused = run(formatted("{}{}", kTune, each.first));
    CHECK(refused.status == 2);
    CHECK_MENTIONS(refused.err, each.second);
  }
  CHECK_FALSE(exists(path() / "calls"));
}

}  // namespace hone::test
