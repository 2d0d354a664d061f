#pragma once

#include <span>

#include "tuner/task.hpp"

namespace hone::tuner {

/// A few kernels for each of many units help nobody, so a run takes on only as many units as it can compile for:
/// those that no earlier run has tuned first, and of those the heaviest. The others' tasks stay postponed.
class Admission {
 public:
  explicit Admission(std::span<Task> tasks);

  /// Admits units as far as this many compilations in all can serve them, and always the first. A small unit
  /// takes what is too little for a large one before it.
  void allow(double compilations);

 private:
  struct Unit {
    std::vector<Task*> tasks;
    double share = 0, compilations = 0;
    bool was_tuned = true;
  };

  /// Those that still wait.
  std::vector<Unit> units_;
  std::optional<double> promised_;
};

}  // namespace hone::tuner
