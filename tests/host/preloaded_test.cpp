// libhone_blas under a program that knows only CBLAS.
#include "database/store.hpp"
#include "library/host/crossover.hpp"
#include "runtime/opencl/devices.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

struct PreloadBox : Sandbox {
  /// The program has to succeed. Returns how many kernels it launched.
  size_t launches(std::string_view variables, std::string_view words) {
    last =
        run(formatted(": >calls; OPENBLAS_NUM_THREADS=1 FAULT_LOG=calls {} LD_PRELOAD=$BUILD/lib/libhone_blas.so:"
                      "$BUILD/lib/libfaulty_driver.so hone-test-blas-client {}",
                      variables, words));
    CHECK_MESSAGE(last.status == 0, variables, " ", words, "\n", last.err);
    return count_lines(read_file(path() / "calls"), {"launch "});
  }

  /// For gemm in f64, the sizes at which the device won are positive.
  void store_crossover(host::HostKind blas, std::initializer_list<int64_t> sizes) const {
    const Family& family = kernels::offload::family();
    Results results{{std::string(family.name), family.version, Precision::f64, describe(find_device("")).identity}};
    for (const int64_t size : sizes) {
      const auto problem = host::offload_problem(host::routine_named("gemm"), Precision::f64, blas, std::abs(size));
      Trials& trials = results.problems[family.routine->filed_as(problem.value())];
      trials.add("host", Outcome::confirmed(100));
      trials.add("device", Outcome::confirmed(size > 0 ? 95 : 105));
    }
    Database database;
    database.add(results);
    Store(path() / "data/hone").merge(database);
  }

  Run last = {};
};

}  // namespace

TEST_CASE_FIXTURE(PreloadBox, "HONE_OFFLOAD decides, and a program that cannot gain never opens a device") {
  CHECK(launches("HONE_OFFLOAD=always", "5") > 0);
  CHECK(last.err == "");
  for (const char* variables : {"", "HONE_OFFLOAD=never", "HONE_OFFLOAD=sometimes"}) {
    launches(variables, "5 200");
    CHECK(read_file(path() / "calls") == "");
  }
  CHECK(count_lines(last.err, {"HONE_OFFLOAD is 'sometimes'"}) == 1);
}

TEST_CASE_FIXTURE(PreloadBox, "a call is offloaded from the crossover that was measured against such a BLAS") {
  using namespace kernels::offload;
  store_crossover({kMkl, 1}, {128, 192});
  store_crossover({kOtherBlas, 1, 450'000}, {128, 192});
  CHECK(launches("", "200") == 0);
  store_crossover({kOpenBlas, 4}, {128, -192, 256, 384});
  CHECK(launches("", "130 383") == 0);
  CHECK(launches("", "384") > 0);
  store_crossover({kOpenBlas, 2}, {-128, -192, -256});
  CHECK(launches("", "300") == 0);
  ok("mkdir empty; hone db review data/hone --db empty");
  ok("hone db check; hone report --out page.html; hone emit --out headers; grep -q gemm_openblas headers/offload.hpp");
}

TEST_CASE_FIXTURE(PreloadBox, "the host answers with no device, after a fork, and wherever the driver fails") {
  CHECK(launches("HONE_OFFLOAD=always OCL_ICD_VENDORS=$PWD/none", "5 9") == 0);
  CHECK(count_lines(last.err, {"no OpenCL device"}) == 1);
  CHECK(launches("HONE_OFFLOAD=always", "5 fork 9") == launches("HONE_OFFLOAD=always", "5"));
  for (const char* device : {"", "discrete"}) {
    const std::string small = formatted("HONE_OFFLOAD=always FAULT_DEVICE='{} memory=400000'", device);
    const size_t all = launches(small, "70");
    CHECK(all > 10);
    for (const size_t accepted : {size_t{0}, size_t{3}, all / 2, all - 4, all - 1}) {
      launches(formatted("{} FAULT_LAUNCHES={}", small, accepted), "70 9");
      CHECK(count_lines(last.err, {"The host's BLAS takes all further calls"}) == 1);
    }
    for (const int waits : {0, 5, 16}) {
      launches(formatted("{} FAULT_WAITS={}", small, waits), "70");
      CHECK_MENTIONS(last.err, "The host's BLAS takes all further calls");
    }
    launches(small + " FAULT_FREE_BYTES=1000", "70");
  }
}

TEST_CASE("a call lies beyond a crossover by its work and its transfers") {
  using namespace host;
  HostCall call = square_call(routine_named("gemm"), Precision::f32, 1000);
  CHECK(lies_beyond(call, 1000));
  CHECK_FALSE(lies_beyond(call, 1001));
  CHECK_FALSE(lies_beyond(call, kNeverFaster));
  call.m = call.n = 100'000;
  call.k = 400;
  CHECK_FALSE(lies_beyond(call, 1000));
  call.beta = 0;
  CHECK(lies_beyond(call, 1000));

  HostCall sum = square_call(routine_named("axpy"), Precision::f32, 1 << 24);
  CHECK(lies_beyond(sum, 1 << 23));
  sum.operands[0].step = 2;
  CHECK_FALSE(lies_beyond(sum, 1 << 23));

  Device gpu = made_up_gpu();
  gpu.speeds = {.f32_gflops = 50'000, .f64_gflops = 400};
  const auto is_sure = [&](Precision precision, int64_t n) {
    return is_sure_to_gain(square_call(routine_named("gemm"), precision, n), &gpu, 16);
  };
  CHECK(is_sure(Precision::f32, 8192));
  CHECK_FALSE(is_sure(Precision::f32, 1024));
  CHECK_FALSE(is_sure(Precision::f64, 8192));
}

TEST_CASE_FIXTURE(Sandbox, "one command tunes a program's kernels, and measures the crossovers of what it calls") {
  // By this clock the host takes no time.
  const std::string out =
      ok("FAULTS=slower: faulty hone tune --target blas --budget 8s --timeout 1m -- hone-test-blas-client 256");
  CHECK(count_lines(out, {"dgemm", "openblas", "never"}) == 1);
  CHECK(count_lines(out, {"Run: LD_PRELOAD=", "libhone_blas.so", "hone-test-blas-client 256"}) == 1);
  CHECK_MENTIONS(ok("hone lookup --precision f64 -m 256 -n 256 -k 256"), "exact");
  CHECK(count_lines(ok("hone db check; hone db list"), {"offload", "f64"}) == 1);
  CHECK_MENTIONS(run("hone tune --target blas -- hone-test-blas-client 5").err, "large enough");
}

}  // namespace hone::test
