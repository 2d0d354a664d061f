#include "tuner/selection.hpp"

#include <algorithm>

namespace hone::tuner {
namespace {

// One problem for each set of programs. Where sizes are compiled in, a row's programs exist only at its own sizes.
std::set<Problem> distinct_problems(const Selector& selector, const Device& device, const Family& family,
                                    Precision precision) {
  const Routine& routine = *family.routine;
  std::set<Problem> problems;
  for (const std::string_view fields : routine.option_samples(precision))
    problems.insert(routine.parse(precision, Settings::parse(fields)));
  for (const Problem& variant : routine.variants(precision, 64)) {
    if (routine.specialization(variant).empty()) {
      problems.insert(variant);
      continue;
    }
    problems.insert(routine.tuned_as(variant));
    for (const Selector::Match& match :
         selector.matches(family, device, precision, routine.variant(routine.tuned_as(variant)))) {
      for (const ExactRow& row : match.table->rows.subspan(match.entry->rows.first, match.entry->rows.count)) {
        const Problem measured = routine.parse(precision, Settings::parse(row.problem));
        if (!problems.contains(measured) && selector.choose(family, device, measured).size_match != SizeMatch::fallback)
          problems.insert(measured);
      }
    }
  }
  return problems;
}

// Adds the sources of the tables that offer a configuration.
std::set<std::string> selectable(const Selector& selector, const Device& device, const Task& task, Reach reach,
                                 std::set<std::string>& sources) {
  const Family& family = task.family();
  if (!task.routine().specialization(task.problem).empty() ||
      task.routine().without_options(task.problem) != task.problem) {
    const Choice choice = selector.choose(family, device, task.problem);
    sources.insert(choice.source);
    return {choice.config.text()};
  }
  std::vector<Problem> problems = task.routine().ragged(task.problem);
  std::set<std::string> configs;
  const std::string variant = task.routine().variant(task.routine().tuned_as(task.problem));
  for (const Selector::Match& match : selector.matches(family, device, task.problem.precision, variant)) {
    std::vector<std::string_view> stored = kernel_set(*match.table, *match.entry);
    for (const ExactRow& row : match.table->rows.subspan(match.entry->rows.first, match.entry->rows.count))
      stored.push_back(match.table->configs[row.config]);
    for (const std::string_view text : std::set(stored.begin(), stored.end())) {
      const Config config = Config::parse(text);
      const auto fits = [&](const Problem& problem) {
        return family.schedule(device, problem, config) &&
               (match.device_match == DeviceMatch::exact ||
                family.is_searched(*family.find_solver(config.kernel), device, problem));
      };
      if (!std::ranges::any_of(problems, fits)) continue;
      configs.emplace(text);
      sources.emplace(match.source);
    }
    if (reach == Reach::all || !is_well_measured(*match.entry) || match.device_match > DeviceMatch::architecture)
      continue;
    // Only a cost model passes such a set over, for a guess.
    if (match.entry->models.count == 0 || match.entry->is_capped) return configs;
    break;
  }
  std::ranges::copy(task.routine().of_all_sizes(task.problem), std::back_inserter(problems));
  for (const Problem& problem : problems) {
    std::vector<Config> guesses = family.fallbacks(device, problem);
    std::erase_if(guesses, [&](const Config& guess) { return !family.schedule(device, problem, guess); });
    // The first serves an untuned device, and the last is what every refusal ends at.
    if (!guesses.empty())
      configs.insert({guesses.front().text(), (reach == Reach::all ? guesses.back() : guesses.front()).text()});
  }
  return configs;
}

// Whether the routine serves the precision, and no earlier one is served by the same.
bool is_first_request(const Routine& routine, std::span<const Precision> precisions, Precision precision) {
  const auto served = [&](Precision wanted) { return routine.precision_for(wanted); };
  return served(precision) && *std::ranges::find(precisions, served(precision), served) == precision;
}

}  // namespace

Selection::Selection(Lab& lab, const Selector& selector, std::span<const Family* const> families,
                     std::vector<Precision> precisions, Reach reach) {
  for (const Precision precision : precisions) require_support(lab.device(), precision);
  if (precisions.empty())
    std::ranges::copy_if(kPrecisions, std::back_inserter(precisions),
                         [&](Precision p) { return lab.device().supports(p); });

  for (const Family* family : families) {
    for (const Precision precision : precisions) {
      if (!is_first_request(*family->routine, precisions, precision)) continue;
      const Precision served = family->routine->precision_for(precision).value();
      for (const Problem& problem : distinct_problems(selector, lab.device(), *family, served)) {
        Task& task = tasks_.emplace_back(lab.make_task(groups_.emplace_back(PlanGroup{family}), {problem}));
        for (const std::string& config : selectable(selector, lab.device(), task, reach, sources))
          choices.emplace_back(&task, config);
      }
    }
  }
}

Selection::Selection(Lab& lab, const Selector& selector, std::span<const workload::Item> items) {
  for (const workload::Item& item : items) {
    // This throws if there is nothing to check.
    static_cast<void>(selector.choose(*item.family, lab.device(), item.problem));
    Task& task = tasks_.emplace_back(lab.make_task(groups_.emplace_back(PlanGroup{item.family}), {item.problem}));
    selector.offer(*item.family, lab.device(), item.problem, [&](const Choice& choice) {
      const bool is_first = choices.empty() || choices.back().first != &task;
      if (is_first || choice.size_match != SizeMatch::fallback) choices.emplace_back(&task, choice.config.text());
      sources.insert(choice.source);
      return choice.size_match == SizeMatch::fallback;
    });
  }
}

}  // namespace hone::tuner
