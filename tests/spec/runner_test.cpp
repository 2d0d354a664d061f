// Specs whose Runner is a shell script. No OpenCL driver is in reach.
#include "database/store.hpp"
#include "tests/spec/specs.hpp"

namespace hone::test {
namespace {

// The best TILE is BEST. Each TILE above 10 has a fault of its own, and is quick.
constexpr std::string_view kAnswer = R"script(
answer() {
  local time=$(( $1 > 10 ? 1 : 100 + 30 * ($1 - BEST) ** 2 )) verdict='"correct": true,'
  echo "some chatter"
  case $1 in
    11) kill -SEGV $$ ;;
    12) sleep 1000 ;;
    13) echo '{"time_us": 1, "corr'; return ;;
    14) verdict= ;;
    15) verdict='"correct": false,' ;;
    16) verdict='"error": "out of registers",' ;;
    17) time=0 ;;
    18) verdict='"correct": "yes",' ;;
  esac
  # Fast, but wrong for odd sizes.
  if [[ $1 == 10 ]]; then time=50; (( $2 % 2 == 0 )) || verdict='"correct": false,'; fi
  printf '{%s "time_us": %s, %s "device": "%s"}\r\n' "$3" "$time" "$verdict" "$DEVICE"
}
)script";

struct RunnerBox : SpecBox {
  RunnerBox() {
    write("once.sh", formatted("{}answer $1 $2", kAnswer));
    write("built.sh", formatted("{}answer $(cat $1/tile) $2", kAnswer));
    write("many.sh", formatted("{}{}", kAnswer, R"script(echo >>starts
      field() { sed -E "s/.*\"$1\":([0-9]+).*/\1/" <<<"$request"; }
      while read -r request; do answer $(field TILE) $(field n) "\"id\": $(field id),"; done)script"));
  }

  void describe(const std::vector<int>& tiles, const Json& runner) const {
    write("tiles.json",
          json_text({{"Sizes", {{{"Name", "n"}, {"Default", 1000}}}},
                     {"ConfigurationSpace", {{"TuningParameters", {{{"Name", "TILE"}, {"Values", tiles}}}}}},
                     {"Runner", runner}}));
  }
  [[nodiscard]] Run hone(std::string_view arguments, std::string_view variables = "DEVICE='Apple M3' BEST=3") const {
    return run(formatted("mkdir -p none; OCL_ICD_VENDORS=$PWD/none {} hone {}", variables, arguments));
  }
  [[nodiscard]] Trials trials() const {
    return Store(path() / "out").load().results().begin()->second.problems.at("n=1000");
  }

  static constexpr std::string_view kTune = "tune --spec tiles.json --out out --budget 1h --timeout 10s";
  const Json once = {{"Command", {"bash", "once.sh", "{TILE}", "{n}"}}};
};

}  // namespace

TEST_CASE_FIXTURE(RunnerBox, "a crash, a hang, a garbled reply or none of a verdict costs one candidate") {
  const std::map<int, std::string> failures = {{11, "crash: bash ended with Segmentation"},
                                               {12, "timeout"},
                                               {13, "is not a JSON object"},
                                               {14, R"(lacks "correct")"},
                                               {15, "wrong-answer"},
                                               {16, "out of registers"},
                                               {17, R"(lacks a "time_us")"},
                                               {18, R"(lacks "correct")"}};
  for (const Json& runner : {once, Json{{"Command", {"bash", "many.sh"}}, {"Persistent", true}}}) {
    describe({11, 1, 2, 3, 4, 12, 13, 14, 15, 16, 17, 18}, runner);
    const Run tuned = hone(kTune);
    REQUIRE_MESSAGE(tuned.status == 0, tuned.err);
    CHECK(trials().winner()->first == "tiles TILE=3");
    CHECK(trials().winner()->second.microseconds == 100);
    for (const auto& failure : failures)
      CHECK_MENTIONS(trials().outcomes.at(formatted("tiles TILE={}", failure.first)).failure, failure.second);
    ok("rm -r out");
  }
  CHECK(std::stoi(ok("wc -l <starts")) < 16);
}

