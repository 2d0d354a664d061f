#pragma once

#include "core/solver.hpp"
#include "tuner/search/sampler.hpp"

namespace hone::test {

/// One that the tuner might try, in a search that is narrow or not.
inline Config any_config(const Solver& solver, const Device& device, const Problem& typical, uint64_t seed,
                         bool narrow = true) {
  const auto config_at = [&](const Space& space, const Point& point) {
    return Config{std::string(solver.name()), space.settings(point)};
  };
  const Space space(solver.parameters(device, typical), [&](const Point& point) {
    return (!narrow || solver.promising(device, typical, config_at(space, point))) &&
           solver.schedule(device, typical, config_at(space, point));
  });
  return config_at(space, tuner::Sampler(space, seed).any().value());
}

}  // namespace hone::test
