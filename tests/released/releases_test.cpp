// What users stored with a release still opens; README.md describes the files.
#include "core/json.hpp"
#include "kernels/catalogue.hpp"
#include "tests/support/support.hpp"
#include "tuner/plan.hpp"

namespace hone::test {
namespace {

struct ReleaseBox : Sandbox {
  /// Calls `check` with each release that has the file, copied to release/.
  template <typename Check>
  void for_each_release(const Path& file, const Check& check) const {
    size_t releases = 0;
    for (const auto& entry : std::filesystem::directory_iterator(Path(HONE_SOURCE_DIR) / "tests/released")) {
      if (!exists(entry.path() / file)) continue;
      INFO(entry.path().filename().string());
      ok(formatted("rm -rf *; cp -r '{}' release", entry.path().string()));
      check();
      ++releases;
    }
    CHECK(releases > 0);
  }

  [[nodiscard]] std::string released(const Path& name) const { return read_file(path() / "release" / name); }

  /// Later releases may add columns, but keep the rows and their cells.
  void check_same_rows(const std::string& command, const Path& expected) const {
    const Records before = csv_records(released(expected));
    const Records now = csv_records(ok(command));
    REQUIRE(now.size() == before.size());
    for (size_t row = 0; row < now.size(); ++row) {
      for (const auto& cell : before[row]) CHECK(now[row].at(cell.first) == cell.second);
    }
  }
};

}  // namespace

TEST_CASE_FIXTURE(ReleaseBox, "a release's results and databases open whole, and merge") {
  for_each_release("database", [&] {
    for (const std::string folder : {"results", "database"}) {
      check_same_rows("hone db show --all --db release/" + folder, folder + ".out");
      ok("hone db check --db release/" + folder);
    }
    check_same_rows("hone merge release/results release/database --db new >&2; hone db show --all --db new",
                    "database.out");
    check_same_rows("hone merge new --db release/database >&2; hone db show --all --db release/database",
                    "database.out");
    CHECK(contents("release/database") == contents("new"));
  });
}

TEST_CASE_FIXTURE(ReleaseBox, "a release's spec still finds its results, at the sizes that were tuned") {
  for_each_release("spec", [&] {
    const auto lookup = [&](std::string_view sizes) {
      return parse_json(ok(
          formatted("hone lookup --json --spec release/spec/rows.json --db release/database --device EPYC {}", sizes)));
    };
    CHECK(lookup("")["size_match"] == "exact");
  });
}

TEST_CASE_FIXTURE(ReleaseBox, "a release's plans, suites and logs are read as before") {
  for_each_release("plan.json", [&] {
    check_same_rows("hone problems release/calls.log", "calls.log.out");
    check_same_rows("hone problems --suite release/suites.json:mine", "suites.json.out");
    const tuner::TuningPlan plan = tuner::read_plan(path() / "release/plan.json", kernels::catalogue());
    CHECK(parse_json(tuner::plan_text(plan.at(0))) == parse_json(released("plan.json")));
  });
}

}  // namespace hone::test
