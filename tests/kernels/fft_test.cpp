// Runs the transforms' schedules, as made for a GPU and for a CPU, against the host's transform.
#include "kernels/fft/factors.hpp"
#include "kernels/fft/family.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {
namespace {

const Family& fft_family() {
  static const Family family = kernels::fft::family();
  return family;
}

Problem fft_problem(std::string_view text, Precision precision = Precision::f32) {
  return fft_family().routine->parse(precision, Settings::parse(text));
}

// So little local memory makes even short lengths take several passes.
Config small_config(std::string_view kernel, std::string_view more) {
  return Config::parse(formatted("{} RADIX=8 LOCAL_KB=2 {}{}", kernel,
                                 kernel == "serial" ? "LANES=4 " : "GROUP_SIZE=16 POINTS=8 COLUMNS=4 ", more));
}

}  // namespace

TEST_SUITE("portable kernels") {
  TEST_CASE("each way through a transform") {
    KernelBench bench(fft_family());
    for (const auto& [kernel, text, more] : std::initializer_list<std::array<std::string_view, 3>>{
             {"stockham", "nx=60 batch=5 inplace=true ioffset=3", "MIN_RUN=16"},
             {"stockham", "nx=300 batch=2 direction=backward istride_x=2 odist=303", ""},
             {"stockham", "nx=24 ny=3 real=true inplace=true", ""},
             {"stockham", "nx=37 batch=3 real=true direction=backward", ""},
             {"stockham", "nx=12 ny=6 nz=2 batch=3 inplace=true direction=backward", "FUSE=1"},
             {"serial", "nx=12 ny=5 real=true direction=backward ooffset=1", ""},
         }) {
      CHECK(bench.is_right(made_up_gpu(), fft_problem(text), small_config(kernel, more)));
    }
  }
}

TEST_CASE("small planes and cubes take one launch, and larger cubes two") {
  KernelBench bench(fft_family());
  Device device = made_up_gpu();
  device.local_bytes = 4096;
  for (const auto& [text, launches] :
       {std::pair{"nx=16 ny=6 batch=5 ioffset=1", 1}, std::pair{"nx=10 ny=12 nz=7 batch=2", 2}}) {
    const Problem problem = fft_problem(text);
    const Config config = fft_family().fallbacks(device, problem).front();
    CHECK(fft_family().schedule(device, problem, config).value().launches.size() == launches);
    CHECK(bench.is_right(device, problem, config));
  }
}

TEST_CASE("a long real transform leaves out the half that mirrors the other") {
  KernelBench bench(fft_family());
  for (const char* text : {"nx=512 batch=2 real=true inplace=true", "nx=525 batch=2 real=true",
                           "nx=512 real=true direction=backward", "nx=525 real=true direction=backward"}) {
    const Config config = small_config("stockham", "");
    const auto launches = fft_family().schedule(made_up_gpu(), fft_problem(text), config).value().launches;
    CHECK_MENTIONS(launches.at(0).program.options + launches.at(1).program.options, "SKIPS_SLICES=1");
    CHECK(bench.is_right(made_up_gpu(), fft_problem(text), config));
  }
}

TEST_CASE("seeded transforms, layouts and configurations") {
  constexpr std::array<int64_t, 20> kLengths = {1,  2,  3,  8,   14,  16,  25,  31,  37,   44,
                                                64, 74, 81, 100, 127, 210, 256, 338, 1000, 1031};
  KernelBench bench(fft_family());
  const Routine& routine = *fft_family().routine;
  for (uint64_t seed = 0; seed < 4 * test_rounds(); ++seed) {
    Random random(seed);
    const auto pick = [&](size_t count) { return static_cast<int64_t>(random() % count); };
    Problem typical = routine.blank(pick(4) == 0 && bench.real().has_fp64 ? Precision::f64 : Precision::f32);
    typical[kernels::fft::kDirection] = pick(2);
    typical[kernels::fft::kReal] = pick(2);
    typical[kernels::fft::kNx] = kLengths.at(pick(kLengths.size()));
    typical[kernels::fft::kNy] = pick(3) == 0 ? kLengths.at(pick(kLengths.size())) : 1;
    typical[kernels::fft::kBatch] = 100;
    typical = routine.completed(typical);
    Device device = seed % 2 == 0 ? made_up_gpu() : made_up_cpu();
    if (pick(2) == 0) device.local_bytes = 4096;
    const Config config = any_config(*fft_family().solvers.at(seed % 2), device, typical, seed, false);
    const std::vector<Problem> ragged = routine.ragged(typical);
    bool ran = false;
    for (size_t i = 0; i < ragged.size() && !ran; ++i)
      ran = bench.is_right(device, ragged[(seed / 2 + i) % ragged.size()], config);
    CHECK(ran);
  }
}

