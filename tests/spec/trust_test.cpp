// A user's kernel gets a configuration only where there are grounds to hold it right.
#include "database/store.hpp"
#include "tests/spec/specs.hpp"

namespace hone::test {
namespace {

// y = x + 1. Where WRONG holds, VARIANT 1 spoils the last element.
std::string source_with_bug(std::string_view wrong) {
  return formatted("#define WRONG ({}{}", wrong, R"()
kernel void scale(global float* y, global float* x, int n) {
  const int i = get_global_id(0);
  if (i < n) y[i] = x[i] + (VARIANT == 1 && i == n - 1 && WRONG ? 0 : 1);
}
kernel void plain(global float* y, global float* x, int n) {
  if (get_global_id(0) < n) y[get_global_id(0)] = x[get_global_id(0)] + 1;
})");
}

Json with_reference(Json spec) {
  spec["KernelSpecification"]["ReferenceKernel"] = plain_reference();
  return spec;
}

struct TrustBox : SpecBox {
  /// VARIANT 1 is the fastest.
  Run tune(std::string_view options = "") const {  // NOLINT(modernize-use-nodiscard)
    return run(formatted(
        "FAULTS=slow:scale,quick:VARIANT=1 faulty hone tune --spec scale.json --out out --budget 5m {}", options));
  }

  void tune_afresh(std::string_view options = "") const {
    ok("rm -rf out");
    const Run tuned = tune(options);
    REQUIRE_MESSAGE(tuned.status == 0, tuned.err);
  }

  /// From the generated header, with "-" for a failure.
  [[nodiscard]] std::vector<std::string> variants_for(std::span<const int64_t> sizes,
                                                      std::string_view device = "") const {
    write("ask.c", R"(#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "scale.h"
int main(int count, char** words) {
  cl_platform_id platform; cl_device_id device; hone_tuned tuned;
  clGetPlatformIDs(1, &platform, 0); clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, 0);
  for (int i = 1; i < count; ++i) printf("%c ", scale_lookup(device, atol(words[i]), &tuned) ? '-' : strstr(tuned.options, "VARIANT=")[8]);
})");
    const std::string answers = ok(formatted(
        "hone emit --spec scale.json --db out --out . >&2; cc -w ask.c -lOpenCL; FAULT_DEVICE='{}' faulty ./a.out {}",
        device, join(sizes, " ")));
    const auto words = split(answers);
    return {words.begin(), words.end()};
  }

  [[nodiscard]] std::string variants(std::initializer_list<int64_t> sizes, std::string_view device = "") const {
    return join(variants_for({sizes.begin(), sizes.size()}, device), "");
  }

  [[nodiscard]] size_t failures(std::string_view config) const {
    return count_lines(ok("hone db show --all --db out"), {config, "wrong"});
  }
};

struct Bug {
  std::string condition;
  std::function<bool(int64_t)> strikes;
};

// None strikes at 4096.
Bug random_bug(Random& random, uint64_t kind) {
  const int64_t tile = int64_t{2} << random() % 9;
  switch (kind % 5) {
    case 0: return {formatted("n % {} != 0", tile), [=](int64_t n) { return n % tile != 0; }};
    case 1: return {formatted("n < {}", tile), [=](int64_t n) { return n < tile; }};
    case 2:
      return {formatted("n > {}", 2048 * tile / (tile > 32 ? 16 : 1)),
              [=](int64_t n) { return n > 2048 * tile / (tile > 32 ? 16 : 1); }};
    case 3: return {"(n & (n - 1)) != 0", [](int64_t n) { return (n & (n - 1)) != 0; }};
    default:
      return {formatted("n > {} && n % {} == 1", tile, tile), [=](int64_t n) { return n > tile && n % tile == 1; }};
  }
}

}  // namespace

TEST_CASE_FIXTURE(TrustBox, "no lookup returns a configuration with a planted size bug where it fails") {
  for (uint64_t seed = 0; seed < 5 * test_rounds(); ++seed) {
    Random random(seed);
    const Bug bug = random_bug(random, seed);
    INFO(bug.condition);
    save(random() % 2 == 0 ? scale_spec() : with_reference(scale_spec()), source_with_bug(bug.condition));
    tune_afresh("-n 4096");
    std::vector<int64_t> sizes = {4096};
    while (sizes.size() < 300) sizes.push_back(1 + static_cast<int64_t>(random() % (uint64_t{2} << random() % 20)));
    const std::vector<std::string> given = variants_for(sizes);
    CHECK(given.at(0) == "1");
    for (size_t i = 1; i < sizes.size(); ++i) {
      if (bug.strikes(sizes[i])) CHECK_MESSAGE(given.at(i) == "0", sizes[i]);
    }
    const int64_t struck = *std::ranges::find_if(sizes, bug.strikes);
    CHECK_MENTIONS(ok(formatted("hone lookup --spec scale.json --db out -n {}", struck)), "VARIANT=0");
  }
}

