#include "database/runs.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace hone {
namespace {

using RunList = std::vector<const Trials*>;

constexpr std::string_view kDigits = "0123456789";

std::string_view platform_of(std::string_view driver) { return driver.substr(0, driver.find_first_of(kDigits)); }

// Such as {580, 178, 4} for "NVIDIA CUDA 580.178.04".
std::vector<int64_t> version_numbers(std::string_view driver) {
  std::vector<int64_t> numbers;
  for (size_t start = 0; (start = driver.find_first_of(kDigits)) != std::string_view::npos;) {
    const size_t end = std::min(driver.find_first_not_of(kDigits, start), driver.size());
    numbers.push_back(parse_integer(driver.substr(start, end - start)).value_or(INT64_MAX));
    driver.remove_prefix(end);
  }
  return numbers;
}

// A search's history is richer the more it improved.
auto richness(const Trials& trials) {
  return std::tuple<size_t, const decltype(trials.progress)&, const std::string&>(trials.progress.size(),
                                                                                  trials.progress, trials.incumbent);
}

void add_outcomes(Trials& trials, Trials::Outcomes more) {
  if (trials.outcomes.size() < more.size()) trials.outcomes.swap(more);
  trials.outcomes.merge(more);
  for (auto& [config, outcome] : more) trials.add(config, std::move(outcome));
}

void add_portability(Trials& trials, const Trials& other) {
  for (const auto& [config, more] : other.portability) {
    Portability& known = trials.portability[config];
    known = {std::max(known.other_sizes, more.other_sizes), std::max(known.local_bytes, more.local_bytes)};
  }
}

// Two copies of one run differ if one of them was pruned.
void unite(Trials& trials, Trials copy) {
  trials.calls = std::max(trials.calls, copy.calls);
  trials.spread = std::max(trials.spread, copy.spread);
  trials.scores = trials.scores || copy.scores;
  for (const auto& [config, name] : copy.schedules) trials.schedules[config] = std::max(trials.schedules[config], name);
  add_portability(trials, copy);
  add_outcomes(trials, std::move(copy.outcomes));
  if (richness(copy) <= richness(trials)) return;
  trials.progress = std::move(copy.progress);
  trials.incumbent = std::move(copy.incumbent);
}

std::vector<Trials> distinct_runs(std::vector<Trials> runs) {
  const auto key = [](const Trials& trials) { return std::tie(trials.run, trials.reference); };
  std::erase_if(runs, [](const Trials& trials) { return trials.outcomes.empty(); });
  std::ranges::sort(runs, {}, key);
  std::vector<Trials> distinct;
  for (Trials& trials : runs) {
    if (!distinct.empty() && key(distinct.back()) == key(trials)) {
      unite(distinct.back(), std::move(trials));
    } else {
      distinct.push_back(std::move(trials));
    }
  }
  return distinct;
}

bool contradicts(const Trials& latest, const Trials& earlier) {
  if (latest.reference == earlier.reference) return false;
  return latest.reference.data != earlier.reference.data ||
         latest.has_standing(earlier.reference.config, Standing::wrong) ||
         earlier.has_standing(latest.reference.config, Standing::wrong);
}

bool has_winner(const Trials& trials) {
  if (trials.is_from_hone()) return trials.winner() != nullptr;
  return std::ranges::any_of(trials.outcomes, [](const auto& entry) { return entry.second.failure.empty(); });
}

// Versions of different platforms cannot be compared, so there the one that was used last is taken.
std::string_view newest_driver(const RunList& runs) {
  std::string_view newest;
  for (auto trials = runs.rbegin(); trials != runs.rend(); ++trials) {
    const std::string& driver = (*trials)->run.driver;
    if (newest.empty() || is_older_driver(newest, driver)) newest = driver;
  }
  return newest;
}

void lay_over(Trials::Outcomes& known, Trials::Outcomes later) {
  if (known.empty()) known.swap(later);
  known.merge(later);
  for (auto& [config, outcome] : later) {
    Outcome& earlier = known.at(config);
    if (earlier.standing == Standing::confirmed && outcome.standing == Standing::timed) {
      earlier.microseconds = outcome.microseconds;
    } else if (earlier.standing != Standing::wrong) {
      earlier = std::move(outcome);
    }
  }
}

// What a run on another driver than the leading run's still says.
Trials::Outcomes failures_of(const Trials& trials, const TuningRun& leading) {
  const bool is_news = trials.run.date > leading.date && !is_older_driver(trials.run.driver, leading.driver);
  Trials::Outcomes failures;
  for (const auto& [config, outcome] : trials.outcomes) {
    if (outcome.standing == Standing::wrong || (is_news && outcome.standing == Standing::failed))
      failures.emplace(config, outcome);
  }
  return failures;
}

// Of runs by one kind of tuner, oldest first.
Trials sum_of(const RunList& runs) {
  RunList winning;
  std::ranges::copy_if(runs, std::back_inserter(winning), [](const Trials* trials) { return has_winner(*trials); });
  if (winning.empty()) winning = runs;
  const std::string_view driver = newest_driver(winning);
  const auto is_on_driver = [&](const Trials* trials) {
    return trials->run.driver.empty() || trials->run.driver == driver;
  };
  const Trials& leading = **std::find_if(winning.rbegin(), winning.rend(), is_on_driver);

  Trials sum{.progress = leading.progress,
             .incumbent = leading.incumbent,
             .run = leading.run,
             .spread = leading.spread,
             .reference = leading.reference};
  // Runs of one date, such as shards, have no order.
  Trials same_date;
  for (size_t i = 0; i < runs.size(); ++i) {
    const Trials& trials = *runs[i];
    sum.calls = std::max(sum.calls, trials.calls);
    sum.scores = sum.scores || trials.scores;
    add_portability(sum, trials);
    add_outcomes(same_date, is_on_driver(&trials) ? trials.outcomes : failures_of(trials, leading.run));
    if (i + 1 == runs.size() || runs[i + 1]->run.date != trials.run.date)
      lay_over(sum.outcomes, std::exchange(same_date.outcomes, {}));
  }
  return sum;
}

// Hone times a library's whole routine, and its own tuner one kernel. Their standings keep the two apart.
Trials side_by_side(Trials hones, Trials others) {
  const bool is_unsearched = hones.is_unsearched();
  std::erase_if(hones.outcomes, [&](const auto& entry) {
    return entry.second.standing == Standing::timed || (is_unsearched && entry.second.has_time());
  });
  if (hones.winner() == nullptr) std::swap(hones, others);
  add_outcomes(hones, std::move(others.outcomes));
  return hones;
}

}  // namespace

