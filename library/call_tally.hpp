#pragma once

// Counts the calls that a program makes, so that they can be tuned.

#include <atomic>
#include <map>
#include <mutex>

#include "core/family.hpp"
#include "core/json.hpp"
#include "core/platform/descriptor.hpp"

namespace hone {

/// Names the file that `hone tune -- PROGRAM` has the library write its counts to. Each line is a record of some calls
/// of one problem, or says that the drop-in for CLBlast was loaded.
inline constexpr const char* kRecordVariable = "HONE_RECORD";
inline constexpr std::string_view kDropInRecord = R"({"drop_in":true})";

/// What a record says of a device: enough for another process to find it and weigh its problems.
Json recorded_device(const Device& device);

/// Thread-safe.
class CallTally {
 public:
  struct Count {
    const Json* device = nullptr;
    const Family* family = nullptr;
    const Problem* problem = nullptr;
    std::atomic<int64_t> calls = 0;
  };

  /// `file` may be closed.
  explicit CallTally(Descriptor file = {}) : file_(std::move(file)) {}

  /// It lives as long as this. Null once there are more problems than any program tunes.
  Count* count_of(const Device& device, const Family& family, const Problem& problem);
  void add_call(Count& count) const {
    const int64_t calls = count.calls.fetch_add(1, std::memory_order_relaxed) + 1;
    if (file_) record(count, calls);
  }
  /// A record for each problem that was called on the device.
  [[nodiscard]] Json records(const Device& device) const;

 private:
  void record(const Count& count, int64_t calls) const;

  Descriptor file_;
  mutable std::mutex mutex_;
  std::map<Json, std::map<std::pair<const Family*, Problem>, Count>> counts_;
};

}  // namespace hone
