#include "kernels/gemm/division.hpp"

#include "core/schedule.hpp"
#include "core/traits.hpp"

namespace hone::kernels::gemm {
namespace {

// A shorter slice costs more in the reduction than it gains.
constexpr int64_t kMinSliceK = 32;
constexpr int64_t kMostSlicesOfAll = 6;
constexpr int64_t kMaxPartialBytes = int64_t{256} << 20U;
// The reduction keeps four sums for each of its work-items in local memory.
constexpr int64_t kReductionSums = 1024;
// The model is rough, so a split has to promise this much.
constexpr double kLeastSplitGain = 1.04;
// A group takes at least this share of the time that it would with FILL groups on its compute unit.
constexpr double kLeastShareOfFill = 0.6;
// Where tiles are dealt unevenly, assume that the busiest compute unit runs 0.6 of a tile more than the mean.
constexpr double kUnevenShare = 0.6;
// Beyond so many waves of tiles and slices, some compute units start with two whole tiles.
constexpr double kCrowdingWaves = 1.6;
// With fewer compute units at work than this share, each is bound by its own link to the cache.
constexpr double kLeastShareOfCache = 0.6;

class Estimator {
 public:
  Estimator(const Device& device, const Product& p, const TileWork& tile, int64_t fill)
      : machine_(machine_of(device, p.precision)),
        tile_(tile),
        loads_(machine_.*tile.loads),
        fill_(static_cast<double>(fill)),
        k_(std::max<int64_t>(p.k, 1)),
        compute_units_(Traits(device).compute_units) {
    const auto bytes = static_cast<double>(p.stored_bytes());
    const Factor& large = p.large_factor();
    const bool is_piecemeal = large.along_k && !large.viewed && tile.depth * large.bytes() < kCacheLineBytes;
    streaming_cycles_ = machine_.launch_cycles + (is_piecemeal ? loads_.piecemeal_slowdown : 1) * p.bytes() /
                                                     machine_.memory_bytes / machine_.compute_units;

    const auto rows = static_cast<double>(std::min(tile.m, p.m));
    const auto columns = static_cast<double>(std::min(tile.n, p.n));
    const auto depth = static_cast<double>(tile.depth);
    multiplying_ =
        depth * static_cast<double>(tile.m * tile.n) * (is_complex(p.precision) ? 4 : 1) / tile.multiply_adds(machine_);
    reading_ = depth * (rows * tile.overfetch[0] + columns * tile.overfetch[1]) * bytes / tile.loaded_bytes(machine_);
    group_cycles_ = loads_.start_cycles + rows * columns * bytes / machine_.streamed_bytes;
    slot_bytes_ = static_cast<double>(slot_size(p, tile) * p.sum_bytes());
  }

  [[nodiscard]] int64_t compute_units() const { return compute_units_; }

  [[nodiscard]] Division of(int64_t whole_tiles, int64_t split_tiles, int64_t slices) const {
    const int64_t slice_k = round_up(ceil_div(k_, slices), tile_.depth);
    Division d{whole_tiles, split_tiles, ceil_div(k_, slice_k), slice_k};
    const int64_t whole_waves = ceil_div(whole_tiles, compute_units_);
    const int64_t split_waves = ceil_div(split_tiles * d.slices, compute_units_);
    // The passes of the longest group, and of all groups on the busiest compute unit.
    const int64_t steps = ceil_div(whole_tiles > 0 ? k_ : slice_k, tile_.depth);
    const int64_t slice_steps = slice_k / tile_.depth;
    const int64_t load = whole_waves * ceil_div(k_, tile_.depth) + split_waves * slice_steps;
    // Beside many slices, a whole tile at first shares its compute unit with all the groups that fit, and then has it
    // alone.
    const bool is_crowded = whole_tiles > 0 && split_tiles > 0 &&
                            static_cast<double>(d.work_tiles()) > kCrowdingWaves * machine_.compute_units;
    const double crowd = is_crowded ? 2 * static_cast<double>(tile_.least_fill.value_or(0)) : 0;
    const double busy_pass = busy_pass_among(d.work_tiles());
    const double pass = std::max({kLeastShareOfFill * fill_ * busy_pass, slowdown_with(1) * busy_pass,
                                  loads_.pass_cycles, kLeastShareOfFill * crowd * busy_pass});
    // While compute units have room for more groups, the device does not deal the whole tiles evenly.
    const double surplus = static_cast<double>(whole_waves) < crowd ? kUnevenShare * static_cast<double>(steps) : 0;
    const int64_t waves = whole_waves + split_waves;
    const auto together = static_cast<double>(std::min(waves, tile_.resident_groups));
    const double waiting = panel_cycles() / together;
    const double computing =
        std::max((static_cast<double>(load) + surplus) * longer_of(busy_pass * slowdown_with(waves), waiting) +
                     straggling(waves, busy_pass) * static_cast<double>(slice_steps),
                 static_cast<double>(steps) * pass) +
        static_cast<double>(waves) * group_cycles_ / together + machine_.launch_cycles;
    d.cycles = machine_.setup_cycles + longer_of(computing, streaming_cycles_);
    d.call_cycles = machine_.call(1, d.cycles);
    if (split_tiles == 0) return d;
    const double apart = d.cycles + machine_.further_launch(2.25 * partial_bytes(d));
    const double here =
        d.cycles + machine_.further_launch(1.25 * partial_bytes(d)) - machine_.launch_cycles + joining_cycles(d.slices);
    d.reduces_apart = tile_.counters == 0 || split_tiles * tile_.counters > kCounters ||
                      machine_.call(2, apart) < machine_.call(1, here);
    d.cycles = d.reduces_apart ? apart : here;
    d.call_cycles = machine_.call(d.reduces_apart ? 2 : 1, d.cycles);
    return d;
  }

