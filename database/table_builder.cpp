#include "database/table_builder.hpp"

#include <algorithm>

#include "database/cost_model.hpp"
#include "database/rules.hpp"

namespace hone {
namespace {

// A problem gets a kernel outside the set only if that is so much faster, beyond noise.
constexpr double kWorthAnotherKernel = 1.15;
// Ranking the guesses is slow, and so many problems meet all that matter.
constexpr size_t kProblemsAskedForGuesses = 24;

// By variant.
std::map<std::string, std::vector<std::string_view>> wrong_by_variant(const Family& family, const Results& results) {
  std::map<std::string, std::vector<std::string_view>> wrong;
  for (const auto& [text, trials] : results.problems) {
    for (const auto& [config, outcome] : trials.outcomes) {
      if (outcome.standing == Standing::wrong)
        wrong[family.routine->variant(family.routine->tuned_as(stored_problem(family, results, text)))].push_back(
            config);
    }
  }
  return wrong;
}

}  // namespace

void BuiltTable::Evidence::add(const Family& family, Ranking ranking, const Problem& problem, const Results& owner) {
  rankings.push_back(std::move(ranking));
  problems.push_back(problem);
  sizes.push_back(family.routine->sizes(problem));
  owners.push_back(&owner);
}

bool is_about(const Results& results, const Family& family) {
  return results.origin == (family.is_from_spec() ? Origin::spec() : Origin::own()) &&
         results.subject.family == family.name;
}

bool serves(const Results& results, const Family& family) {
  return is_about(results, family) && results.subject.version == family.version;
}

BuiltTable::BuiltTable(const Family& family, const Database& database) : family_(family.name) {
  for (const Precision precision : kPrecisions) {
    std::vector<const Results*> all;
    for (const auto& stored : database.results()) {
      if (stored.first.precision == precision && serves(stored.second, family)) all.push_back(&stored.second);
    }
    Fitted fitted;
    for (const auto& [group, places] : groups_among(all)) {
      std::vector<const Results*> members;
      for (const size_t place : places) members.push_back(all[place]);
      add_group(family, members, group, fitted);
    }
  }
  std::ranges::stable_sort(entries_, {}, &Entry::key);
}

BuiltTable::BuiltTable(const Family& family, std::span<const Results* const> members, const Group& group)
    : family_(family.name) {
  Fitted fitted;
  add_group(family, members, group, fitted);
}

void BuiltTable::add_group(const Family& family, std::span<const Results* const> members, const Group& group,
                           Fitted& fitted) {
  const auto chosen = representatives(family, members);
  std::set<const Results*> needed;
  for (const auto& [variant, devices] : chosen) {
    if (!fitted.contains({variant, devices})) needed.insert(devices.begin(), devices.end());
  }
  std::map<std::pair<const Results*, std::string>, std::vector<std::pair<Ranking, Problem>>> by_variant;
  for (const Results* results : needed) {
    const std::vector<Ranking> all = rankings_of(*results);
    for (Ranking ranking : all) {
      const Problem problem = stored_problem(family, *results, ranking.problem);
      // Rules also serve the rare problems, so call counts decide only half of the weight.
      ranking.weight = (ranking.weight + 1 / static_cast<double>(all.size())) / 2;
      by_variant[{results, family.routine->variant(problem)}].emplace_back(std::move(ranking), problem);
    }
  }
  std::map<std::string, Entry> entries;
  for (const auto& [variant, devices] : chosen) {
    if (family.policy.holds_at_any_size && fitted.contains({variant, devices})) {
      entries[variant] = fitted.at({variant, devices});
      continue;
    }
    Evidence evidence{devices};
    for (const Results* results : devices) {
      for (auto& [ranking, problem] : by_variant[{results, variant}])
        evidence.add(family, std::move(ranking), problem, *results);
    }
    if (!family.policy.holds_at_any_size) {
      entries[variant] = fit_spec(family, evidence, members);
    } else if (!evidence.rankings.empty()) {
      // Otherwise every confirmed kernel was wrong on another problem.
      entries[variant] = fitted[{variant, devices}] = fit(family, evidence);
    }
  }
  if (!family.policy.holds_at_any_size && entries.empty() && !members.empty())
    entries[""] = fit_spec(family, {}, members);
  // Where one of Hone's own kernels is wrong, the fault is likely to be that one device's driver.
  if (family.policy.holds_at_any_size && members.size() == 1) {
    for (const auto& [variant, wrong] : wrong_by_variant(family, *members.front()))
      entries.try_emplace(variant, Entry{.root = kNoRules}).first->second.barred = add_listed(wrong);
  }

  for (auto& [variant, entry] : entries) {
    entry.precision = members.front()->subject.precision;
    entry.variant = kept(variant);
    entry.type = kept(group.identity.type);
    entry.vendor = kept(group.identity.vendor);
    entry.architecture = kept(group.identity.architecture);
    entry.name = kept(group.identity.name);
    entry.traits = kept(group.traits);
    entries_.push_back(entry);
  }
}

Range BuiltTable::add_listed(std::span<const std::string_view> configs) {
  const Range range{static_cast<uint32_t>(listed_.size()), static_cast<uint32_t>(configs.size())};
  for (const std::string_view config : configs) listed_.push_back(config_index(config));
  return range;
}

Entry BuiltTable::fit(const Family& family, const Evidence& evidence) {
  const size_t cap = evidence.cap();
  // Where sizes are compiled in, a small set saves no compilation, and lookup asks no rule.
  const bool shares_programs = family.routine->specialization(evidence.problems.front()).empty();
  const size_t limit = !shares_programs ? 1 : cap > 0 ? cap : kMaxKernelSet;
  const std::vector<std::string_view> kernel_set = covering_set(evidence.rankings, limit, Thrift::shipping);
  const double leniency = !shares_programs ? 0 : cap > 0 ? HUGE_VAL : kWorthAnotherKernel;
  return {.rows = add_rows(evidence, kernel_set, leniency),
          .root = add_rules(evidence, kernel_set),
          .models = shares_programs ? add_models(family, evidence, kernel_set) : Range{},
          .is_capped = cap > 0};
}

size_t BuiltTable::Evidence::cap() const {
  if (devices.size() != 1 || rankings.empty()) return 0;
  std::map<TuningRun, size_t> problems_of;
  for (const Ranking& ranking : rankings) ++problems_of[devices.front()->problems.find(ranking.problem)->second.run];
  const auto most = std::max_element(problems_of.rbegin(), problems_of.rend(),
                                     [](const auto& one, const auto& other) { return one.second < other.second; });
  return static_cast<size_t>(most->first.max_kernels);
}

uint32_t BuiltTable::config_index(std::string_view config) {
  const auto [known, is_new] = config_indices_.try_emplace(kept(config), configs_.size());
  if (is_new) configs_.push_back(known->first);
  return known->second;
}

Range BuiltTable::add_rows(const Evidence& evidence, const std::vector<std::string_view>& kernel_set, double leniency) {
  std::map<std::string_view, std::pair<Sizes, std::vector<Ranking>>> by_problem;
  for (size_t i = 0; i < evidence.rankings.size(); ++i) {
    auto& [sizes, same] = by_problem[evidence.rankings[i].problem];
    sizes = evidence.sizes[i];
    same.push_back(evidence.rankings[i]);
  }
  const Range range{static_cast<uint32_t>(rows_.size()), static_cast<uint32_t>(by_problem.size())};
  for (const auto& [problem, measured] : by_problem) {
    std::string_view config = ranked(measured.second).front();
    const Ranking& ranking = measured.second.front();
    const auto member =
        std::ranges::min(kernel_set, {}, [&](std::string_view other) { return ranking.slowdown(other); });
    const Ranking::Entrant* entrant = ranking.find(member);
    if (measured.second.size() == 1 && entrant != nullptr && entrant->works &&
        entrant->slowdown < leniency * ranking.noise())
      config = member;
    rows_.push_back({kept(problem), measured.first, config_index(config)});
  }
  return range;
}

uint32_t BuiltTable::add_rules(const Evidence& evidence, const std::vector<std::string_view>& kernel_set) {
  double total_weight = 0;
  for (const Ranking& ranking : evidence.rankings) total_weight += ranking.weight;
  std::vector<Example> examples;
  for (size_t i = 0; i < evidence.rankings.size(); ++i) {
    const Ranking& ranking = evidence.rankings[i];
    Example example{
        evidence.sizes[i], ranking.weight / total_weight * static_cast<double>(evidence.rankings.size()), {}};
    for (const std::string_view config : kernel_set)
      example.slowdowns.push_back(ranking.find(config) != nullptr ? ranking.slowdown(config) : 0);
    examples.push_back(std::move(example));
  }

  const RuleTree tree = fit_rules(examples);
  const auto root = static_cast<uint32_t>(rules_.size());
  for (Rule rule : tree.rules) {
    if (rule.choices.count > 0) {
      rule.choices.first += static_cast<uint32_t>(choices_.size());
    } else {
      rule.yes += root;
      rule.no += root;
    }
    rules_.push_back(rule);
  }
  for (const uint32_t choice : tree.choices) choices_.push_back(config_index(kernel_set[choice]));
  return root;
}

// Times belong to one device, so a group's models are those of its most measured member.
Range BuiltTable::add_models(const Family& family, const Evidence& evidence,
                             const std::vector<std::string_view>& kernel_set) {
  const Results* owner = std::ranges::max(
      evidence.devices, {}, [&](const Results* each) { return std::ranges::count(evidence.owners, each); });
  Range range{static_cast<uint32_t>(models_.size()), 0};
  if (!owner->capabilities) return range;
  const Device device = measuring_device(family, *owner, evidence.problems.front());
  std::vector<std::string_view> modelled = kernel_set;
  for (size_t i = 0; i < evidence.rankings.size(); i += 1 + evidence.rankings.size() / kProblemsAskedForGuesses) {
    const std::vector<Config> guesses = family.fallbacks(device, evidence.problems[i]);
    const Ranking::Entrant* guess = guesses.empty() ? nullptr : evidence.rankings[i].find(guesses.front().text());
    if (guess != nullptr && std::ranges::count(modelled, guess->config) == 0) modelled.push_back(guess->config);
  }
  // In the order of the rows.
  std::map<std::string_view, Ratios> by_problem;
  for (const std::string_view text : modelled) {
    const Config config = Config::parse(text);
    for (size_t i = 0; i < evidence.rankings.size(); ++i) {
      Ratios& ratios = by_problem[evidence.rankings[i].problem];
      const Ranking::Entrant* entrant = evidence.rankings[i].find(text);
      if (evidence.owners[i] != owner || entrant == nullptr || !entrant->works) continue;
      const double cycles = family.estimate(device, evidence.problems[i], config).value_or(0);
      if (cycles > 0) ratios[text] = entrant->slowdown / cycles;
    }
  }
  std::vector<Ratios> problems;
  problems.reserve(by_problem.size());
  for (auto& entry : by_problem) problems.push_back(std::move(entry.second));
  const auto corrections = fit_corrections(problems);
  for (size_t i = 0; i < modelled.size(); ++i) {
    const auto own = corrections.find(modelled[i]);
    if (own == corrections.end()) continue;
    models_.push_back({config_index(modelled[i]), static_cast<uint32_t>(corrections_.size()), i < kernel_set.size()});
    corrections_.insert(corrections_.end(), own->second.begin(), own->second.end());
    ++range.count;
  }
  return range;
}

}  // namespace hone
