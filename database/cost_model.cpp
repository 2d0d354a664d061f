#include "database/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"
#include "core/traits.hpp"

namespace hone {
namespace {

constexpr size_t kTerms = std::tuple_size_v<CostTerms>;
constexpr size_t kLeastSamples = 3 * kTerms;
// Both are logarithms of a ratio. A sample that is further off than the first counts for little.
constexpr double kOutlierError = 0.3;
constexpr double kWorstMedianError = 0.12;
constexpr int kReweightings = 3;
constexpr int kSweeps = 500;

// Coordinate descent on the normal equations.
CostTerms least_squares(std::span<const CostSample> samples, std::span<const double> trust) {
  std::array<CostTerms, kTerms> products{};
  CostTerms sums{};
  for (size_t s = 0; s < samples.size(); ++s) {
    const auto& [terms, time] = samples[s];
    for (size_t i = 0; i < kTerms; ++i) {
      sums[i] += trust[s] * terms[i] / time;
      for (size_t j = 0; j < kTerms; ++j) products[i][j] += trust[s] * terms[i] * terms[j] / (time * time);
    }
  }
  CostTerms weights{};
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (size_t i = 0; i < kTerms; ++i) {
      if (products[i][i] > 0)
        weights[i] =
            std::max(0.0, weights[i] + (sums[i] - predicted_microseconds(weights, products[i])) / products[i][i]);
    }
  }
  return weights;
}

}  // namespace

std::optional<CostTerms> cost_terms(const Device& device, const Routine& routine, const Problem& problem,
                                    const Schedule& schedule) {
  const auto main = std::ranges::max_element(schedule.launches, {}, &Launch::steps);
  if (main == schedule.launches.end() || main->steps == 0) return std::nullopt;
  const auto steps = static_cast<double>(main->steps);
  const auto waves = static_cast<double>(ceil_div(main->groups.count(), Traits(device).cores));
  return CostTerms{1,
                   static_cast<double>(schedule.launches.size() - 1),
                   steps,
                   waves,
                   main->load > 0 ? static_cast<double>(main->load) : waves * steps,
                   routine.bytes(problem),
                   static_cast<double>(schedule.scratch_bytes),
                   schedule.estimated_cycles};
}

std::optional<CostTerms> fit_weights(std::span<const CostSample> samples) {
  if (samples.size() < kLeastSamples) return std::nullopt;
  CostTerms weights{};
  std::vector<double> trust(samples.size(), 1);
  std::vector<double> errors(samples.size());
  for (int round = 0; round < kReweightings; ++round) {
    weights = least_squares(samples, trust);
    for (size_t s = 0; s < samples.size(); ++s) {
      errors[s] = std::abs(std::log(predicted_microseconds(weights, samples[s].terms) / samples[s].microseconds));
      trust[s] = 1 / (1 + std::pow(errors[s] / kOutlierError, 2));
    }
  }
  const auto close = std::ranges::count_if(errors, [](double error) { return error <= kWorstMedianError; });
  if (2 * close < std::ssize(errors)) return std::nullopt;
  // As a generated header prints them.
  for (double& weight : weights) weight = weight > 0 ? to_significant_digits(weight, 3) : 0;
  return weights;
}

double predicted_microseconds(const CostTerms& weights, const CostTerms& terms) {
  return std::inner_product(weights.begin(), weights.end(), terms.begin(), 0.0);
}

}  // namespace hone
