#pragma once

#include <map>
#include <string>
#include <vector>

namespace hone::workload {

/// Follows as much of a shell script as lists of benchmark commands use: continued lines, plain variables, and
/// several commands on a line. Nothing is run.
class ShellScript {
 public:
  /// Whether the line needs take(), which lines of logs and tables do not.
  [[nodiscard]] bool concerns(std::string_view line) const;
  /// The commands that the line completes, with the known variables replaced.
  std::vector<std::string> take(std::string_view line);

 private:
  [[nodiscard]] std::string expanded(std::string_view text) const;
  bool assign(std::string_view command);

  std::string continued_;
  std::map<std::string, std::string, std::less<>> variables_;
};

}  // namespace hone::workload
