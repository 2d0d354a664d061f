#include "database/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace hone {
namespace {

// Failing on a device is far worse than any slowdown there.
constexpr double kFailurePenalty = 100;
// A further configuration has to gain this share of the geometric-mean speed.
constexpr double kLeastSearchGain = 0.0005, kLeastShippedGain = 0.001;
// Clocks drift by a share of any time, and the host adds a little to each call.
constexpr double kRelativeNoise = 0.02, kNoiseMicroseconds = 0.2;

bool is_of_kernel(std::string_view config, std::string_view kernel) {
  return kernel.empty() || config.substr(0, config.find(' ')) == kernel;
}

Ranking ranking_of(const Trials& trials, Standing trusted, std::string_view kernel,
                   const std::set<std::string_view>& wrong) {
  Ranking ranking;
  double best = HUGE_VAL;
  for (const auto& [config, outcome] : trials.outcomes) {
    if (!is_of_kernel(config, kernel)) continue;
    if (outcome.standing == Standing::failed || wrong.contains(config)) {
      ranking.entrants.push_back({config, 0, false});
    } else if (outcome.standing == trusted) {
      const double time = outcome.microseconds + (trials.scores || !outcome.has_time() ? 1 : 0);
      ranking.entrants.push_back({config, time, true});
      best = std::min(best, time);
    }
  }
  if (best == HUGE_VAL) return {};
  for (Ranking::Entrant& entrant : ranking.entrants) {
    entrant.slowdown /= best;
    ranking.unmeasured = std::max(ranking.unmeasured, entrant.slowdown);
  }
  for (Ranking::Entrant& entrant : ranking.entrants) {
    if (!entrant.works) entrant.slowdown = kFailurePenalty * ranking.unmeasured;
  }
  ranking.best_microseconds = best;
  ranking.weight = trials.calls > 0 ? static_cast<double>(trials.calls) * best : 0;
  return ranking;
}

// Problems without a call count share what those with one weigh on average.
void normalize_weights(std::vector<Ranking>& all) {
  double sum = 0;
  double weighed = 0;
  for (const Ranking& ranking : all) {
    sum += ranking.weight;
    weighed += ranking.weight > 0 ? 1 : 0;
  }
  const auto count = static_cast<double>(all.size());
  for (Ranking& ranking : all) ranking.weight = (ranking.weight > 0 ? ranking.weight * weighed / sum : 1) / count;
}

bool counts(const Results& results, const Trials& trials, Standing trusted) {
  if (results.origin.is_launched_by_hone()) return true;
  // Timing a library's own choice alone does not make that a tuned row.
  if (trusted == Standing::confirmed) return !trials.is_unsearched();
  return !std::ranges::all_of(trials.each_run(), &Trials::is_from_hone);
}

std::vector<Ranking> rankings_among(const Results& results, Standing trusted, std::string_view kernel) {
  // A user's kernel keeps the sizes at which it passed.
  const std::set<std::string_view> wrong =
      results.origin == Origin::spec() ? std::set<std::string_view>() : wrong_configs(results);
  std::vector<Ranking> all;
  for (const auto& [problem, trials] : results.problems) {
    if (!counts(results, trials, trusted)) continue;
    Ranking ranking = ranking_of(trials, trusted, kernel, wrong);
    ranking.problem = problem;
    if (!ranking.entrants.empty()) all.push_back(std::move(ranking));
  }
  normalize_weights(all);
  return all;
}

// Whether Hone never tried the winner of a library's own tuner, which had timed Hone's winner as slower.
bool overlooks_winner(const Results& results, std::span<const Ranking> confirmed, std::span<const Ranking> timed) {
  if (timed.empty()) return false;
  const std::string_view hones = ranked(confirmed).front();
  const std::string_view theirs = ranked(timed).front();
  bool was_beaten = false;
  for (const auto& problem : results.problems) {
    for (const Trials& run : problem.second.each_run()) {
      if (run.is_from_hone() && run.outcomes.contains(theirs)) return false;
      const auto best = problem.second.outcomes.find(theirs);
      was_beaten = was_beaten || (!run.is_from_hone() && run.has_standing(hones, Standing::timed) &&
                                  best != problem.second.outcomes.end() &&
                                  best->second.microseconds < run.outcomes.find(hones)->second.microseconds);
    }
  }
  return was_beaten;
}

}  // namespace

