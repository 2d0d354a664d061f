#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/family.hpp"
#include "database/external_library.hpp"
#include "database/store.hpp"

namespace hone {

/// Gives the parameter this value in each configuration that lacks it, of one kernel if that is named.
/// Returns the number of rows changed.
size_t add_parameter(Results& results, std::string_view kernel, std::string_view parameter, std::string_view value);

/// Drops all that selection does not read, and results of a family's old versions. Returns the number of rows dropped.
size_t prune(Results& results, std::span<const Family> families);

/// Returns the number of rows removed.
size_t remove_runs(Results& results, const std::function<bool(const TuningRun&)>& is_named);

/// A problem whose winner or best time differs between two databases. A side that lacks it has no configuration.
struct Change {
  struct Side {
    std::string config;
    double microseconds = 0;
    bool operator==(const Side&) const = default;
  };
  Subject subject;
  std::string problem;
  Side before, after;
};

std::vector<Change> changes(const Database& before, const Database& after);

/// Everything that is wrong with a database folder, one line for each fault.
std::vector<std::string> faults(const Store& store, std::span<const Family> families,
                                std::span<const ExternalLibrary* const> libraries);

}  // namespace hone
