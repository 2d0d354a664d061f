#pragma once

#include <deque>
#include <unordered_map>

#include "tuner/workload/findings.hpp"
#include "tuner/workload/formats/shell_script.hpp"

namespace hone::workload {

/// Reads the calls of call_lines.hpp, in any mixture, as programs log them or as a script makes them.
class LogReader {
 public:
  explicit LogReader(Findings& findings) : findings_(findings) {}

  /// False if the line has no call and is no part of one. `is_unterminated` says that it has no ending.
  bool read(std::string_view line, bool is_unterminated);

 private:
  bool read_command(std::string_view command, bool is_unterminated);
  bool read_call(std::string_view line);
  bool read_last_call(std::string_view line);
  void note_logger(const Record& record, std::string_view line);

  Findings& findings_;
  std::deque<std::string> lines_;
  std::unordered_map<std::string_view, std::vector<Item>> calls_;
  /// By function, the key that a whole line of the log ends with.
  std::map<std::string, std::string> last_keys_;
  ShellScript shell_;
};

}  // namespace hone::workload