TEST_CASE_FIXTURE(TrustBox,
                  "a winner that is right wherever its conditions allow serves those sizes, until verify fails") {
  Json spec = with_reference(scale_spec());
  spec["ConfigurationSpace"]["Conditions"] = {{{"Expression", "VARIANT == 0 or n % 16 == 0"}}};
  save(spec, source_with_bug("n % 16 != 0 || n == 7776"));
  tune_afresh("-n 4096");
  CHECK(variants({4096, 32, 1001, 7776}) == "1101");
  CHECK(run("hone verify --spec scale.json --db out --size n=7776").status == 1);
  CHECK(variants({4096, 7776}) == "10");
}

TEST_CASE_FIXTURE(TrustBox, "a default that is wrong is no fallback") {
  Json spec = with_reference(scale_spec("[1, 2, 3]"));
  spec["ConfigurationSpace"]["Conditions"] = {{{"Expression", "VARIANT != 2 or n % 2 == 0"}},
                                              {{"Expression", "VARIANT != 3 or n > 100"}}};
  save(spec, source_with_bug("1"));
  tune_afresh();
  CHECK(variants({1001, 50, 51}) == "32-");
  CHECK(run("hone lookup --spec scale.json --db out -n 51").status == 1);
}

TEST_CASE_FIXTURE(TrustBox,
                  "with answers for one size, other sizes get the default; corrected answers replace verdicts") {
  Json spec = scale_spec();
  spec["KernelSpecification"]["ReferenceArguments"] = {{{"TargetName", "y"}, {"DataSource", "y.npy"}}};
  save(spec, source_with_bug("1"));
  write("y.npy", npy_file<float>("<f4", "(2,)", {2.5, 1.5}));
  tune_afresh("-n 2");
  CHECK(variants({2, 3}) == "1-");
  write("y.npy", npy_file<float>("<f4", "(2,)", {2.5, 2.5}));
  CHECK_FALSE(contains(run("hone lookup --spec scale.json --db out -n 2").out, "VARIANT=1"));
  CHECK(tune("-n 2").status == 0);
  CHECK(variants({2, 3}) == "00");
}

TEST_CASE_FIXTURE(TrustBox, "after the default is corrected, the buggy configuration is no longer selected") {
  save(scale_spec("[1, 0]"), source_with_bug("1"));
  tune_afresh();
  CHECK(variants({1000}) == "1");
  save(scale_spec("[0, 1]"), source_with_bug("1"));
  CHECK(tune().status == 0);
  CHECK(variants({1000, 77}) == "00");
}

TEST_CASE_FIXTURE(TrustBox, "answers that cannot tell right from wrong stop the run") {
  const std::map<std::string, std::string> cases = {
      {"0", "are all 0"}, {"NAN", "are all NaN"}, {"VARIANT == 0 ? 5 : 7", "agree"}};
  for (const auto& each : cases) {
    save(scale_spec("range(5)"), formatted("kernel void scale(global float* y, global float* x, int n) {{if "
                                           "(get_global_id(0) < n) y[get_global_id(0)] = {}; }}",
                                           each.first));
    const Run stopped = tune();
    CHECK(stopped.status == 1);
    CHECK_MENTIONS(stopped.err, each.second);
    CHECK(Store(path() / "out").load().empty());
  }
}

TEST_CASE_FIXTURE(TrustBox, "neither a huge answer nor a slow kernel's one wrong element escapes the check") {
  save(scale_spec("[0, 1, 2]"), R"(kernel void scale(global float* y, global float* x, int n) {
    const int i = get_global_id(0);
    if (i < n) y[i] = i == 0 ? -1e30f : VARIANT == 1 || (VARIANT == 2 && i == 123457) ? 777 : x[i]; })");
  tune_afresh("-n 262144");
  CHECK(failures("VARIANT=1") == 1);
  CHECK(failures("VARIANT=2") == 1);
}

TEST_CASE_FIXTURE(TrustBox, "a device with less local memory gets a configuration that fits") {
  save(scale_spec(), R"(kernel void scale(global float* y, global float* x, int n) {
    local float cells[VARIANT ? 16384 : 16];
    const int i = get_global_id(0), own = get_local_id(0) * (VARIANT ? 1000 : 1);
    cells[own] = own % 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) y[i] = x[i] + cells[n < 0]; })");
  tune_afresh();
  ok(R"(sed -i 's/"name": ".*"/"name": "another"/' out/*/*/*/*.json)");
  CHECK(variants({1000}) == "1");
  CHECK(variants({1000}, "local=32768") == "0");
}

}  // namespace hone::test
