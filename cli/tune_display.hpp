#pragma once

#include "tuner/tuning.hpp"

namespace hone::cli {

/// Shows a run on standard error: a bar on a terminal, and plain lines in a pipe.
class TuneDisplay {
 public:
  /// Runs that share the terminal each get a prefix, and no bar.
  explicit TuneDisplay(std::string prefix);
  TuneDisplay(const TuneDisplay&) = delete;
  ~TuneDisplay() { clear_bar(); }

  [[nodiscard]] tuner::Observer observer();

 private:
  void show(const tuner::Progress& progress);
  void show_line(std::string_view text);
  void clear_bar();

  std::string prefix_;
  bool has_bar_;
  bool bar_shown_ = false;
  double next_line_ = 0;
  size_t failures_ = 0;
};

}  // namespace hone::cli
