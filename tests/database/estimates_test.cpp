// GEMM's estimates, against the times that ship and the speeds that the tuner measures.
#include "core/platform/scratch_folder.hpp"
#include "database/cost_model.hpp"
#include "database/folder_index.hpp"
#include "database/selector.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"
#include "runtime/opencl/devices.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/support.hpp"
#include "tuner/measure/speeds.hpp"

namespace hone::test {
namespace {

std::vector<double> ranks_of(const std::vector<double>& values) {
  std::vector<double> ranks;
  ranks.reserve(values.size());
  for (const double value : values) {
    const auto below = std::ranges::count_if(values, [&](double other) { return other < value; });
    ranks.push_back(static_cast<double>(below) + static_cast<double>(std::ranges::count(values, value) - 1) / 2);
  }
  return ranks;
}

double rank_correlation(const std::vector<double>& one, const std::vector<double>& other) {
  const std::vector<double> x = ranks_of(one);
  const std::vector<double> y = ranks_of(other);
  const double mean = static_cast<double>(x.size() - 1) / 2;
  double xy = 0;
  double xx = 0;
  double yy = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    xy += (x[i] - mean) * (y[i] - mean);
    xx += (x[i] - mean) * (x[i] - mean);
    yy += (y[i] - mean) * (y[i] - mean);
  }
  return xy / std::max(std::sqrt(xx * yy), 1e-9);
}

// Shorter calls take the host's time, whatever the kernel.
bool is_telling(const Trials& trials) {
  return trials.winner() != nullptr && trials.winner()->second.microseconds > 20;
}

std::vector<Results> shipped_gpu_results(Precision precision) {
  std::vector<Results> all;
  Database database = FolderIndex(HONE_DATABASE_DIR).load("gemm", precision);
  for (auto& entry : database.results()) {
    if (entry.first.device.type == "gpu") all.push_back(std::move(entry.second));
  }
  return all;
}

Device device_of(const Results& results) { return KnownDevice::of(results).as_device(); }

Speeds slow_speeds() {
  return {.enqueue_ns = 30'000,
          .launch_ns = 20'000,
          .latency_ns = 400,
          .memory_gbps = 30,
          .cache_gbps = 100,
          .f32_gflops = 1000};
}

}  // namespace

TEST_CASE("estimates rank each problem's kernels much as their shipped times do") {
  for (const Precision precision : {Precision::f16, Precision::f32, Precision::f64}) {
    for (const Results& results : shipped_gpu_results(precision)) {
      double sum = 0;
      double problems = 0;
      for (const auto& [text, trials] : results.problems) {
        std::vector<double> estimates;
        std::vector<double> times;
        for (const auto& [config, outcome] : trials.outcomes) {
          const auto schedule =
              gemm_family().schedule(device_of(results), gemm_problem(text, precision), Config::parse(config));
          if (!schedule || !outcome.has_time()) continue;
          estimates.push_back(schedule->estimated_cycles);
          times.push_back(outcome.microseconds);
        }
        if (!is_telling(trials) || times.size() < 5) continue;
        sum += rank_correlation(estimates, times);
        ++problems;
      }
      MESSAGE(label(results.subject), ": ", sum / problems);
      CHECK(sum / problems > 0.5);
    }
  }
}

TEST_CASE("a CPU reads a thin product's operand in place only where that fills its vectors") {
  const auto guess = [](const char* problem) {
    return gemm_family().fallbacks(made_up_cpu(), gemm_problem(problem)).front().kernel;
  };
  CHECK(guess("m=4000 n=2 k=2000") == "unpacked");
  CHECK(guess("m=4000 n=2 k=2000 transa=T") == "unpacked");
  CHECK(guess("m=6 n=6 k=100 batch=1000") == "blocked");
  CHECK(guess("m=4000 n=12 k=3 transa=T") == "blocked");
}

TEST_CASE("a large 16-bit product copies unaligned operands, and a small one reads them in place") {
  const Config matrix = Config::parse("matrix DEPTH=64 FILL=0 STAGES=3 WARPS_M=2 WARPS_N=2 WARP_M=64 WARP_N=64");
  const auto first_kernel = [&](const char* sizes) {
    const Problem problem = gemm_problem(sizes, Precision::f16);
    return gemm_family().schedule(made_up_nvidia_gpu(), problem, matrix).value().launches.front().kernel;
  };
  CHECK(first_kernel("m=4698 n=373 k=3066") == "gemm_align");
  CHECK(first_kernel("m=4699 n=373 k=3067") == "gemm_align");
  CHECK(first_kernel("m=98 n=74 k=66") == "gemm_matrix");
}

TEST_CASE("a configuration that was only measured far away has to be estimated clearly faster") {
  const std::vector<ExactRow> rows = {{"near", {4096, 1, 4096, 1}, 0}, {"far", {512, 512, 512, 1}, 0}};
  const Neighbourhood neighbourhood(rows, {5000, 1, 4096, 1});
  const double known = neighbourhood.factor(std::vector<Correction>{0, kUnmeasured});
  const double doubtful = neighbourhood.factor(std::vector<Correction>{kUnmeasured, 0});
  CHECK(doubtful > 1.03 * known);
  CHECK(doubtful < 1.1 * known);
}

