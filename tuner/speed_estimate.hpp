#pragma once

#include "tuner/task.hpp"

namespace hone::tuner {

/// How long a call will take, before it has been measured.
class SpeedEstimate {
 public:
  void learn(const Task& task, double microseconds) {
    if (microseconds <= kMostlyOverheadMicroseconds || task.routine().flops(task.problem) == 0) return;
    double& rate = flop_rates_[task.problem.precision];
    rate = std::max(rate, 1e6 * task.routine().flops(task.problem) / microseconds);
  }

  /// From the task's best time, else from the highest rate so far, else from the device's nominal speed.
  [[nodiscard]] double seconds(const Device& device, const Task& task) const {
    if (task.leader) return 1e-6 * task.best_microseconds;
    const double nominal = estimated_seconds(device, task.routine(), task.problem);
    const auto rate = flop_rates_.find(task.problem.precision);
    if (rate == flop_rates_.end()) return nominal;
    return std::min(task.routine().flops(task.problem) / rate->second + kCallOverheadSeconds, kMostSlowdown * nominal);
  }

 private:
  // A shorter time is largely the cost of any call, and says little about the rate.
  static constexpr double kMostlyOverheadMicroseconds = 1000;
  static constexpr double kCallOverheadSeconds = 2e-5;
  // A rate from a memory-bound problem says little about a large one, so it can only slow the estimate so far.
  static constexpr double kMostSlowdown = 8;

  std::map<Precision, double> flop_rates_;
};

}  // namespace hone::tuner
