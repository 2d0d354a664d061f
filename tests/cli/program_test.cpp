// Tuning a program in one command, and the user's database.
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

struct UserBox : Sandbox {
  static constexpr std::string_view kClient = "hone-test-client 1 40 70 50 30";
  static constexpr std::string_view kDamaged = "data/hone/gemm/f32/x/broken.json";

  [[nodiscard]] Run tune(std::string_view program) const {
    return run(formatted("HONE_CACHE=cache faulty hone tune --budget 8s --timeout 1m -- {}", program));
  }
  [[nodiscard]] Json lookup(std::string_view flags = "") const {
    return parse_json(ok(formatted("hone lookup -m 70 -n 50 -k 30 --json {}", flags)));
  }
};

}  // namespace

TEST_CASE_FIXTURE(UserBox, "one command tunes a program, whose next run needs no variable and compiles nothing") {
  const Run tuned = tune(kClient);
  REQUIRE_MESSAGE(tuned.status == 0, tuned.err);
  CHECK(count_lines(tuned.out, {"100%", "gemm", "70x50x30"}) == 1);
  CHECK_MENTIONS(tuned.out, formatted("Run: {}", kClient));
  CHECK(lookup()["size_match"] == "exact");
  CHECK(csv_records(ok("hone db show")).size() == 1);
  ok(formatted("rm calls; HONE_CACHE=cache faulty {}", kClient));
  const std::string calls = read_file(path() / "calls");
  CHECK(count_lines(calls, {"compile -D"}) == 0);
  CHECK(count_lines(calls, {"launch ", std::string(trim(lookup()["launches"][0]["options"].get<std::string>()))}) >=
        40);

  // An offset changes nothing, and a database that is named replaces the user's.
  CHECK(lookup("--offset_a 64")["config"] == lookup()["config"]);
  CHECK(lookup("--offset_a 64")["size_match"] == "exact");
  CHECK_FALSE(contains(ok("mkdir other; HONE_DATABASE=other hone lookup -m 70 -n 50 -k 30"), "data/hone"));

  ok("hone db pack --out post.zip; hone merge post.zip --db copy; hone report --out page.html");
  CHECK(lookup("--no-builtin --db copy")["size_match"] == "exact");
  CHECK_FALSE(contains(ok("cat copy/gemm/*/*/*.json"), "calls"));
  write("data/hone/notes.txt", "mine");
  ok("hone db clear");
  CHECK(lookup()["size_match"] != "exact");
  CHECK(exists(path() / "data/hone/notes.txt"));
}

TEST_CASE_FIXTURE(UserBox, "a program that cannot start or makes no call is refused, and its words stay text") {
  CHECK_MENTIONS(tune("./nothing").err, "cannot start ./nothing");
  const Run idle = tune("echo '$(touch made)' --budget");
  CHECK(idle.status == 1);
  CHECK(idle.out == "$(touch made) --budget\n");
  CHECK_MENTIONS(idle.err, "made no call");
  CHECK_FALSE(exists(path() / "made"));
}

TEST_CASE_FIXTURE(UserBox, "a program for CLBlast is run on the drop-in, and told how to do that again" *
                               doctest::skip(!exists(Path(HONE_BINARY_DIR "/bin/hone-test-clblast-client")))) {
  const Run tuned = tune("hone-test-clblast-client");
  REQUIRE_MESSAGE(tuned.status == 0, tuned.err);
  CHECK(count_lines(tuned.out, {"Run: LD_LIBRARY_PATH=", "hone/clblast", "hone-test-clblast-client"}) == 1);
  CHECK_FALSE(csv_records(ok("hone db list")).empty());
}

TEST_CASE_FIXTURE(UserBox, "a program goes on without a damaged or newer database, and says so once") {
  for (const char* text : {R"({"format": )", R"({"format": "hone-results", "schema": 999})"}) {
    write(kDamaged, text);
    const Run ran = run("hone-test-client 4 3 70 50 30");
    CHECK(ran.status == 0);
    CHECK(count_lines(ran.err, {}) == 1);
    CHECK_MENTIONS(ran.err, kDamaged);
  }
  CHECK_MENTIONS(tune(kClient).err, "hone db clear");
  ok("hone db clear");
  CHECK(run(kClient).err.empty());
}

TEST_CASE_FIXTURE(Sandbox, "a language model's log folds into few problems" * doctest::skip(lacks_shared_data())) {
  ok(formatted("hone plan {} --out plans", utf8(shared_data("../faults/files/llm-calls.log.gz"))));
  size_t problems = 0;
  for (const auto& plan : contents("plans/plans")) problems += parse_json(plan.second)["problems"].size();
  CHECK(2 * problems <
        csv_records(ok(formatted("hone problems {}", utf8(shared_data("../faults/files/llm-calls.log.gz"))))).size());
}

}  // namespace hone::test
