#pragma once

#include "core/family.hpp"
#include "core/platform/files.hpp"
#include "database/results.hpp"

namespace hone::report {

struct Contribution {
  const Database& results;
  /// Why the other files that came with them could not be read.
  std::span<const std::string> errors;
  /// The database that they are meant for.
  Path folder;
  /// Hone's own, and all that describe problems.
  std::span<const Family> own, described;
};

struct Review {
  /// Fit for a pull request.
  std::string markdown;
  bool is_fit;
};

Review review(const Contribution& contribution);

}  // namespace hone::report
