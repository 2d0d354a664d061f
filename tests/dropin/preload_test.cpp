// libhone_clblast under programs that were written for CLBlast.
#include "tests/support/support.hpp"

#ifdef HONE_HAS_CLBLAST

namespace hone::test {
namespace {

constexpr std::string_view kPreloaded = "HONE_LOG=log LD_PRELOAD=$BUILD/lib/libhone_clblast.so ";

bool lacks_clblast_tests() { return !exists(Path("/usr/bin/clblast_test_xaxpy")); }

}  // namespace

TEST_CASE_FIXTURE(Sandbox, "a preloaded program sees CLBlast's statuses and results, ") {
  const std::string plain = ok("hone-test-clblast-client");
  const std::string preloaded = ok(formatted("{}hone-test-clblast-client", kPreloaded));
  CHECK(preloaded == plain);
  CHECK_MENTIONS(preloaded, "values 10 6 9 11");
  CHECK_MENTIONS(preloaded, "reversed 0 4 3 2 1\nunusual 0 0 -1009 6 60 27 74\nreferences 1\n");
  CHECK(csv_records(ok("hone problems log")).size() >= 5);
  CHECK(ok(formatted("HONE_CACHE=old POCL_EXTRA_BUILD_FLAGS=-cl-std=CL1.1 {}hone-test-clblast-client", kPreloaded)) ==
        preloaded);
  CHECK_MENTIONS(ok(formatted("HONE_DATABASE=nowhere {}hone-test-clblast-client", kPreloaded)), "statuses -2041");
}

TEST_CASE_FIXTURE(Sandbox, "under CLBlast's name, Hone alone gives a program CLBlast's statuses and results") {
  const std::string renamed = "HONE_LOG=log LD_LIBRARY_PATH=$BUILD/lib/hone/clblast ";
  const std::string libraries = ok(renamed + "ldd $BUILD/bin/hone-test-clblast-client");
  CHECK(count_lines(libraries, {"libclblast"}) == 1);
  CHECK_MENTIONS(libraries, "hone/clblast/libclblast.so.1");

  // The first line shows CLBlast's parameters, which Hone's kernels do not have.
  const std::string plain = ok("hone-test-clblast-client");
  const std::string replaced = ok(renamed + "hone-test-clblast-client");
  CHECK(replaced.substr(replaced.find('\n')) == plain.substr(plain.find('\n')));
  CHECK(csv_records(ok("hone problems log")).size() >= 5);
}

TEST_CASE_FIXTURE(Sandbox, "CLBlast's own tests pass" * doctest::skip(lacks_clblast_tests())) {
  for (const std::string_view routine : {"dotc", "geru", "omatcopy", "hemm", "hpr2"}) {
    const std::string output = ok(formatted("rm -f log; {}clblast_test_x{} -q", kPreloaded, routine));
    CHECK(count_lines(output, {" 0 test(s) failed"}) == count_lines(output, {"Completed all"}));
    CHECK(count_lines(output, {"Completed all"}) > 0);
    CHECK(count_lines(read_file(path() / "log"), {"hone ", "precision=c32"}) > 0);
  }
}

}  // namespace hone::test

#endif