  [[nodiscard]] double partial_bytes(const Division& d) const {
    return static_cast<double>(d.split_tiles * d.slices) * slot_bytes_;
  }

 private:
  [[nodiscard]] double busy_pass_among(int64_t work_tiles) const {
    // The two overlap, but not wholly.
    if (!loads_.is_detached) return std::hypot(multiplying_, reading_);
    const double busy_share = static_cast<double>(work_tiles) / static_cast<double>(compute_units_);
    return longer_of(multiplying_, reading_ * std::clamp(busy_share, kLeastShareOfCache, 1.0));
  }

  // What a pass is expected to lose in a last round of groups that are too few to keep their compute unit busy.
  [[nodiscard]] double straggling(int64_t groups, double busy_pass) const {
    if (!tile_.most_resident_groups) return 0;
    double lost = 0;
    for (int64_t resident = tile_.resident_groups; resident <= std::min(*tile_.most_resident_groups, groups);
         ++resident) {
      const int64_t rest = groups % resident;
      const double work = static_cast<double>(rest) * busy_pass;
      if (rest > 0) lost += std::max(work * slowdown_with(rest), loads_.pass_cycles) - work * slowdown_with(resident);
    }
    return lost / static_cast<double>(*tile_.most_resident_groups - tile_.resident_groups + 1);
  }

  // How often a group can get a panel at best.
  [[nodiscard]] double panel_cycles() const {
    const double arriving = loads_.latency_cycles / static_cast<double>(tile_.panels_under_way);
    if (tile_.viewed_lines == 0) return arriving;
    return std::max(arriving,
                    machine_.view_cycles + machine_.viewed_line_cycles * static_cast<double>(tile_.viewed_lines));
  }

  // What the group that is last takes to add up a tile's slices.
  [[nodiscard]] double joining_cycles(int64_t slices) const {
    if (tile_.own_slot_size) {
      const auto read = static_cast<double>(slices == 2 ? 1 : slices);
      return machine_.handoff_cycles + read * (machine_.slice_cycles + slot_bytes_ / loads_.bytes);
    }
    return machine_.handoff_cycles + machine_.round_cycles * static_cast<double>(std::max<int64_t>(slices, 4)) *
                                         std::max(slot_bytes_ / machine_.round_bytes, 0.125);
  }

  // Few groups on a compute unit leave some of its latency uncovered.
  [[nodiscard]] double slowdown_with(int64_t groups) const {
    const double idle =
        loads_.underfilled_share * static_cast<double>(tile_.least_fill.value_or(0)) / static_cast<double>(groups);
    return std::sqrt(1 + idle * idle);
  }

  Machine machine_;
  const TileWork& tile_;
  LoadCost loads_;
  double fill_;
  int64_t k_, compute_units_;
  // The first two are for one pass.
  double multiplying_, reading_, group_cycles_, slot_bytes_, streaming_cycles_;
};

}  // namespace

Division divide(const Device& device, const Product& p, const TileWork& tile, int64_t fill) {
  const int64_t tiles = ceil_div(p.m, tile.m) * ceil_div(p.n, tile.n) * p.batch;
  const Estimator estimator(device, p, tile, fill);
  Division best = estimator.of(tiles, 0, 1);
  if (fill == 0 || p.k < kMinSplitK || device.local_bytes < kReductionSums * p.sum_bytes()) return best;

  if (p.shortcut == kEveryStage) {
    best = estimator.of(0, tiles, 2);
    best.reduces_apart = true;
    return best;
  }
  double to_beat = best.call_cycles / kLeastSplitGain;
  const int64_t compute_units = estimator.compute_units();
  const auto consider = [&](int64_t split, int64_t slices) {
    if (slices < 2) return;
    const Division other = estimator.of(tiles - split, split, slices);
    if (other.slices < 2 || other.call_cycles >= to_beat ||
        estimator.partial_bytes(other) > static_cast<double>(std::min(kMaxPartialBytes, device.max_buffer_bytes)))
      return;
    best = other;
    to_beat = other.call_cycles;
  };
  // Either all tiles are split, or those of the last wave.
  for (const int64_t split : {tiles, tiles % compute_units}) {
    if (split == 0) continue;
    const auto slices_for = [&](int64_t waves) { return std::min(waves * compute_units / split, p.k / kMinSliceK); };
    // Fewer slices leave compute units idle, but are quicker to add up.
    for (int64_t slices = 2; slices < slices_for(1); slices *= 2) consider(split, slices);
    for (int64_t waves = 1; waves <= std::max<int64_t>(2 * fill, 6); ++waves) consider(split, slices_for(waves));
  }
  // With several waves of tiles, those above hardly cut them.
  for (int64_t slices = 2; slices <= kMostSlicesOfAll && tiles > compute_units; ++slices)
    consider(tiles, std::min(slices, p.k / kMinSliceK));
  return best;
}

int64_t slot_size(const Product& p, const TileWork& tile) {
  return round_up(std::min(p.m, tile.m), 4) * std::min(p.n, tile.n);
}

}  // namespace hone::kernels::gemm
