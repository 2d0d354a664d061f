#pragma once

#include <string>
#include <vector>

#include "core/platform/files.hpp"
#include "database/results.hpp"

namespace hone::tuner {

/// Every result of a run as it comes, one JSON line each, so that a run that is killed loses nothing.
class Journal {
 public:
  struct Entry {
    std::string family;
    Precision precision = Precision::f32;
    std::string problem, config;
    Outcome outcome;
  };

  /// Reads what an earlier run left, and appends to it. Throws if another run has it open.
  explicit Journal(const Path& file);

  /// A kernel's first launch that never got a result counts as a crash: it may have taken the machine down.
  [[nodiscard]] const std::vector<Entry>& recovered() const { return recovered_; }
  /// How much of the budget the earlier runs used.
  [[nodiscard]] double spent_seconds() const { return spent_seconds_; }

  void announce_first_launch(const Entry& entry, double seconds);
  void record(const Entry& entry, double seconds);
  /// Takes back an announcement that no result has followed, when the kernel is not why. Works on a full disk.
  void withdraw_announcement();

 private:
  void recover(const std::string& text);
  void append(const std::string& line);

  Path path_;
  Descriptor file_;
  std::vector<Entry> recovered_;
  double spent_seconds_ = 0;
  size_t bytes_ = 0;
  /// Where the announcement begins that has no result yet.
  std::optional<size_t> announced_at_;
};

}  // namespace hone::tuner
