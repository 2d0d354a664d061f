#include "kernels/gemm/division.hpp"

#include "core/traits.hpp"

namespace hone::kernels::gemm {
namespace {

// A shorter slice costs more in the reduction than it gains.
constexpr int64_t kMinSliceK = 32;
constexpr int64_t kMaxPartialBytes = int64_t{256} << 20U;
// The reduction keeps four sums for each of its work-items in local memory.
constexpr int64_t kReductionSums = 1024;
// The model is rough, so a split has to promise this much.
constexpr double kLeastSplitGain = 1.02;
// A core with fewer groups than it needs still takes this share of the time that it would with all of them.
constexpr double kUnderfilledShare = 0.6;
constexpr double kGpuLaunchCycles = 4000, kCpuLaunchCycles = 30'000;
// What one core writes or streams in a cycle.
constexpr double kStreamedBytes = 20;

class Estimator {
 public:
  Estimator(const Device& device, const Problem& p, const TileShape& tile, int64_t fill)
      : device_(device),
        tile_(tile),
        k_(std::max<int64_t>(p[kK], 1)),
        cores_(std::max<int64_t>(1, Traits(device).cores / tile.cores)) {
    const auto bytes = static_cast<double>(element_bytes(p.precision));
    const auto together = static_cast<double>(tile.cores);
    const auto rows = static_cast<double>(std::min(tile.m, p[kM]));
    const auto columns = static_cast<double>(std::min(tile.n, p[kN]));
    const double multiplying =
        static_cast<double>(tile.m * tile.n) * (is_complex(p.precision) ? 4 : 1) / tile.multiply_adds;
    const double reading = (rows + columns) * bytes / tile.bytes;
    // The two overlap, but not wholly.
    busy_pass_ = static_cast<double>(tile.depth) * std::hypot(multiplying, reading) / together;
    lone_pass_ = std::max(kUnderfilledShare * static_cast<double>(fill) * busy_pass_, tile.pass_cycles);
    group_cycles_ = tile.start_cycles + rows * columns * bytes / kStreamedBytes / together;
    slot_bytes_ =
        static_cast<double>(slot_size(p, tile)) * static_cast<double>(element_bytes(sum_precision(p.precision)));
  }

  [[nodiscard]] int64_t cores() const { return cores_; }

  [[nodiscard]] Division of(int64_t whole_tiles, int64_t split_tiles, int64_t slices) const {
    const int64_t slice_k = round_up(ceil_div(k_, slices), tile_.depth);
    Division d{whole_tiles, split_tiles, ceil_div(k_, slice_k), slice_k};
    const int64_t whole_waves = ceil_div(whole_tiles, cores_);
    const int64_t split_waves = ceil_div(split_tiles * d.slices, cores_);
    d.steps = ceil_div(whole_tiles > 0 ? k_ : slice_k, tile_.depth);
    d.load = whole_waves * ceil_div(k_, tile_.depth) + split_waves * (slice_k / tile_.depth);
    d.cycles = std::max(static_cast<double>(d.load) * busy_pass_, static_cast<double>(d.steps) * lone_pass_) +
               static_cast<double>(whole_waves + split_waves) * group_cycles_ + launch_cycles(device_, 0);
    if (split_tiles > 0) d.cycles += launch_cycles(device_, 1.5 * partial_bytes(d));
    return d;
  }

  [[nodiscard]] double partial_bytes(const Division& d) const {
    return static_cast<double>(d.split_tiles * d.slices) * slot_bytes_;
  }

 private:
  const Device& device_;
  const TileShape& tile_;
  int64_t k_, cores_;
  double busy_pass_, lone_pass_, group_cycles_, slot_bytes_;
};

}  // namespace

Division divide(const Device& device, const Problem& p, const TileShape& tile, int64_t fill) {
  const int64_t tiles = ceil_div(p[kM], tile.m) * ceil_div(p[kN], tile.n) * p[kBatch];
  const Estimator estimator(device, p, tile, fill);
  Division best = estimator.of(tiles, 0, 1);
  const auto sum_bytes = static_cast<int64_t>(element_bytes(sum_precision(p.precision)));
  if (fill == 0 || p[kK] < kMinSplitK || device.local_bytes < kReductionSums * sum_bytes) return best;

  double to_beat = best.cycles / kLeastSplitGain;
  const int64_t cores = estimator.cores();
  // Either all tiles are split, or those of the last wave.
  for (const int64_t split : {tiles, tiles % cores}) {
    for (int64_t waves = 1; split > 0 && waves <= std::max<int64_t>(2 * fill, 4); ++waves) {
      const int64_t slices = std::min(waves * cores / split, p[kK] / kMinSliceK);
      if (slices < 2) continue;
      const Division other = estimator.of(tiles - split, split, slices);
      if (other.slices < 2 || other.cycles >= to_beat ||
          estimator.partial_bytes(other) > static_cast<double>(std::min(kMaxPartialBytes, device.max_buffer_bytes)))
        continue;
      best = other;
      to_beat = other.cycles;
    }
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

}  // namespace hone::kernels::gemm
