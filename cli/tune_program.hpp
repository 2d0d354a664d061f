#pragma once

// What `hone tune -- PROGRAM` does before and after the tuning itself.

#include "cli/command.hpp"
#include "library/host/recording.hpp"
#include "library/tuning/recorded_calls.hpp"

namespace hone::cli {

struct Recording {
  std::vector<DeviceCalls> devices;
  /// Those that it called with large sizes through libhone_blas.
  std::set<host::CalledFunction> host_functions;
  /// As a shell would take it, with what it needs to run on Hone.
  std::string command;
};

/// Where libhone_blas lies. Throws if this Hone has none.
Path host_blas_library();

/// Runs the program to its end, with `preloaded` unless that is empty. Throws unless it made a call.
Recording record_program(const std::vector<std::string>& words, const Path& preloaded);

/// Compiles what the library will now choose for all the calls, and names those that were too light to tune.
void finish_program(const tuner::TuneOptions& options, const Selector& selector, const DeviceCalls& calls);

}  // namespace hone::cli
