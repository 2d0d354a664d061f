// rocFFT's problem files, whose lines are lengths with or without a batch: "48, 48, 20,nbatch=6".
#pragma once

#include "tuner/workload/findings.hpp"

namespace hone::workload {

/// Whether the line has only numbers before its batch, if it has one.
bool lists_lengths(std::string_view line);
bool lists_lengths_and_batch(std::string_view line);

/// False for a line without lengths or batch, such as a title.
bool read_transform(std::string_view line, Findings& findings);

}  // namespace hone::workload
