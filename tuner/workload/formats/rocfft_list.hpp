#pragma once

#include "tuner/workload/findings.hpp"

namespace hone::workload {

/// Reads rocFFT's problem files, whose lines are lengths with or without a batch: "48, 48, 20,nbatch=6".
class TransformListReader {
 public:
  /// `head` is the beginning of the file.
  TransformListReader(Findings& findings, std::string_view head);

  /// False for a line of another format.
  bool read(std::string_view line);

 private:
  Findings& findings_;
  /// Bare numbers could also be a table of other sizes that lacks its header.
  bool is_certain_;
};

}  // namespace hone::workload
