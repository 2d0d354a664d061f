#pragma once

#include "database/external_library.hpp"
#include "tuner/target.hpp"

namespace hone::cli {

/// Whose kernels this program can tune. The first is Hone's own, with the untuned steps among its families.
std::span<const tuner::Target* const> targets();

/// For a worker: one of those, or a spec's.
std::shared_ptr<const tuner::Target> make_target(std::string_view name, const Json& briefing);

/// Whose tuning data this program reads, beside its own.
std::vector<const ExternalLibrary*> libraries();
/// Those of all targets, which say how much work a stored problem is.
std::vector<Family> described_families();

}  // namespace hone::cli
