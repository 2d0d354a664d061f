// What libhone asks of the driver, seen from under the OpenCL calls.
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

struct Client : Sandbox {
  /// The driver's calls during a run that has to succeed.
  [[nodiscard]] std::string calls(std::string_view variables, std::string_view arguments = "1 1 70 50 30") const {
    ok(formatted("rm -f calls; HONE_CACHE=cache {} faulty hone-test-client {}", variables, arguments));
    return read_file(path() / "calls");
  }
};

}  // namespace

TEST_CASE_FIXTURE(Client, "threads that make their first call at once compile each program once") {
  const std::string log = calls("", "8 3 70 50 30");
  CHECK(count_lines(log, {"compile -D", "A_ALONG_K"}) == 1);
  CHECK(count_lines(log, {"launch ", "A_ALONG_K"}) == 24);
}

TEST_CASE_FIXTURE(Client, "the disk cache spares a second process the compiler, unless it cannot be trusted") {
  CHECK(count_lines(calls(""), {"compile -D"}) > 0);
  CHECK(count_lines(calls(""), {"compile -D"}) == 0);
  CHECK(count_lines(calls("FAULT_DEVICE=driver=9"), {"compile -D"}) > 0);
  ok("for file in cache/*; do truncate -s -100 $file; done");
  CHECK(count_lines(calls(""), {"compile -D"}) > 0);
  CHECK(count_lines(calls(""), {"compile -D"}) == 0);
  // A file in the folder's place cannot be written to even by root.
  ok("rm -r cache; touch cache");
  CHECK(count_lines(calls(""), {"compile -D"}) > 0);
}

TEST_CASE_FIXTURE(Client, "the folders that a program sets win over the variables") {
  CHECK(count_lines(calls("HONE_DATABASE=nowhere CLIENT_DATABASE= CLIENT_CACHE=own"), {"compile -D"}) > 0);
  CHECK(count_lines(calls("CLIENT_CACHE=own"), {"compile -D"}) == 0);
  CHECK(count_lines(calls("CLIENT_CACHE="), {"compile -D"}) > 0);
  CHECK_FALSE(exists(path() / "cache"));
  CHECK_MENTIONS(run("CLIENT_DATABASE=nowhere hone-test-client 1 1 8 8 8").err, "status 4: hone_set_database: nowhere");
}

TEST_CASE_FIXTURE(Client, "a warm call only launches") {
  static_cast<void>(calls("", "1 1 8 8 9000"));
  const std::string once = calls("", "1 1 8 8 9000");
  const std::string often = calls("", "1 20 8 8 9000");
  for (const char* call : {"query", "allocate", "create", "load"})
    CHECK(count_lines(often, {call}) == count_lines(once, {call}));
  CHECK(count_lines(often, {"launch"}) == 20 * count_lines(once, {"launch"}));
}

TEST_CASE_FIXTURE(Client, "a kernel that the driver refuses gives way to the next") {
  CHECK(count_lines(calls("FAULTS=compile-error:ROW_TILES"), {"launch ", "gemm_tiled"}) == 1);
  CHECK(count_lines(calls("FAULTS=launch-error:gemm_blocked"), {"launch ", "gemm_tiled"}) == 1);
}

TEST_CASE_FIXTURE(Client, "HONE_LOG records each call as a workload") {
  static_cast<void>(calls("HONE_LOG=log", "2 3 70 50 30"));
  const Records problems = csv_records(ok("hone problems log"));
  REQUIRE(problems.size() == 1);
  CHECK(problems[0].at("calls") == "6");
  CHECK(problems[0].at("n") == "50");
}

TEST_CASE_FIXTURE(Client, "a damaged database and a missing precision each get a clear error") {
  write("db/gemm/f32/x/broken.json", "{\"format\": ");
  CHECK(count_lines(run("HONE_DATABASE=db hone-test-client 1 1 8 8 8").err,
                    {"status 4: HONE_DATABASE: ", "db/gemm/f32/x/broken.json"}) == 1);
  CHECK_MENTIONS(run("HONE_DATABASE=nowhere hone-test-client 1 1 8 8 8").err, "nowhere: no such database folder");
  const std::string refusal = run("FAULT_DEVICE=no-fp64 faulty hone-test-client 1 1 8 8 8 f64").err;
  CHECK(count_lines(refusal, {"status 3", "does not support f64"}) == 1);
}

TEST_CASE_FIXTURE(Client, "calls work while the process exits") {
  CHECK(ok("hone-test-late-client new") == "0\n");
  CHECK(count_lines(ok("hone-test-late-client error"), {"1 ", "lda"}) == 1);
  ok("for run in 1 2 3; do hone-test-late-client thread; done");
}

TEST_CASE_FIXTURE(Client, "a log that cannot be written stops, and the application goes on") {
  ok("hone-test-client 1 1 8 8 8");
  ok("set -o pipefail; HONE_LOG=/dev/stdout hone-test-client 1 3000 8 8 8 | head -1");
  // The limit is above the size of any file that the driver writes.
  ok("truncate -s 100M log; ulimit -f 102400; HONE_LOG=log hone-test-client 1 9 8 8 8");
  ok("mkfifo unread; HONE_LOG=unread hone-test-client 1 9 8 8 8");
}

TEST_CASE_FIXTURE(Client, "a cold call prints nothing") {
  CHECK(run("HONE_CACHE=cache POCL_KERNEL_CACHE=0 hone-test-client 1 1 70 50 30").err == "");
}

TEST_CASE_FIXTURE(Client, "a probe that could not run is not remembered as a missing feature") {
  // With its optimiser on, PoCL miscompiles the conditional barriers of kernels that are meant for NVIDIA.
  const auto probes = [&](std::string_view faults) {
    return count_lines(
        calls(formatted(
            "POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable FAULT_DEVICE='gpu nvidia group=256 local=32768' FAULTS={}",
            faults)),
        {"launch", "probe"});
  };
  CHECK(probes("launch-error:probe") > 0);
  CHECK(probes("") > 0);
  CHECK(probes("") == 0);
}

}  // namespace hone::test
