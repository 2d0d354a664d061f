#include "kernels/gemm/division.hpp"

#include "core/schedule.hpp"
#include "core/traits.hpp"

namespace hone::kernels::gemm {
namespace {

// A shorter slice costs more in the reduction than it gains.
constexpr int64_t kMinSliceK = 32;
constexpr int64_t kMaxPartialBytes = int64_t{256} << 20U;
// The reduction keeps four sums for each of its work-items in local memory.
constexpr int64_t kReductionSums = 1024;
// The model is rough, so a split has to promise this much.
constexpr double kLeastSplitGain = 1.04;
// A core with fewer groups than it needs still takes this share of the time that it would with all of them.
constexpr double kUnderfilledShare = 0.6;
// Where tiles are dealt unevenly, the busiest core has this much of one beyond its due.
constexpr double kUnevenShare = 0.6;
constexpr double kGpuLaunchCycles = 3000, kCpuLaunchCycles = 30'000;
// What the host spends on a launch, in a GPU's cycles.
constexpr double kEnqueueCycles = 12'000;
// A fence and an atomic, and then one round of loads for every so many bytes of slots.
constexpr double kHandoffCycles = 2000, kRoundCycles = 600, kRoundBytes = 12'000;
// What one core writes or streams in a cycle.
constexpr double kStreamedBytes = 20;

// Of two things that go on at once. The shorter still counts a little, which also breaks ties.
double longer_of(double one, double other) {
  return std::sqrt(std::sqrt(one * one * one * one + other * other * other * other));
}

class Estimator {
 public:
  Estimator(const Device& device, const Problem& p, const TileShape& tile, int64_t fill)
      : device_(device), tile_(tile), k_(std::max<int64_t>(p[kK], 1)), cores_(Traits(device).cores) {
    const auto bytes = static_cast<double>(element_bytes(p.precision));
    streaming_cycles_ = launch_cycles(device, routine().bytes(p));

    const auto rows = static_cast<double>(std::min(tile.m, p[kM]));
    const auto columns = static_cast<double>(std::min(tile.n, p[kN]));
    const double multiplying =
        static_cast<double>(tile.m * tile.n) * (is_complex(p.precision) ? 4 : 1) / tile.multiply_adds;
    const double reading = (rows + columns) * bytes / tile.bytes;
    // The two overlap, but not wholly.
    busy_pass_ = static_cast<double>(tile.depth) * std::hypot(multiplying, reading);
    lone_pass_ = std::max(
        {kUnderfilledShare * static_cast<double>(fill) * busy_pass_, slowdown_with(1) * busy_pass_, tile.pass_cycles});
    group_cycles_ = tile.start_cycles + rows * columns * bytes / kStreamedBytes;
    slot_bytes_ =
        static_cast<double>(slot_size(p, tile)) * static_cast<double>(element_bytes(sum_precision(p.precision)));
  }

  [[nodiscard]] int64_t cores() const { return cores_; }

  [[nodiscard]] Division of(int64_t whole_tiles, int64_t split_tiles, int64_t slices) const {
    const int64_t slice_k = round_up(ceil_div(k_, slices), tile_.depth);
    Division d{whole_tiles, split_tiles, ceil_div(k_, slice_k), slice_k};
    const int64_t whole_waves = ceil_div(whole_tiles, cores_);
    const int64_t split_waves = ceil_div(split_tiles * d.slices, cores_);
    // The passes of the longest group, and of all groups on the busiest core.
    const int64_t steps = ceil_div(whole_tiles > 0 ? k_ : slice_k, tile_.depth);
    const int64_t load = whole_waves * ceil_div(k_, tile_.depth) + split_waves * (slice_k / tile_.depth);
    // Beside slices, a whole tile at first shares its core with all the groups that fit, and then has it alone.
    const double crowd = whole_tiles > 0 && split_tiles > 0 ? 2 * static_cast<double>(tile_.least_fill.value_or(0)) : 0;
    const double pass = std::max(lone_pass_, kUnderfilledShare * crowd * busy_pass_);
    // While cores have room for more groups, the device does not deal the whole tiles evenly.
    const double surplus = static_cast<double>(whole_waves) < crowd ? kUnevenShare * static_cast<double>(steps) : 0;
    const double computing =
        std::max((static_cast<double>(load) + surplus) * busy_pass_ * slowdown_with(whole_waves + split_waves),
                 static_cast<double>(steps) * pass) +
        static_cast<double>(whole_waves + split_waves) * group_cycles_ + launch_cycles(device_, 0);
    d.cycles = tile_.setup_cycles + longer_of(computing, streaming_cycles_);
    if (split_tiles == 0) return d;
    const double apart = d.cycles + launch_cycles(device_, 2.25 * partial_bytes(d));
    const double here =
        d.cycles + kHandoffCycles + launch_cycles(device_, 1.25 * partial_bytes(d)) - launch_cycles(device_, 0) +
        kRoundCycles * static_cast<double>(std::max<int64_t>(d.slices, 4)) * std::max(slot_bytes_ / kRoundBytes, 0.125);
    d.reduces_apart = !tile_.hands_off || split_tiles * tile_.counters > kCounters ||
                      call_cycles(device_, 2, apart) < call_cycles(device_, 1, here);
    d.cycles = d.reduces_apart ? apart : here;
    return d;
  }