TEST_CASE("a prime that would not fit a GPU's registers goes through Bluestein's method") {
  const Problem problem = fft_family().routine->parse(Precision::f64, Settings::parse("nx=46 batch=2"));
  CHECK(fft_family().fallbacks(made_up_nvidia_gpu(), problem).front()["PRIME"] == 0);
  const Config config = fft_family().fallbacks(made_up_intel_gpu(), problem).front();
  CHECK_MENTIONS(fft_family().schedule(made_up_intel_gpu(), problem, config).value().launches[0].program.options,
                 "CHIRPS_IN=1");
  CHECK(KernelBench(fft_family()).is_right(made_up_intel_gpu(), problem, config));
}

TEST_CASE("a batch goes in parts where its scratch memory would not fit") {
  Device device = made_up_cpu();
  device.max_buffer_bytes = 8000;
  const Problem problem = fft_problem("nx=400 batch=5 inplace=true");
  const Config config = small_config("serial", "");
  const Schedule schedule = fft_family().schedule(device, problem, config).value();
  CHECK(schedule.scratch_bytes <= device.max_buffer_bytes);
  CHECK(schedule.launches.size() == 6);
  CHECK(KernelBench(fft_family()).is_right(device, problem, config));
}

TEST_CASE("factors multiply to the length, and every order is a permutation") {
  using namespace kernels::fft;
  for (int64_t n = 1; n < 3000; ++n) {
    if (!is_smooth(n)) {
      CHECK((is_smooth(bluestein_length(n, n % 2 == 0)) && bluestein_length(n, n % 2 == 0) >= 2 * n - 1));
      continue;
    }
    const int64_t limit = 2 + n % 31;
    const Factors factors = reordered(factorised(n, limit, n % 3), n % 7);
    CHECK(std::accumulate(factors.begin(), factors.end(), int64_t{1}, std::multiplies{}) == n);
    for (const int64_t factor : factors) CHECK((factor <= limit || smallest_factor(factor) == factor));
  }
  CHECK(factorised(4096, 16) == Factors{16, 16, 16});
  CHECK(reordered(factorised(1200, 12), 1) == Factors{10, 10, 12});
}

TEST_CASE("every transform has a schedule on every kind of device, within binding bounds too") {
  Device tiny = made_up_gpu();
  tiny.max_group_size = 1;
  tiny.local_bytes = 256;
  const auto first_plan = [](const Device& device, const Problem& problem) {
    for (const Config& config : fft_family().fallbacks(device, problem)) {
      if (auto schedule = fft_family().schedule(device, problem, config)) return *schedule;
    }
    return Schedule{};
  };
  Random random(1);
  for (size_t i = 0; i < 60 * test_rounds(); ++i) {
    const std::string text = formatted(
        "nx={} ny={} real={} direction={}", 1 + random() % (uint64_t{2} << random() % 14),
        1 + random() % 3 * (random() % 90), i % 2 == 0 ? "true" : "false", i % 3 == 0 ? "backward" : "forward");
    const Precision precision = i % 5 == 0 ? Precision::f64 : Precision::f32;
    INFO(text);
    for (const Device& device : {made_up_gpu(), made_up_nvidia_gpu(), made_up_cpu(), tiny})
      CHECK(!first_plan(device, fft_problem(text, precision)).launches.empty());
    const Schedule bounded = first_plan(made_up_cpu(), fft_problem(text + " min_wgs=32 max_wgs=64", precision));
    CHECK(!bounded.launches.empty());
    for (const Launch& launch : bounded.launches)
      CHECK((launch.group_size.count() >= 32 && launch.group_size.count() <= 64));
  }
}

TEST_CASE("layouts that cannot work are refused by name") {
  const auto refusal = [](std::string_view text) { return error_of([&] { fft_problem(text); }); };
  CHECK_MENTIONS(refusal("nx=8 batch=2 odist=7"), "odist is 7, and must be at least 8");
  CHECK_MENTIONS(refusal("nx=8 batch=2 inplace=true odist=9"), "idist and odist must span the same bytes");
  CHECK_MENTIONS(refusal("nx=8 ny=2 real=true inplace=true istride_y=8"), "must be at least 5");
  CHECK_MENTIONS(refusal("nx=2000000000"), "nx is 2000000000");
  CHECK_MENTIONS(refusal("nx=8 min_wgs=256 max_wgs=128"), "above max_wgs");
  CHECK(refusal("nx=8 batch=4 istride_x=4 idist=1 ostride_x=4 odist=1") == "");
}

}  // namespace hone::test
