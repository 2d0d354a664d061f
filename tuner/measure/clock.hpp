#pragma once

#include <chrono>

namespace hone::tuner {

/// The tuner's only reader of time: budgets, timeouts and measurements all come from here. The tests preload a
/// steady_clock that only compilations and launches advance.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace hone::tuner
