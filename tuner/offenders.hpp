#pragma once

#include <set>

#include "tuner/task.hpp"

namespace hone::tuner {

/// The compiled kernels that are not launched again, on any problem.
class Offenders {
 public:
  /// Adds the kernel if the outcome is its own fault. A launch can fail for one problem's sake, such as for its
  /// scratch memory.
  void consider(const Task& task, const Config& config, const Outcome& outcome) {
    if (!outcome.has_time() && outcome.cause() != "launch") add(task, config);
  }
  void add(const Task& task, const Config& config) { keys_.insert(task.kernel_key(config)); }

  [[nodiscard]] bool contains(const Task& task, const Config& config) const {
    return keys_.contains(task.kernel_key(config));
  }

 private:
  std::set<std::string> keys_;
};

}  // namespace hone::tuner
