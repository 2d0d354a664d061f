#pragma once

#include <memory>
#include <thread>

#include "database/results.hpp"
#include "tuner/measure/timing.hpp"
#include "tuner/measure/workbench.hpp"
#include "tuner/workload/workload.hpp"

namespace hone::bench {

/// The device under test, with the data that the OpenCL libraries share.
struct Stage {
  const Session& session;
  const Device& device;
  tuner::Workbench& workbench;
  /// Whether Hone's GEMM is checked against the host before it is timed.
  bool verifies = true;
};

/// Sets a problem up, and returns a function that solves it so many times and waits. That function is valid until the
/// next problem is set up, and is empty if the library cannot solve this one.
using Peer = std::function<tuner::Timed(const workload::Item&)>;

/// Each is empty where it does not apply to the device.
Peer hone_peer(const Stage& stage);
Peer clblast_peer(const Stage& stage, const Database& tuned);
Peer cublas_peer(const Stage& stage);
Peer openblas_peer(const Stage& stage);

/// Libraries take turns by problem rather than by call, as a GPU pays for each change of context.
inline double median_microseconds(const Device& device, const tuner::Timed& call) {
  if (!call) return std::nan("");
  // OpenBLAS's threads spin for a while after their last call.
  if (device.is_cpu()) std::this_thread::sleep_for(std::chrono::milliseconds(200));
  const tuner::Stopwatch warming;
  while (warming.seconds() < 0.01) call(1);
  return tuner::race(std::array{call}, {device.is_cpu() ? 0.3 : 0.02, 5, 201}).medians.front();
}

/// The first elements of the test data that the OpenCL libraries get for an operand.
inline std::vector<std::byte> test_data(Precision precision, size_t operand, int64_t elements) {
  const size_t bytes = element_bytes(precision);
  std::vector<std::byte> data(static_cast<size_t>(elements) * bytes);
  const size_t period = std::min(data.size(), tuner::kTestDataPeriod * bytes);
  for (size_t at = 0; at < period; at += bytes)
    encode(precision, tuner::test_value(type_of(precision), operand, static_cast<int64_t>(at / bytes)), &data[at]);
  for (size_t at = period; at < data.size(); at += period)
    std::copy_n(data.begin(), std::min(period, data.size() - at), &data[at]);
  return data;
}

}  // namespace hone::bench
