#include "database/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hone {
namespace {

constexpr double kStepsPerDoubling = 40;
// A measured problem counts half as much at about this distance, in doublings.
constexpr double kNeighbourhood = 1.5;
// A configuration's mean correction counts as this many exact neighbours.
constexpr double kWeightOfMean = 0.1;
// With no measured problem nearby, a configuration is taken to be this much slower. The doubt halves with about one.
constexpr double kDoubt = 0.1, kTrustOfNeighbour = 4;
constexpr int kFittingRounds = 4;

double median(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

std::map<std::string_view, std::vector<Correction>> fit_corrections(std::span<const Ratios> problems) {
  // A median polish: problems differ in which configurations they have, so the two effects are found in turns.
  std::map<std::string_view, double> of_config;
  std::vector<double> of_problem(problems.size());
  for (int round = 0; round < kFittingRounds; ++round) {
    std::map<std::string_view, std::vector<double>> by_config;
    for (size_t i = 0; i < problems.size(); ++i) {
      std::vector<double> rest;
      for (const auto& [config, ratio] : problems[i]) rest.push_back(std::log2(ratio) - of_config[config]);
      of_problem[i] = median(std::move(rest));
      for (const auto& [config, ratio] : problems[i]) by_config[config].push_back(std::log2(ratio) - of_problem[i]);
    }
    for (auto& entry : by_config) of_config[entry.first] = median(std::move(entry.second));
  }
  std::map<std::string_view, std::vector<Correction>> corrections;
  for (size_t i = 0; i < problems.size(); ++i) {
    for (const auto& [config, ratio] : problems[i]) {
      const double steps = std::clamp(kStepsPerDoubling * (std::log2(ratio) - of_problem[i]), -127.0, 127.0);
      corrections.try_emplace(config, problems.size(), kUnmeasured).first->second[i] =
          static_cast<Correction>(std::lround(steps));
    }
  }
  return corrections;
}

Neighbourhood::Neighbourhood(std::span<const ExactRow> rows, const Sizes& sizes) {
  for (const ExactRow& row : rows)
    weights_.push_back(std::exp(-std::pow(distance(row.sizes, sizes) / kNeighbourhood, 2) / 2));
  total_weight_ = std::reduce(weights_.begin(), weights_.end());
}

double Neighbourhood::factor(std::span<const Correction> corrections) const {
  double sum = 0;
  // One more than were measured, so that a single lucky time is only half believed.
  double count = 1;
  double near_sum = 0;
  double near_weight = 0;
  for (size_t i = 0; i < corrections.size(); ++i) {
    if (corrections[i] == kUnmeasured) continue;
    sum += corrections[i];
    ++count;
    near_sum += weights_[i] * corrections[i];
    near_weight += weights_[i];
  }
  const double total = near_sum + kWeightOfMean * sum / count;
  // One that was timed on few problems was timed where it looked best. So a gain counts as none on the other rows.
  const double weight = total < 0 ? total_weight_ : near_weight;
  const double steps = total / (weight + kWeightOfMean);
  return std::exp2(steps / kStepsPerDoubling) * (1 + kDoubt / std::sqrt(1 + kTrustOfNeighbour * near_weight));
}

}  // namespace hone
