// Tuning from inside a program.
#include "tests/spec/specs.hpp"

namespace hone::test {

TEST_CASE_FIXTURE(SpecBox, "a program tunes a kernel that it carries, past a crash, and can cancel") {
  save(scale_spec("[0, 7, 2, 1]"));
  const auto start = [&](int reports) {
    return ok(formatted(
        "FAULTS=slow:scale,quick:VARIANT=1,quick:VARIANT=2 faulty hone-test-tuning-client scale.json scale.cl {}",
        reports));
  };
  CHECK(start(1) == "tuned 0 -DVARIANT=0\nstatus 8 problems 0\ntuned 0 -DVARIANT=0\n");
  CHECK(start(0) == "tuned 0 -DVARIANT=0\nstatus 0 problems 1\ntuned 1 -DVARIANT=1\n");
  CHECK(start(0) == "tuned 1 -DVARIANT=1\nstatus 0 problems 0\ntuned 1 -DVARIANT=1\n");
}

TEST_CASE_FIXTURE(SpecBox, "a failure in tuning comes back as a status") {
  save(scale_spec("[8]"));
  const Run failed = run("hone-test-tuning-client scale.json scale.cl 0");
  CHECK_MENTIONS(failed.out, "status 7");
  CHECK_MENTIONS(failed.err, "no such variant");
}

TEST_CASE_FIXTURE(Sandbox, "hone-worker needs only OpenCL and the C++ runtime") {
  const std::string needed = ok("readelf --dynamic $BUILD/lib/hone/hone-worker | grep NEEDED");
  size_t known = 0;
  for (const char* name : {"libOpenCL", "libstdc++", "libgcc_s", "libm.", "libc.", "ld-linux"})
    known += count_lines(needed, {name});
  CHECK_MESSAGE(known == count_lines(needed, {}), needed);
}

}  // namespace hone::test
