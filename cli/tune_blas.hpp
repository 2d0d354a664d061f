#pragma once

#include "cli/command.hpp"
#include "library/tuning/crossovers.hpp"

namespace hone::cli {

/// Measures, stores and prints the crossovers of libhone_blas for these functions, or with none for the system's BLAS.
void tune_crossovers(const Arguments& arguments, const tuner::TuneOptions& options,
                     std::set<host::CalledFunction> functions);

}  // namespace hone::cli
