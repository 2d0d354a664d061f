// Results as other tuners write them and as users post them. The fuzzer's seeds serve as the samples.
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

struct ForeignBox : Sandbox {
  [[nodiscard]] Records winners(std::string_view arguments) const {
    return csv_records(ok(
        formatted("rm -rf db; seeds=$SOURCE/tests/fuzz/seeds/results; hone merge --db db {} >&2; hone db show --db db",
                  arguments)));
  }

  [[nodiscard]] std::string winner(std::string_view arguments) const { return winners(arguments).at(0).at("config"); }
};

}  // namespace

TEST_CASE_FIXTURE(ForeignBox, "Kernel Tuner's files are ranked by time") {
  CHECK_MENTIONS(winner("$seeds/kernel-tuner-objective.json"), "bx=32");
  CHECK_MENTIONS(winner("$seeds/kernel-tuner-nan.json"), "bx=32");
  CHECK_MENTIONS(winner("$seeds/kernel-tuner-xgemm.json"), "MWG=32");
  CHECK_MENTIONS(winner("$seeds/kernel-tuner-output-list.json --family blur --device-name Card"), "block=64");
  CHECK(run("hone replay $SOURCE/tests/fuzz/seeds/results/kernel-tuner-xgemm.json").status == 0);
}

TEST_CASE_FIXTURE(ForeignBox, "results without a time are refused") {
  write("scores.json", R"({"schema_version": "1.0.0", "results": [{"configuration": {"block": 32}, "times": {},
    "invalidity": "correct", "objectives": ["score"], "measurements": [{"name": "score", "value": 0.9, "unit": ""}]}]})");
  const Run merged = run("hone merge scores.json --family blur --device-name Card --db db");
  CHECK(merged.status == 1);
  CHECK(count_lines(merged.err, {"scores.json", "time"}) == 1);
}

TEST_CASE_FIXTURE(ForeignBox, "CLBlast's old headers and posted archives are read") {
  const Records old = winners("$seeds/clblast-1.1-header.txt");
  CHECK(old.at(0).at("family") == "trsv_routine");
  CHECK_MENTIONS(old.at(0).at("config"), "TRSV_BLOCK_SIZE=24");
  CHECK(winners("$seeds/tuner-results.zip").size() == 1);
  write("posted/xaxpy.json", ClblastFile{}.text());
  ok("tar czf posted.tar.gz posted");
  CHECK(winners("posted.tar.gz") == winners("posted"));
}

TEST_CASE_FIXTURE(ForeignBox, "a vendor's name or mark does not make another device") {
  write("in/1.json", ClblastFile{.device = {"GPU", "AMD", "gfx1100", "AMD Radeon(TM) RX 7900 XTX"}}.text());
  write("in/2.json", ClblastFile{.device = {"GPU", "AMD", "gfx1100", "Radeon RX 7900 XTX"}}.text());
  CHECK(winners("in").size() == 1);
}

TEST_CASE_FIXTURE(ForeignBox, "an AMD device without a board name is emitted for its architecture") {
  write("in.json", ClblastFile{.device = {"GPU", "AMD", "gfx906", ""}}.text());
  CHECK(winners("in.json").size() == 1);
  CHECK_MENTIONS(ok("hone emit --db db --format clblast --out tree >&2; cat $(find tree -name xaxpy_32.hpp)"),
                 "\"gfx906\"");
}

TEST_CASE_FIXTURE(ForeignBox, "huge inputs are refused in little memory") {
  ok("echo '{' >large.json; truncate -s 1073741825 large.json; (echo '['; yes 0, | head -c 60000000; echo '0]') | gzip "
     "-1 >dense.json.gz");
  for (const char* file : {"large.json", "dense.json.gz"}) {
    const Run merged = run(formatted("ulimit -v 900000; hone merge --db db {}", file));
    CHECK_MESSAGE(count_lines(merged.err, {file, "more than"}) + count_lines(merged.err, {file, "larger than"}) == 1,
                  merged.err);
  }
}

}  // namespace hone::test
