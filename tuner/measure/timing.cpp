#include "tuner/measure/timing.hpp"

#include <algorithm>

namespace hone::tuner {
namespace {

// A first launch may include this much for loading the kernel, whatever its speed.
constexpr double kLoadingMicroseconds = 15'000;
constexpr double kEnoughMicroseconds = 20'000;
constexpr double kInterruptMicroseconds = 500;
constexpr double kWaitMicroseconds = 15;
constexpr size_t kMaxRepeats = 15;
// The wait after a run of calls takes about 10 us, which would hide the differences between small kernels.
constexpr double kRunMicroseconds = 400;
constexpr double kLongestRun = 48;
constexpr size_t kMaxRuns = 4;

size_t run_length(double single, double microseconds = kRunMicroseconds) {
  return static_cast<size_t>(std::clamp(microseconds / single, 1.0, kLongestRun));
}

double median(std::vector<double> times) {
  const auto middle = times.begin() + (std::ssize(times) - 1) / 2;
  std::ranges::nth_element(times, middle);
  return *middle;
}

// The fewer the samples, the larger the gap that shows a loser.
bool clearly_behind(const std::vector<double>& times, double rival) {
  return std::ranges::min(times) > rival * (1.08 + 0.5 / static_cast<double>(times.size()));
}

}  // namespace

double queued_time(const Timed& call) {
  const double single = call(1);
  if (single > kEnoughMicroseconds) return std::min(single, call(1));
  const auto calls = static_cast<size_t>(std::clamp(kEnoughMicroseconds / single, 3.0, 200.0));
  return std::min({call(calls), call(calls), call(calls)});
}

double time_adaptively(const Timed& call, double first, double rival) {
  if (first > 2 * rival + kLoadingMicroseconds) return first;
  const double single = call(1);
  const size_t calls = run_length(single);
  std::vector<double> times;
  double spent = 0;
  while (true) {
    spent += static_cast<double>(calls) * times.emplace_back(calls == 1 && times.empty() ? single : call(calls));
    const bool steady = times.size() >= (calls > 1 ? 2 : 3) &&
                        std::ranges::max(std::span(times).last(2)) < 1.02 * std::ranges::min(times);
    const bool long_enough = spent > kEnoughMicroseconds && (times.size() >= 2 || spent > 5 * kEnoughMicroseconds);
    // A single quick call may have met an interrupt, so a loser has to be slow twice.
    const bool began_slowly = calls > 1 && single > 2 * rival + kWaitMicroseconds;
    const bool lost =
        clearly_behind(times, rival) && (times.size() >= 2 || spent > kInterruptMicroseconds || began_slowly);
    if (steady || long_enough || times.size() == (calls > 1 ? kMaxRuns : kMaxRepeats) || lost) return median(times);
  }
}

RaceResult race(std::span<const Timed> calls, const RaceRules& rules) {
  const Stopwatch watch;
  std::vector<std::vector<double>> times(calls.size());
  std::vector<double> medians(calls.size());
  const double turn_share = 1e6 * rules.seconds / static_cast<double>(rules.min_rounds * calls.size());
  const size_t length =
      run_length(rules.queued_microseconds + kWaitMicroseconds / 2, rules.long_turns ? turn_share : kRunMicroseconds);
  for (size_t round = 0; round < rules.max_rounds && (round < rules.min_rounds || watch.seconds() < rules.seconds);
       ++round) {
    const double leader = calls.empty() ? 0 : std::ranges::min(medians);
    for (size_t turn = 0; turn < calls.size(); ++turn) {
      // Alternating the order gives each call two different predecessors.
      const size_t i = round % 2 == 0 ? turn : calls.size() - 1 - turn;
      if (rules.drops_losers && round >= 2 && clearly_behind(times[i], leader)) continue;

      times[i].push_back(calls[i](length));
    }
    std::ranges::transform(times, medians.begin(), median);
  }
  if (calls.empty()) return {};
  std::vector<double>& winner = times[std::ranges::min_element(medians) - medians.begin()];
  if (winner.size() < 3) return {medians};
  std::ranges::sort(winner);
  return {medians, (winner[(3 * winner.size() - 1) / 4] - winner[winner.size() / 4]) / std::max(median(winner), 1e-3)};
}

}  // namespace hone::tuner