Trials add_up(std::vector<Trials> runs) {
  runs = distinct_runs(std::move(runs));
  if (runs.size() < 2) return runs.empty() ? Trials() : std::move(runs.front());

  RunList hones;
  RunList others;
  for (const Trials& trials : runs) {
    if (!contradicts(runs.back(), trials)) (trials.is_from_hone() ? hones : others).push_back(&trials);
  }
  Trials sum = others.empty()  ? sum_of(hones)
               : hones.empty() ? sum_of(others)
                               : side_by_side(sum_of(hones), sum_of(others));
  sum.runs = std::move(runs);
  return sum;
}

bool is_older_driver(std::string_view driver, std::string_view other) {
  return platform_of(driver) == platform_of(other) && version_numbers(driver) < version_numbers(other);
}

std::string digest_of(const Results& results) {
  constexpr size_t kDigestDigits = 8;
  uint64_t hash = 0;
  const auto mix = [&](uint64_t value) { hash = std::rotl(hash ^ value, 29) * 0x9e3779b97f4a7c15U; };
  for (const auto& [problem, trials] : results.problems) {
    if (trials.run != TuningRun() || trials.outcomes.empty()) continue;
    mix(stable_hash(problem));
    for (const auto& [config, outcome] : trials.outcomes) {
      mix(stable_hash(config));
      mix(std::bit_cast<uint64_t>(outcome.microseconds) + static_cast<uint64_t>(outcome.standing));
    }
  }
  return hex(hash, kDigestDigits);
}

}  // namespace hone
