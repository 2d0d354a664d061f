#pragma once

#include "core/error.hpp"
#include "tuner/workload/input_format.hpp"
#include "tuner/workload/record.hpp"

namespace hone::workload {

/// What one file yields: its format, its problems, and why lines were skipped.
class Findings {
 public:
  explicit Findings(const Context& reading_context) : context(reading_context) {}

  /// Runs `action`, which reads one line. Notes a Skipped, and names the line in an Error.
  template <typename Action>
  void at_line(size_t line, const Action& action) {
    try {
      action();
    } catch (const Skipped& skipped) {
      skip(skipped.reason, line);
    } catch (const Error& failure) {
      throw Error("line {}: {}{}", line, failure.what(), format_remark());
    }
  }

  void add(const Record& record) { record.add_to(workload, context); }

  /// Empty if no line was skipped.
  [[nodiscard]] std::string skipped_lines() const;

  const Context& context;
  InputFormat format = InputFormat::table;
  Workload workload;

 private:
  struct Lines {
    size_t count, first;
  };

  /// Ends each message about the file's lines.
  [[nodiscard]] std::string format_remark() const { return formatted(" (read as --input-format {})", name(format)); }
  void skip(const std::string& reason, size_t line);

  std::map<std::string, Lines> skipped_;
};

}  // namespace hone::workload
