#pragma once

#include <atomic>

#include "core/platform/descriptor.hpp"
#include "core/text.hpp"

namespace hone {

/// The file of HONE_LOG. It stops at the first line that cannot be written, and never fails a call. Thread-safe.
class CallLog {
 public:
  explicit CallLog(Descriptor file) : file_(std::move(file)), open_(static_cast<bool>(file_)) {}

  [[nodiscard]] bool is_open() const { return open_.load(std::memory_order_relaxed); }

  void write(std::string_view lines) {
    if (is_open() && !file_.write(lines) && open_.exchange(false))
      warn(formatted("HONE_LOG stops here: {}", system_reason()));
  }

 private:
  Descriptor file_;
  std::atomic<bool> open_;
};

}  // namespace hone
