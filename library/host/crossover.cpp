#include "library/host/crossover.hpp"

namespace hone::host {
namespace {

// By level. Below these, a call is over before a device has started on it.
constexpr std::array<int64_t, 3> kLeastSizes = {int64_t{1} << 22U, 2048, 128};
constexpr int64_t kLargestProduct = 8192;
constexpr double kMostMeasuredBytes = 1 << 30U;

// In f32 multiplications a second: a core with two units of AVX-512.
constexpr double kThreadPeak = 75e9;
// PCIe 3 with half of its lanes, and a generous wait.
constexpr double kSlowBusBytesPerSecond = 6e9, kSlowCallSeconds = 1e-3;
// Of the device's peak, for kernels that nobody tuned. Where that was not measured, f64 may have a 64th of f32's.
constexpr double kUntunedShare = 0.4, kLeastF64Share = 1.0 / 64;
constexpr int64_t kLeastLanes = 8;

double least_multiplications_per_second(const Device& device, Precision precision) {
  if (device.speeds) {
    const int64_t gflops = needs_fp64(precision) ? device.speeds->f64_gflops : device.speeds->f32_gflops;
    return kUntunedShare * 0.5e9 * static_cast<double>(gflops);
  }
  const int64_t lanes = device.compute_units * std::max(device.simd_width, kLeastLanes);
  return kUntunedShare * 1e6 * static_cast<double>(lanes * device.clock_mhz) *
         (needs_fp64(precision) ? kLeastF64Share : 1);
}

}  // namespace

std::vector<int64_t> crossover_sizes(const HostRoutine& routine, Precision precision) {
  std::vector<int64_t> sizes;
  const auto fits = [&](int64_t n) {
    return routine.level() == 3 ? n <= kLargestProduct
                                : square_call(routine, precision, n).moved_bytes() <= kMostMeasuredBytes;
  };
  for (int64_t n = kLeastSizes.at(routine.level() - 1); fits(n); n *= 2) {
    sizes.push_back(n);
    if (routine.level() == 3 && n < kLargestProduct) sizes.push_back(n + n / 2);
  }
  return sizes;
}

uint64_t least_volume(const HostRoutine& routine) {
  uint64_t volume = 1;
  for (int i = 0; i < routine.level(); ++i) volume *= kLeastSizes.at(routine.level() - 1);
  return volume;
}

std::optional<Problem> offload_problem(const HostRoutine& routine, Precision precision, HostKind host, int64_t n) {
  using namespace kernels::offload;
  const std::vector<std::string_view> names = split(family().routine->fields()[kOperation].labels);
  const auto name = std::ranges::find(names, routine.name);
  if (name == names.end()) return std::nullopt;
  return Problem{precision, {name - names.begin(), host.blas, host.threads, n, host.file_bytes}};
}

std::optional<int64_t> measured_crossover(const Selector& selector, const Device& device, const HostRoutine& routine,
                                          Precision precision, HostKind host) {
  using namespace kernels::offload;
  const std::optional<Problem> like = offload_problem(routine, precision, host, 1);
  if (!like) return std::nullopt;
  for (const Selector::Match& match : selector.matches(family(), device, precision, family().routine->variant(*like))) {
    if (match.device_match != DeviceMatch::exact) continue;
    // The device gave a wrong answer.
    if (match.entry->barred.count > 0) return kNeverFaster;
    // By threads, then by size.
    std::map<int64_t, std::map<int64_t, bool>> wins;
    for (const ExactRow& row : match.table->rows.subspan(match.entry->rows.first, match.entry->rows.count)) {
      const auto [threads, n, file_bytes, unused] = row.sizes;
      if (file_bytes == host.file_bytes) wins[threads][n] = match.table->configs[row.config] == kOnDevice;
    }
    const auto ladder = wins.lower_bound(host.threads);
    if (ladder == wins.end()) continue;
    int64_t crossover = kNeverFaster;
    for (auto rung = ladder->second.rbegin(); rung != ladder->second.rend() && rung->second; ++rung)
      crossover = crossover_beyond(rung->first);
    return crossover;
  }
  return std::nullopt;
}

bool lies_beyond(const HostCall& call, int64_t crossover) {
  if (crossover > Routine::kMaxSize) return false;
  const HostCall square = square_call(*call.routine, call.precision, crossover);
  if (call.routine->level() == 3) {
    return call.multiplications() >= square.multiplications() &&
           call.multiplications() * square.moved_bytes() >= square.multiplications() * call.moved_bytes();
  }
  const auto is_strided = [](const Block& block) {
    return block.parameter.kind == Kind::vector && block.footprint.columns > 1;
  };
  return call.m >= square.m && call.n >= square.n && call.k >= square.k && call.kl + call.ku >= square.kl + square.ku &&
         std::ranges::none_of(call.blocks(), is_strided);
}

bool is_sure_to_gain(const HostCall& call, const Device* device, int64_t threads) {
  if (call.routine->level() < 3 || (device != nullptr && device->is_cpu())) return false;
  const double work = call.multiplications();
  const double host_seconds =
      work / (kThreadPeak * static_cast<double>(threads)) * (needs_fp64(call.precision) ? 2 : 1);
  // Substitution waits for one launch after another.
  const double waiting = call.routine->name == "trsm" ? 4 : 1;
  const double computing =
      device != nullptr ? waiting * work / least_multiplications_per_second(*device, call.precision) : 0;
  return kSlowCallSeconds + call.moved_bytes() / kSlowBusBytesPerSecond + computing < host_seconds;
}

}  // namespace hone::host
