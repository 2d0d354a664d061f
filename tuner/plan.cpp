#include "tuner/plan.hpp"

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "tuner/measure/workbench.hpp"
#include "tuner/workload/clusters.hpp"

namespace hone::tuner {
namespace {

constexpr size_t kSearchedPerGroup = 8;
constexpr size_t kMaxMemoryNotes = 5;
constexpr double kCallSeconds = 1e-5;

void widen(std::vector<Parameter>& space, const std::vector<Parameter>& more) {
  for (const Parameter& parameter : more) {
    const auto known = std::ranges::find(space, parameter.name, &Parameter::name);
    if (known == space.end()) {
      space.push_back(parameter);
      continue;
    }
    std::vector<int64_t> both;
    std::ranges::set_union(known->values, parameter.values, std::back_inserter(both));
    known->values = std::move(both);
  }
}

void narrow_to_representatives(const Device& device, PlanGroup& group) {
  std::vector<Sizes> sizes;
  std::vector<double> shares;
  for (const PlannedProblem& planned : group.problems) {
    sizes.push_back(group.family->routine->sizes(planned.problem));
    shares.push_back(planned.share);
  }
  shares = workload::cluster(sizes, shares, kSearchedPerGroup);
  for (size_t i = 0; i < shares.size(); ++i) {
    group.problems[i].share = to_significant_digits(shares[i], 3);
    if (shares[i] == 0) continue;
    for (const Solver* solver : group.family->solvers) {
      const Problem& problem = group.problems[i].problem;
      if (group.family->is_searched(*solver, device, problem))
        widen(group.spaces[std::string(solver->name())], solver->parameters(device, problem));
    }
  }
}

}  // namespace

std::string PlanGroup::name() const {
  const std::string sizes = family->routine->specialization(problems.front().problem);
  return formatted("{}_{}{}{}_{}{}{}", family->name, hone::name(precision()), variant().empty() ? "" : "_", variant(),
                   size_class, sizes.empty() ? "" : "_", sizes);
}

bool PlanGroup::allows(const Config& config) const {
  const auto space = spaces.find(config.kernel);
  return space != spaces.end() && std::ranges::all_of(space->second, [&](const Parameter& parameter) {
           return !parameter.compiled || std::ranges::count(parameter.values, config[parameter.name]) > 0;
         });
}

double PlanGroup::share() const {
  return std::accumulate(problems.begin(), problems.end(), 0.0,
                         [](double sum, const PlannedProblem& planned) { return sum + planned.share; });
}

double estimated_seconds(const Device& device, const Routine& routine, const Problem& problem) {
  const double cycles =
      static_cast<double>(device.compute_units) * 1e6 * static_cast<double>(std::max<int64_t>(device.clock_mhz, 1000));
  return kCallSeconds +
         std::max(routine.flops(problem) / (device.is_cpu() ? 64 : 256), routine.bytes(problem) / 16) / cycles;
}

std::vector<workload::Item> runnable_items(const Device& device, std::span<const workload::Item> items,
                                           std::vector<std::string>& notes) {
  std::vector<workload::Item> runnable;
  std::map<std::string, size_t> lacking;
  size_t too_large = 0;
  for (const workload::Item& item : items) {
    if (!item.foreign_type.empty()) {
      ++lacking["Hone has no kernels for the type " + item.foreign_type];
    } else if (!device.supports(item.problem.precision)) {
      ++lacking[formatted("{} does not support {}, as it lacks cl_khr_fp64", label(device.identity), item.type())];
    } else if (const std::string shortfall = memory_shortfall(device, item.routine(), item.problem);
               !shortfall.empty()) {
      if (++too_large <= kMaxMemoryNotes) notes.push_back(formatted("skipping {}: {}", item.tag(), shortfall));
    } else {
      runnable.push_back(item);
    }
  }
  if (too_large > kMaxMemoryNotes)
    notes.push_back(formatted("skipping {} for lack of memory", counted(too_large - kMaxMemoryNotes, "more problem")));
  for (const auto& [reason, count] : lacking)
    notes.push_back(formatted("skipping {}: {}", counted(count, "problem"), reason));
  return runnable;
}

TuningPlan runnable_part(const Device& device, TuningPlan plan, std::vector<std::string>& notes) {
  for (PlanGroup& group : plan) {
    std::vector<workload::Item> items;
    for (const PlannedProblem& planned : group.problems) items.push_back({group.family, planned.problem});
    std::set<Problem> runnable;
    for (const workload::Item& item : runnable_items(device, items, notes)) runnable.insert(item.problem);
    std::erase_if(group.problems, [&](const PlannedProblem& planned) { return !runnable.contains(planned.problem); });
  }
  std::erase_if(plan, [](const PlanGroup& group) { return group.problems.empty(); });
  return plan;
}

std::vector<workload::Item> folded(std::span<const workload::Item> items) {
  workload::Workload tuned;
  for (workload::Item item : items) {
    item.problem = item.routine().tuned_as(item.problem);
    tuned.add(std::move(item));
  }
  const auto key_of = [](const workload::Item& item) {
    return std::pair(item.family, item.routine().without_offsets(item.problem));
  };
  std::map<std::pair<const Family*, Problem>, const workload::Item*> most_called;
  for (const workload::Item& item : tuned.items()) {
    const workload::Item*& most = most_called[key_of(item)];
    if (most == nullptr || item.calls > most->calls) most = &item;
  }
  workload::Workload distinct;
  for (workload::Item item : tuned.items()) {
    item.problem = most_called.at(key_of(item))->problem;
    distinct.add(std::move(item));
  }
  return distinct.items();
}

TuningPlan make_plan(const Device& device, std::span<const workload::Item> items) {
  const bool counts_calls = std::ranges::any_of(items, [](const workload::Item& item) { return item.calls > 1; });
  const std::vector<workload::Item> distinct = folded(items);
  double total_seconds = 0;
  for (const workload::Item& item : distinct)
    total_seconds += static_cast<double>(item.calls) * estimated_seconds(device, item.routine(), item.problem);
  // Every problem gets some attention, as an estimate of its time can be far off.
  const double by_time = counts_calls ? 0.8 : 0.4;
  std::map<std::tuple<std::string_view, Precision, std::string, std::string_view, std::string>, PlanGroup> groups;
  for (const workload::Item& item : distinct) {
    const Routine& routine = item.routine();
    const double seconds = static_cast<double>(item.calls) * estimated_seconds(device, routine, item.problem);
    PlanGroup& group = groups[{item.family->name, item.problem.precision, routine.variant(item.problem),
                               routine.size_class(item.problem), routine.specialization(item.problem)}];
    group.family = item.family;
    group.size_class = routine.size_class(item.problem);
    group.problems.push_back(
        {item.problem, counts_calls ? item.calls : 0,
         by_time * seconds / total_seconds + (1 - by_time) / static_cast<double>(distinct.size())});
  }
  TuningPlan plan;
  for (auto& entry : groups) narrow_to_representatives(device, plan.emplace_back(std::move(entry.second)));
  return plan;
}

}  // namespace hone::tuner