TEST_CASE_FIXTURE(RunnerBox, "each configuration is built in a folder of its own, and a failed build is recorded") {
  describe({1, 2, 3, 4},
           {{"Command", {"bash", "built.sh", "{build}", "{n}"}},
            {"Build",
             {"bash", "-c", "[ $0 != 4 ] || {{ echo 'a.c:1: error: too large'; exit 1; }}; echo $0 >$1/tile", "{TILE}",
              "{build}"}}});
  const Run tuned = hone(kTune);
  REQUIRE_MESSAGE(tuned.status == 0, tuned.err);
  CHECK(trials().winner()->first == "tiles TILE=3");
  CHECK_MENTIONS(trials().outcomes.at("tiles TILE=4").failure,
                 "compile: bash ended with status 1: a.c:1: error: too large");
  CHECK(csv_records(hone("bench --spec tiles.json --db out --verify --baseline none").out).at(0).at("us") == "100.00");
  CHECK(hone("verify --spec tiles.json --db out --size n=7").status == 0);
  CHECK_MENTIONS(hone("lookup --spec tiles.json --db out -n 7").out, "TILE=3");
}

TEST_CASE_FIXTURE(RunnerBox, "ten users' results merge, review and compile into a header that takes a device's name") {
  describe({1, 2, 3, 4, 10}, once);
  for (int user = 0; user < 10; ++user) {
    const std::string device = user < 5 ? formatted("DEVICE='Apple M{}' BEST={}", user, user == 0 ? 1 : 2)
                                        : formatted("DEVICE='AMD Radeon RX {}00' BEST=4", 70 + user);
    REQUIRE(
        hone(formatted("tune --spec tiles.json --out user{0} --pack {0}.zip --budget 1h --timeout 10m", user), device)
            .status == 0);
  }
  CHECK_MENTIONS(ok("hone merge [0-8].zip --db db; hone db review 9.zip --db db; hone merge 9.zip --db db"),
                 "Radeon RX 7900");
  write("main.c", R"(#include "tiles.h"
    int main(int argc, char** argv) {
      hone_tuned t;
      for (int i = 1; i < argc; ++i) {
        for (size_t n = 999; n <= 1000; ++n) printf("%g ", tiles_lookup(argv[i], n, &t) == 0 ? t.parameters[TILES_TILE] : -1);
      }
    })");
  CHECK(ok("hone emit --spec tiles.json --db db --out . >&2; cc -std=c99 -Wall -Werror main.c\n"
           "./a.out 'Apple M0' 'Apple M9 Ultra' 'AMD Radeon(TM) RX 9070'") == "1 10 2 10 4 10 ");
  CHECK_MENTIONS(ok("hone lookup --spec tiles.json --db db --device 'Apple M9 Ultra' -n 999"), "TILE=2");
}

TEST_CASE_FIXTURE(RunnerBox, "a reply needs no verdict only on request, and such results are kept apart") {
  describe({1, 14, 15}, once);
  REQUIRE(hone(formatted("{} --unchecked", kTune)).status == 0);
  CHECK(trials().winner()->first == "tiles TILE=14");
  CHECK(hone("emit --spec tiles.json --db out --out .").status == 1);
  CHECK_MENTIONS(ok("hone emit --spec tiles.json --db out --out . --unchecked; cat tiles.h"), "were not checked");
}

TEST_CASE_FIXTURE(RunnerBox, "a Runner's mistakes are named") {
  const std::map<std::string, Json> mistakes = {
      {"No shell is involved", {{"Command", "./bench {TILE} {n}"}}},
      {"'{TYLE}' has braces around", {{"Command", {"bash", "{TYLE}"}}}},
      {"lacks {n}", {{"Command", {"bash", "{TILE}"}}}},
      {"Build: has no {build}", {{"Command", {"bash", "{TILE}", "{n}"}}, {"Build", {"make"}}}},
      {"cannot start", {{"Command", {"./absent", "{TILE}", "{n}"}}}}};
  for (const auto& mistake : mistakes) {
    describe({1, 2}, mistake.second);
    CHECK_MENTIONS(hone(kTune).err, mistake.first);
  }
  describe({1, 2}, once);
  CHECK_MENTIONS(hone(kTune, "BEST=1").err, R"(lacks "device")");
  CHECK(hone(formatted("{} --device 'My board'", kTune), "BEST=1").out.starts_with("My board\n"));
}

TEST_CASE_FIXTURE(Sandbox, "the Vulkan example goes from its shader to a tuned program" *
                               doctest::skip(!exists(Path("/usr/bin/glslangValidator")))) {
  const std::string output =
      ok(R"(cp -r $SOURCE/examples/vulkan .; export VK_ICD_FILENAMES=$(ls /usr/share/vulkan/icd.d/lvp_icd*)
    vulkan/build.sh --size n=100000 --budget 1h --timeout 10m; readelf -d vulkan/smooth)");
  CHECK_MENTIONS(output, "Tuned on llvmpipe");
  CHECK_MENTIONS(output, "0 0 9 0 0 becomes 0 3 3 3 0");
  CHECK_FALSE(contains(output, "OpenCL"));
}

}  // namespace hone::test