std::set<std::string_view> wrong_configs(const Results& results) {
  std::set<std::string_view> wrong;
  for (const auto& problem : results.problems) {
    for (const auto& [config, outcome] : problem.second.outcomes) {
      if (outcome.standing == Standing::wrong) wrong.insert(config);
    }
  }
  return wrong;
}

const Ranking::Entrant* Ranking::find(std::string_view config) const {
  const auto entrant = std::ranges::lower_bound(entrants, config, {}, &Entrant::config);
  return entrant != entrants.end() && entrant->config == config ? &*entrant : nullptr;
}

double Ranking::slowdown(std::string_view config) const {
  const Entrant* entrant = find(config);
  return entrant != nullptr ? entrant->slowdown : unmeasured;
}

double Ranking::noise() const { return 1 + kRelativeNoise + kNoiseMicroseconds / std::max(best_microseconds, 2.0); }

std::string_view Ranking::winner() const { return std::ranges::min_element(entrants, {}, &Entrant::slowdown)->config; }

std::vector<Ranking> rankings_of(const Results& results, std::string_view kernel) {
  std::vector<Ranking> confirmed = rankings_among(results, Standing::confirmed, kernel);
  if (results.origin.is_launched_by_hone()) return confirmed;
  std::vector<Ranking> timed = rankings_among(results, Standing::timed, kernel);
  if (!confirmed.empty() && !overlooks_winner(results, confirmed, timed)) return confirmed;
  if (!timed.empty()) return timed;
  return rankings_among(results, Standing::recorded, kernel);
}

std::vector<std::string_view> ranked(std::span<const Ranking> rankings) {
  struct Tally {
    double loss = 0;  ///< against a configuration that was measured nowhere
    bool works = false;
  };
  std::unordered_map<std::string_view, Tally> tallies;
  for (const Ranking& ranking : rankings) {
    for (const Ranking::Entrant& entrant : ranking.entrants) {
      Tally& tally = tallies[entrant.config];
      tally.loss += ranking.weight * std::log(entrant.slowdown / ranking.unmeasured);
      tally.works = tally.works || entrant.works;
    }
  }
  std::vector<std::pair<double, std::string_view>> order;
  for (const auto& [config, tally] : tallies) {
    if (tally.works) order.emplace_back(tally.loss, config);
  }
  std::ranges::sort(order);
  std::vector<std::string_view> configs;
  configs.reserve(order.size());
  for (const auto& entry : order) configs.push_back(entry.second);
  return configs;
}

std::vector<std::string_view> covering_set(std::span<const Ranking> rankings, size_t limit, Thrift thrift) {
  const bool ships = thrift == Thrift::shipping;
  std::vector<double> reached;
  double total_weight = 0;
  for (const Ranking& ranking : rankings) {
    reached.push_back(2 * ranking.unmeasured);
    total_weight += ranking.weight;
  }
  std::vector<std::string_view> chosen;
  while (chosen.size() < limit) {
    std::map<std::string_view, double> gains;
    for (size_t i = 0; i < rankings.size(); ++i) {
      for (const Ranking::Entrant& entrant : rankings[i].entrants) {
        const double needed = entrant.slowdown * (ships ? rankings[i].noise() : 1);
        if (needed < reached[i]) gains[entrant.config] += rankings[i].weight * std::log(reached[i] / needed);
      }
    }
    const auto best = std::ranges::max_element(gains, {}, [](const auto& gain) { return gain.second; });
    if (best == gains.end() || best->second < (ships ? kLeastShippedGain : kLeastSearchGain) * total_weight) break;
    chosen.push_back(best->first);
    for (size_t i = 0; i < rankings.size(); ++i) {
      if (const auto* entrant = rankings[i].find(best->first)) reached[i] = std::min(reached[i], entrant->slowdown);
    }
  }
  return chosen;
}

std::string_view name(DeviceMatch match) {
  constexpr std::array names = {"exact", "architecture", "vendor", "type", "global", "none"};
  return names.at(static_cast<size_t>(match));
}

}  // namespace hone
