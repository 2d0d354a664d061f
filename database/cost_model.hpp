// Predicts a configuration's time from the shape of its schedule. Range rules see only sizes, so they miss what
// changes abruptly between neighbours: a last wave that is nearly empty, or a split of k that just fails to happen.
#pragma once

#include <optional>

#include "core/family.hpp"
#include "database/table.hpp"

namespace hone {

/// Empty for a schedule that does not say how long its work-groups run.
std::optional<CostTerms> cost_terms(const Device& device, const Routine& routine, const Problem& problem,
                                    const Schedule& schedule);

struct CostSample {
  CostTerms terms;
  double microseconds;
};

/// The weights, none negative, with the least relative error. Empty if there are too few samples or they fit badly.
std::optional<CostTerms> fit_weights(std::span<const CostSample> samples);

double predicted_microseconds(const CostTerms& weights, const CostTerms& terms);

}  // namespace hone
