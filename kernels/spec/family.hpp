#pragma once

#include "core/family.hpp"
#include "kernels/spec/spec.hpp"

namespace hone::spec {

/// A spec's kernel as a family with one solver, so that all that is built on families serves it.
/// Its version is a hash of what decides its speed and its answers, which makes results stale when that changes.
/// Throws if no configuration meets the conditions.
Family family_of(std::shared_ptr<const Spec> spec);

}  // namespace hone::spec