TEST_CASE("a gain that was seen on one problem of many is hardly believed, and a loss is") {
  const std::vector<ExactRow> rows(20, {"", {4096, 64, 4096, 1}, 0});
  const Neighbourhood neighbourhood(rows, {4000, 64, 4096, 1});
  const auto factor = [&](Correction correction, size_t times) {
    std::vector<Correction> corrections(rows.size(), kUnmeasured);
    std::fill_n(corrections.begin(), times, correction);
    return neighbourhood.factor(corrections);
  };
  // 40 steps are a doubling.
  CHECK(factor(-40, 20) / factor(0, 20) == doctest::Approx(0.5).epsilon(0.01));
  CHECK(factor(-40, 1) / factor(0, 1) > 0.95);
  CHECK(factor(40, 1) / factor(0, 1) > 1.9);
}

TEST_CASE("the results of every precision give a cost model") {
  for (const Precision precision : kPrecisions) {
    for (const Results& results : shipped_gpu_results(precision)) {
      const BuiltTable built(gemm_family(), std::array{&results});
      const auto entries = built.table().entries;
      const auto plain = std::ranges::find(entries, "NN", &Entry::variant);
      REQUIRE(plain != entries.end());
      CHECK_MESSAGE(plain->models.count > 0, label(results.subject));
    }
  }
}

TEST_CASE("kernels that compute in another precision than their problem's have a cost model too") {
  const Results results = shipped_gpu_results(Precision::f32).at(0);
  const BuiltTable built(gemm_family(), std::array{&results});
  const Table table = built.table();
  CHECK(std::ranges::any_of(table.models, [&](const CostModel& model) {
    return table.configs[model.config].starts_with("warpgroup_decoding");
  }));
}

TEST_CASE("a GPU that is left out gets kernels near its best from the others' results") {
  for (const Precision precision : {Precision::f64, Precision::c64}) {
    const std::vector<Results> all = shipped_gpu_results(precision);
    REQUIRE(all.size() > 1);
    for (const Results& left_out : all) {
      Database others;
      Device device = device_of(left_out);
      for (const Results& results : all) {
        if (&results == &left_out) continue;
        others.add(results);
        // Its results may be older than a probe, which the device itself would pass like the rest of its architecture.
        Device other = device_of(results);
        if (other.identity.architecture == device.identity.architecture) device.features.merge(other.features);
      }
      Selector selector;
      selector.lay_over(std::span(&gemm_family(), 1), others, "the others");
      double log_sum = 0;
      double problems = 0;
      for (const auto& [text, trials] : left_out.problems) {
        if (!is_telling(trials)) continue;
        const Choice choice = selector.choose(gemm_family(), device, gemm_problem(text, precision));
        const auto timed = trials.outcomes.find(choice.config.text());
        // Each device was searched by itself, so only some of the choices have a time there.
        if (timed == trials.outcomes.end() || !timed->second.has_time()) continue;
        log_sum += std::log(trials.winner()->second.microseconds / timed->second.microseconds);
        ++problems;
      }
      MESSAGE(label(left_out.subject), ": ", std::exp(log_sum / problems), " on ", problems);
      CHECK(problems >= 30);
      CHECK(std::exp(log_sum / problems) > 0.9);
    }
  }
}

TEST_CASE("lookup schedules with the speeds that are stored for the device") {
  Device device = made_up_gpu();
  const Problem deep = gemm_problem("m=32 n=32 k=2048");
  Results results = gemm_results(device.identity, {{"m=4096 n=4096 k=256", {{tiled_config(16), 100}}}});
  const ScratchFolder folder;
  const auto launches = [&] {
    Database database;
    database.add(results);
    Store(folder.path()).merge(database);
    Selector selector;
    selector.lay_over(folder.path(), DiskCache(""));
    return selector.choose(gemm_family(), device, deep).schedule.launches.size();
  };
  CHECK(launches() == 2);
  // Where a launch costs this much, a second one for split-K does not pay.
  results.capabilities = Capabilities::of(device);
  results.capabilities->speeds = slow_speeds();
  results.capabilities->speeds->enqueue_ns = 1'000'000;
  CHECK(launches() == 1);
  device.identity.name = "Another GPU";
  CHECK(launches() == 2);
}

TEST_CASE("a device that is not present has the features of all its results") {
  Device device = made_up_gpu();
  Selector selector;
  for (const char* features : {"a c", "a b", "c"}) {
    const auto words = split(features);
    device.features = {words.begin(), words.end()};
    Results results = gemm_results(device.identity, {{"m=64 n=64 k=64", {{tiled_config(16), 100}}}});
    results.capabilities = Capabilities::of(device);
    Database database;
    database.add(results);
    selector.lay_over(std::span(&gemm_family(), 1), database, "a layer");
  }
  CHECK(selector.devices(Precision::f32).at(0).as_device().features.size() == 3);
}

TEST_CASE("a device that is made again from its results gets the schedules of the real one") {
  const Device real = describe(find_device(""));
  const Device remade = Capabilities::of(real).as_device(real.identity);
  const Family& fft = kernels::catalogue().named("fft");
  const Problem in_place = fft.routine->parse(Precision::f32, Settings::parse("nx=1048576 batch=2 inplace=true"));
  for (const auto& [family, problem] :
       {std::pair{&fft, in_place}, std::pair{&gemm_family(), gemm_problem("m=300 n=200 k=100", Precision::f64)}}) {
    const Choice choice = Selector().choose(*family, real, problem);
    CHECK(family->schedule(remade, problem, choice.config) == choice.schedule);
  }
}

TEST_CASE("the benchmarks run on a real device") {
  const Session session(find_device(""));
  Device device = describe(session.device);
  device.global_bytes = int64_t{256} << 20U;
  Programs programs(session.context, session.device, DiskCache(""));
  // The others are differences of two times, which a busy machine can spoil.
  CHECK(tuner::measure_speeds(session, device, programs).enqueue_ns > 0);
}

}  // namespace hone::test
