// Measures from which size libhone_blas should offload each routine.
#pragma once

#include "library/host/recording.hpp"
#include "tuner/tuning.hpp"

namespace hone {

inline constexpr std::string_view kBlasTarget = "blas";

struct CrossoverOptions {
  tuner::LabOptions lab;
  Path out;
  double budget_seconds;
  /// The databases that choose the device's kernels, from the lowest up.
  bool uses_built_in;
  std::vector<Path> databases;
  /// If there are none, all routines of the system's BLAS in these precisions.
  std::set<host::CalledFunction> functions;
  std::vector<Precision> precisions;
};

struct Crossover {
  /// Such as "dgemm".
  std::string routine;
  /// Such as "openblas, 16 threads".
  std::string host;
  /// Empty if the host won at the largest size that was measured.
  std::optional<int64_t> size;
  /// That largest size, and the host's time there over the device's.
  int64_t largest_size;
  double speedup;
};

struct Crossovers {
  Identity device;
  std::vector<Crossover> found;
  /// For lack of time.
  std::vector<std::string> left;
};

/// Merges the times into `out`, if it is interrupted too.
Crossovers measure_crossovers(const CrossoverOptions& options, const tuner::Observer& observer);

/// For a worker.
std::shared_ptr<const tuner::Target> blas_target_from(const Json& briefing);

}  // namespace hone
