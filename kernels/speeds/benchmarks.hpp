#pragma once

// The small benchmarks behind Speeds.

#include <functional>

#include "core/device.hpp"
#include "core/schedule.hpp"

namespace hone::kernels::speeds {

/// Its operands are room for the results, and data_bytes() of zeros.
struct Benchmark {
  int64_t Speeds::*speed;
  /// Its time grows with the rounds.
  std::function<Launch(int64_t rounds)> launch;
  /// The bytes or flops of one round, for a rate. 0 where the time itself is wanted.
  double work = 0;
};

inline constexpr int64_t kResultBytes = int64_t{16} << 20U;
int64_t data_bytes(const Device& device);
/// All but those of the launch itself.
std::vector<Benchmark> benchmarks(const Device& device);
/// One that does nothing.
Launch idle_launch();

}  // namespace hone::kernels::speeds
