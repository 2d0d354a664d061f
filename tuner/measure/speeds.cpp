#include "tuner/measure/speeds.hpp"

#include "kernels/speeds/benchmarks.hpp"
#include "runtime/opencl/launcher.hpp"
#include "tuner/measure/timing.hpp"

namespace hone::tuner {
namespace {

constexpr double kLeastBenchmarkMicroseconds = 2000;
constexpr int64_t kTellingRounds = 1 << 14, kMostRounds = 1 << 20;
constexpr int kTries = 5, kIdleLaunches = 100;

int64_t in_steps(double value) {
  if (!std::isfinite(value) || value < 1) return 0;
  return std::llround(to_significant_digits(std::exp2(std::round(8 * std::log2(value)) / 8), 3));
}

class SpeedBench {
 public:
  SpeedBench(const Session& session, const Device& device, Programs& programs)
      : session_(session),
        launcher_(programs, session.queue),
        results_(allocate(session.context, kernels::speeds::kResultBytes)),
        data_(allocate(session.context, kernels::speeds::data_bytes(device))) {
    const std::vector<std::byte> zeros(kernels::speeds::data_bytes(device));
    check(session.queue.enqueueWriteBuffer(data_, CL_TRUE, 0, zeros.size(), zeros.data()), "write a buffer");
  }

  std::function<void()> prepared(Launch launch) {
    return [this, ready = launcher_.prepare({{std::move(launch)}}, Precision::f32)] {
      launcher_.enqueue(ready, {{{results_()}, {data_()}}, {}});
    };
  }

  [[nodiscard]] double shortest(const std::function<void()>& enqueue) const {
    const Timed call = timed(enqueue, [this] { session_.finish(); });
    double least = HUGE_VAL;
    for (int i = 0; i < kTries; ++i) least = std::min(least, call(1));
    return least;
  }

  /// So many take long enough to time, and far less than any system allows a kernel. 0 if the rounds take no time.
  int64_t enough_rounds(const kernels::speeds::Benchmark& benchmark) {
    const double first = shortest(prepared(benchmark.launch(1)));
    int64_t rounds = 1;
    for (double time = first; time < kLeastBenchmarkMicroseconds && rounds < kMostRounds;) {
      rounds *= 4;
      time = shortest(prepared(benchmark.launch(rounds)));
      if (rounds >= kTellingRounds && time < 1.01 * first) return 0;
    }
    return rounds;
  }

 private:
  const Session& session_;
  Launcher launcher_;
  cl::Buffer results_, data_;
};

}  // namespace

Speeds measure_speeds(const Session& session, const Device& device, Programs& programs) {
  SpeedBench bench(session, device, programs);
  Speeds speeds;
  std::function<void()> long_call;
  for (const kernels::speeds::Benchmark& benchmark : kernels::speeds::benchmarks(device)) {
    const int64_t rounds = bench.enough_rounds(benchmark);
    if (rounds == 0) return {};
    // The difference leaves out the launch and the wait.
    const double once = bench.shortest(bench.prepared(benchmark.launch(rounds)));
    const auto twice = bench.prepared(benchmark.launch(2 * rounds));
    const double nanoseconds = 1e3 * (bench.shortest(twice) - once) / static_cast<double>(rounds);
    speeds.*benchmark.speed = in_steps(benchmark.work > 0 ? benchmark.work / nanoseconds : nanoseconds);
    if (!long_call) long_call = twice;
  }
  // Behind a long kernel, the launches are all queued before the device comes to them.
  const auto idle = bench.prepared(kernels::speeds::idle_launch());
  double enqueuing = HUGE_VAL;
  const double with_launches = bench.shortest([&] {
    long_call();
    session.queue.flush();
    enqueuing = std::min(enqueuing, timed(idle, [] {})(kIdleLaunches));
  });
  speeds.enqueue_ns = in_steps(1e3 * enqueuing);
  speeds.launch_ns = in_steps(1e3 * (with_launches - bench.shortest(long_call)) / kIdleLaunches);
  return speeds;
}

}  // namespace hone::tuner
