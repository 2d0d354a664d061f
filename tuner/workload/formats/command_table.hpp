#pragma once

#include "tuner/workload/findings.hpp"

namespace hone::workload {

/// A table with a logged call in its column `command`, and how often it was made in `calls`.
class CommandTableReader {
 public:
  explicit CommandTableReader(Findings& findings) : findings_(findings) {}

  /// False if the line is neither such a header nor a row under one.
  bool read(std::string_view line);

 private:
  struct Layout {
    char separator;
    size_t command, calls;
  };

  bool take_header(std::string_view line);

  Findings& findings_;
  std::optional<Layout> layout_;
};

}  // namespace hone::workload
