#pragma once

// What `hone tune -- PROGRAM` does before and after the tuning itself.

#include "cli/command.hpp"
#include "library/tuning/recorded_calls.hpp"

namespace hone::cli {

struct Recording {
  std::vector<DeviceCalls> devices;
  /// As a shell would take it, with what it needs to run on Hone.
  std::string command;
};

/// Runs the program to its end. Throws unless it made a call.
Recording record_program(const std::vector<std::string>& words);

/// Compiles what the library will now choose for all the calls, and names those that were too light to tune.
void finish_program(const tuner::TuneOptions& options, const Selector& selector, const DeviceCalls& calls);

}  // namespace hone::cli
