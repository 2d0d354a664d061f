#include "tuner/gain.hpp"

#include <algorithm>

namespace hone::tuner {
namespace {

constexpr size_t kLeastPasses = 3, kMostPasses = 7;
constexpr double kLongestRaceSeconds = 0.1;

using Pair = std::array<double, 2>;

double weight_of(const Comparison& comparison) {
  return static_cast<double>(std::max<int64_t>(comparison.task->trials->calls, 1)) * comparison.before_microseconds;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

class GainMeter {
 public:
  GainMeter(Lab& lab, std::span<Comparison> all) : lab_(lab) {
    for (Comparison& each : all) {
      if (each.before_microseconds == HUGE_VAL) continue;
      compared_.push_back(&each);
      gain_.counts_calls = gain_.counts_calls || each.task->trials->calls > 0;
      const auto schedule = [&](const Config& config) {
        return each.task->family().schedule(lab.device(), each.task->problem, config);
      };
      const Config& before = each.task->incumbent.value();
      // Another library's schedules do not show its parameters.
      each.is_settled = before == each.after || (!each.task->is_joint() && schedule(before) == schedule(each.after));
      if (each.is_settled) {
        each.after_microseconds = each.before_microseconds;
      } else {
        changed_.push_back(&each);
      }
    }
    std::ranges::stable_sort(changed_, std::greater{}, [](const Comparison* each) { return weight_of(*each); });
  }

  Gain run(double seconds) {
    const double start = lab_.seconds();
    race_seconds_ =
        std::min(seconds / static_cast<double>(2 * kMostPasses * (changed_.size() + 1)), kLongestRaceSeconds);
    // The first pass settles how many problems there is time for.
    for (Comparison* each : changed_) {
      if (!times_.empty() && lab_.seconds() > start + seconds / kLeastPasses) break;
      if (const auto pair = timed_pair(*each)) times_[each].push_back(*pair);
    }
    gain_.problems = compared_.size();
    gain_.unmeasured = changed_.size() - times_.size();
    if (times_.empty()) return gain_;
    std::vector factors = {factor_of_last_pass()};
    while (factors.size() < kMostPasses && lab_.seconds() < start + (factors.size() < kLeastPasses ? 2 : 1) * seconds &&
           pass_again())
      factors.push_back(factor_of_last_pass());
    for (const auto& [each, pairs] : times_) settle(*each, pairs);
    gain_.factor = median_of(factors);
    gain_.noise = factors.size() > 1 ? (std::ranges::max(factors) - std::ranges::min(factors)) / 2 : HUGE_VAL;
    return gain_;
  }

 private:
  std::optional<Pair> timed_pair(Comparison& each) {
    Task& task = *each.task;
    if (lab_.readiness(task, task.problem, each.after) != Readiness::ready) return std::nullopt;
    Request request = lab_.request(Operation::race, task.family(), task.problem, {task.incumbent.value(), each.after});
    request.race = {.seconds = race_seconds_,
                    .min_rounds = 2,
                    .drops_losers = false,
                    .queued_microseconds = each.before_microseconds,
                    .long_turns = true};
    const Reply reply = lab_.ask(task, request);
    return reply.has_failed() ? std::nullopt
                              : std::optional(Pair{reply.times.medians.at(0), reply.times.medians.at(1)});
  }

  bool pass_again() {
    return std::ranges::all_of(changed_, [&](Comparison* each) {
      if (!times_.contains(each)) return true;
      const auto pair = timed_pair(*each);
      if (pair) times_[each].push_back(*pair);
      return pair.has_value();
    });
  }

  [[nodiscard]] double factor_of_last_pass() const {
    double log_sum = 0;
    double before = 0;
    double after = 0;
    for (Comparison* each : compared_) {
      const auto own = times_.find(each);
      const Pair pair =
          own != times_.end() ? own->second.back() : Pair{each->before_microseconds, each->before_microseconds};
      log_sum += std::log(pair[0] / pair[1]);
      before += static_cast<double>(each->task->trials->calls) * pair[0];
      after += static_cast<double>(each->task->trials->calls) * pair[1];
    }
    return gain_.counts_calls ? before / after : std::exp(log_sum / static_cast<double>(compared_.size()));
  }

  static void settle(Comparison& each, const std::vector<Pair>& pairs) {
    std::array<std::vector<double>, 2> sides;
    for (const Pair& pair : pairs) {
      sides[0].push_back(pair[0]);
      sides[1].push_back(pair[1]);
    }
    each.before_microseconds = median_of(sides[0]);
    each.after_microseconds = median_of(sides[1]);
    each.is_settled = true;
  }

  Lab& lab_;
  Gain gain_;
  std::vector<Comparison*> compared_, changed_;
  /// A pair for each pass.
  std::map<Comparison*, std::vector<Pair>> times_;
  double race_seconds_ = 0;
};

}  // namespace

Gain measure_gain(Lab& lab, std::span<Comparison> comparisons, double seconds) {
  return GainMeter(lab, comparisons).run(seconds);
}

}  // namespace hone::tuner
