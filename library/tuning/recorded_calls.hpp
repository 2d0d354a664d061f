#pragma once

// Chooses what to tune among the calls that library/call_tally.hpp has recorded.

#include "tuner/tuning.hpp"

namespace hone {

struct DeviceCalls {
  /// As recorded_device() gives it.
  Json device;
  workload::Workload calls;

  /// Its place among these, as for --device. Throws if it is none of them.
  [[nodiscard]] std::string selector_among(std::span<const Device> devices) const;
};

std::vector<DeviceCalls> calls_by_device(const Json& records, std::span<const Family> families);

/// The problems that take nearly all of the time, and the rest.
struct WeighedCalls {
  explicit WeighedCalls(const DeviceCalls& recorded);

  /// Whether the database has this device's own results for nearly all of that.
  [[nodiscard]] bool is_tuned_in(const Database& database) const;

  /// Folded, and by their share of the estimated time, the largest first.
  std::vector<workload::Item> heavy, light;
  double light_share = 0;

 private:
  Identity device_;
  std::vector<double> shares_;
};

}  // namespace hone
