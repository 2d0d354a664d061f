// A command changes and sends only what it was asked to.
#include "core/input/archive.hpp"
#include "core/platform/disk_cache.hpp"
#include "database/results_json.hpp"
#include "database/store.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

Results results_on(const std::string& device, double other_time = 20) {
  Results results = gemm_results(made_up_gpu(device).identity,
                                 {{"m=8 n=8 k=8", {{tiled_config(4), 15}, {tiled_config(8), other_time}}}});
  results.problems.begin()->second.add(tiled_config(16), Outcome::failed("compile", "secret_name is not declared"));
  results.problems.begin()->second.add(tiled_config(32), Outcome::timed(90));
  return results;
}

struct FilesBox : Sandbox {
  FilesBox() {
    write("one.json", results_text(results_on("Card H100")));
    write("two.json", results_text(results_on("Card A100")));
    ok("hone merge one.json two.json --db db");
  }

  [[nodiscard]] std::string packed() const {
    std::string all;
    for_each_archived(path() / "pack.zip",
                      [&](const std::string& name, const std::string& text) { all += name + text; });
    return all;
  }
};

}  // namespace

TEST_CASE_FIXTURE(FilesBox, "removing or pruning one device leaves another's backups and linked folders alone") {
  ok("mkdir db/backup team; cp one.json db/backup; cp one.json team; ln -s ../team db/team");
  for (const std::string command : {"prune", "remove"}) {
    ok(formatted("hone db {} --db db --device A100", command));
    ok("cmp one.json db/backup/one.json; cmp one.json team/one.json; cmp one.json db/gemm/f32/amd/card-h100*");
  }
  CHECK(count_lines(ok("hone db list --db db"), {"A100"}) == 0);
  const auto before = contents("db");
  for (const std::string name : {"''", "' '", "1"}) CHECK(run("hone db remove --db db --device " + name).status != 0);
  CHECK(contents("db") == before);
}

TEST_CASE_FIXTURE(FilesBox,
                  "an output replaces only a file of its kind that Hone wrote, and stays out of the database") {
  for (const std::string command :
       {"report --db db --out", "db pack --db db --out", "bench --family axpy -n 9 -i 1 --junit"}) {
    write("file", "my thesis");
    CHECK(run(formatted("hone {} file", command)).status == 1);
    CHECK(read_file(path() / "file") == "my thesis");
    ok(formatted("rm file; hone {} file; hone {} file", command, command));
  }
  const auto before = contents("db");
  CHECK(run("hone emit --db db --format t4 --out db").status != 0);
  CHECK(contents("db") == before);
}

TEST_CASE_FIXTURE(FilesBox, "a pack has no kernel of the user's unless it is named, and of a failure only its kind") {
  Results own{{"moonshot", 1, Precision::f32, made_up_gpu().identity}, Origin::spec()};
  own.problems["n=1"].add("moonshot V=1", Outcome::confirmed(1));
  write("own.json", results_text(own));
  ok("hone merge own.json --db db; hone db pack --db db --out pack.zip");
  for (const char* part : {"H100", "A100", "\"compile\""}) CHECK_MENTIONS(packed(), part);
  for (const char* part : {"moonshot", "secret_name"}) CHECK_FALSE(contains(packed(), part));
  ok("hone db pack --db db --family moonshot --out pack.zip");
  CHECK_MENTIONS(packed(), "moonshot");

  ok("faulty hone tune --family axpy --precision f32 -n 1000 --budget 5s --out db --pack pack.zip");
  CHECK_MENTIONS(packed(), "axpy/f32");
  for (const char* part : {"moonshot", "gemm"}) CHECK_FALSE(contains(packed(), part));
}

TEST_CASE_FIXTURE(FilesBox, "a file that is replaced at the same size and time is read anew") {
  const auto winner = [&](double other_time) {
    const Results results = results_on("Card H100", other_time);
    write_file(Store(path() / "db").path_of(results.subject), results_text(results));
    return ok(
        "touch -d @1 db/gemm/f32/amd/*; HONE_CACHE=tables hone lookup --db db --device 'Card H100' -m 8 -n 8 -k 8");
  };
  CHECK_MENTIONS(winner(30), tiled_config(4));
  CHECK_MENTIONS(winner(10), tiled_config(8));
}

TEST_CASE_FIXTURE(Sandbox, "the cache stays within its limit, and removes nothing but its own entries") {
  write("cache/notes.txt", std::string(100, 'n'));
  const DiskCache cache(path() / "cache", 20'000);
  for (int i = 0; i < 100; ++i) cache.keep(formatted("key {}", i), std::string(1000, 'x'));
  size_t bytes = 0;
  for (const auto& file : contents("cache")) bytes += file.second.size();
  CHECK(bytes < 25'000);
  CHECK(bytes > 5000);
  CHECK(exists(path() / "cache/notes.txt"));
}

}  // namespace hone::test