  [[nodiscard]] double cost(const Division& d) const { return call_cycles(device_, d.reduces_apart ? 2 : 1, d.cycles); }

  [[nodiscard]] double partial_bytes(const Division& d) const {
    return static_cast<double>(d.split_tiles * d.slices) * slot_bytes_;
  }

 private:
  // Few groups on a core leave some of its latency uncovered.
  [[nodiscard]] double slowdown_with(int64_t groups) const {
    const double idle =
        kUnderfilledShare * static_cast<double>(tile_.least_fill.value_or(0)) / static_cast<double>(groups);
    return std::sqrt(1 + idle * idle);
  }

  const Device& device_;
  const TileShape& tile_;
  int64_t k_, cores_;
  double busy_pass_, lone_pass_, group_cycles_, slot_bytes_, streaming_cycles_;
};

}  // namespace

Division divide(const Device& device, const Problem& p, const TileShape& tile, int64_t fill) {
  const int64_t tiles = ceil_div(p[kM], tile.m) * ceil_div(p[kN], tile.n) * p[kBatch];
  const Estimator estimator(device, p, tile, fill);
  Division best = estimator.of(tiles, 0, 1);
  const auto sum_bytes = static_cast<int64_t>(element_bytes(sum_precision(p.precision)));
  if (fill == 0 || p[kK] < kMinSplitK || device.local_bytes < kReductionSums * sum_bytes) return best;

  if (p[kShortcut] == kEveryStage) {
    best = estimator.of(0, tiles, 2);
    best.reduces_apart = true;
    return best;
  }
  double to_beat = estimator.cost(best) / kLeastSplitGain;
  const int64_t cores = estimator.cores();
  const auto consider = [&](int64_t split, int64_t slices) {
    if (slices < 2) return;
    const Division other = estimator.of(tiles - split, split, slices);
    if (other.slices < 2 || estimator.cost(other) >= to_beat ||
        estimator.partial_bytes(other) > static_cast<double>(std::min(kMaxPartialBytes, device.max_buffer_bytes)))
      return;
    best = other;
    to_beat = estimator.cost(other);
  };
  // Either all tiles are split, or those of the last wave.
  for (const int64_t split : {tiles, tiles % cores}) {
    if (split == 0) continue;
    const auto slices_for = [&](int64_t waves) { return std::min(waves * cores / split, p[kK] / kMinSliceK); };
    // Fewer slices leave cores idle, but are quicker to add up.
    for (int64_t slices = 2; slices < slices_for(1); slices *= 2) consider(split, slices);
    for (int64_t waves = 1; waves <= std::max<int64_t>(2 * fill, 4); ++waves) consider(split, slices_for(waves));
  }
  return best;
}

int64_t slot_size(const Problem& p, const TileShape& tile) {
  return round_up(std::min(p[kM], tile.m), 4) * std::min(p[kN], tile.n);
}

double launch_cycles(const Device& device, double bytes) {
  return (device.is_cpu() ? kCpuLaunchCycles : kGpuLaunchCycles) +
         bytes / kStreamedBytes / static_cast<double>(Traits(device).cores);
}

double call_cycles(const Device& device, size_t launches, double device_cycles) {
  return longer_of(device_cycles, device.is_cpu() ? 0 : kEnqueueCycles * static_cast<double>(launches));
}

}  // namespace hone::kernels::gemm
