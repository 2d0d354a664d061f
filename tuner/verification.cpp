#include "tuner/verification.hpp"

#include <algorithm>
#include <deque>

#include "tuner/scratch_folder.hpp"

namespace hone::tuner {
namespace {

// One problem for each combination of labels that the routine tells apart.
std::vector<Problem> variants_of(const Routine& routine, Precision precision) {
  std::vector<Problem> problems = {routine.blank(precision)};
  for (size_t field = 0; field < routine.fields().size(); ++field) {
    const Field& about = routine.fields()[field];
    std::vector<Problem> more;
    for (Problem problem : problems) {
      if (about.kind == Field::Kind::size) problem[field] = 64;
      if (about.kind != Field::Kind::label) more.push_back(problem);
      for (problem[field] = 0; problem[field] < std::ssize(split(about.labels)); ++problem[field])
        more.push_back(problem);
    }
    problems = std::move(more);
  }
  std::set<Problem> distinct;
  for (Problem problem : problems) {
    problem = routine.completed(problem);
    distinct.insert(routine.specialization(problem).empty() ? problem : routine.tuned_as(problem));
  }
  return {distinct.begin(), distinct.end()};
}

// Where sizes are compiled in, a row's programs exist only at its own sizes.
std::vector<Problem> measured_like(const Selector& selector, const Device& device, const Family& family,
                                   const Problem& like) {
  std::vector<Problem> problems = {like};
  if (family.routine->specialization(like).empty()) return problems;
  for (const Selector::Match& match :
       selector.matches(family.name, device.identity, like.precision, family.routine->variant(like))) {
    if (match.device_match != DeviceMatch::exact) continue;
    for (const ExactRow& row : match.table->rows.subspan(match.entry->rows.first, match.entry->rows.count))
      problems.push_back(family.routine->parse(like.precision, Settings::parse(row.problem)));
  }
  return problems;
}

std::set<std::string> selectable(const Selector& selector, const Device& device, const Task& task) {
  if (!task.routine().specialization(task.problem).empty())
    return {selector.choose(task.family(), device, task.problem).config.text()};
  const std::vector<Problem> ragged = task.routine().ragged(task.problem);
  std::set<std::string> configs;
  const auto add = [&](std::string_view text, bool foreign) {
    const Config config = Config::parse(text);
    const Solver* solver = task.family().find_solver(config.kernel);
    const auto fits = [&](const Problem& problem) {
      return solver->plan(device, problem, config) && (!foreign || !solver->parameters(device, problem).empty());
    };
    if (solver != nullptr && std::ranges::any_of(ragged, fits)) configs.emplace(text);
  };
  const std::string variant = task.routine().variant(task.routine().tuned_as(task.problem));
  const std::vector<Selector::Match> matches =
      selector.matches(task.family().name, device.identity, task.problem.precision, variant);
  for (const Selector::Match& match : matches) {
    const bool foreign = match.device_match != DeviceMatch::exact;
    for (const ExactRow& row : match.table->rows.subspan(match.entry->rows.first, match.entry->rows.count))
      add(match.table->configs[row.config], foreign);
    for (const std::string_view config : kernel_set(*match.table, *match.entry)) add(config, foreign);
  }
  for (const Problem& problem : ragged) {
    for (const Config& config : task.family().fallbacks(device, problem)) {
      if (!task.family().plan(device, problem, config)) continue;
      add(config.text(), false);
      break;
    }
  }
  return configs;
}

// Whether the routine serves the precision, and no earlier one is served by the same.
bool is_first_request(const Routine& routine, std::span<const Precision> precisions, Precision precision) {
  const auto served = [&](Precision wanted) { return routine.precision_for(wanted); };
  return served(precision) && *std::ranges::find(precisions, served(precision), served) == precision;
}

std::string failure_of(const Task& task, const std::string& config) {
  const auto outcome = task.trials->outcomes.find(config);
  return outcome != task.trials->outcomes.end() ? outcome->second.failure : "rejected";
}

}  // namespace

Device verify(LabOptions options, const Selector& selector, std::span<const Family* const> families,
              std::vector<Precision> precisions, const std::function<void(const Verified&)>& report) {
  const auto folder = ScratchFolder::temporary();
  options.work_folder = folder.path();
  Lab lab(std::move(options));
  lab.open_journal(folder.path() / "journal.jsonl", {});
  for (const Precision precision : precisions) require_support(lab.device(), precision);
  if (precisions.empty())
    std::ranges::copy_if(kPrecisions, std::back_inserter(precisions),
                         [&](Precision p) { return lab.device().supports(p); });

  std::deque<PlanGroup> groups;
  std::deque<Task> tasks;
  std::vector<std::pair<Task*, std::string>> checks;
  for (const Family* family : families) {
    for (const Precision precision : precisions) {
      if (!is_first_request(*family->routine, precisions, precision)) continue;
      std::vector<Problem> problems;
      for (const Problem& like : variants_of(*family->routine, *family->routine->precision_for(precision)))
        std::ranges::copy(measured_like(selector, lab.device(), *family, like), std::back_inserter(problems));
      for (const Problem& problem : problems) {
        Task& task = tasks.emplace_back(lab.make_task(groups.emplace_back(PlanGroup{family}), {problem}));
        for (const std::string& config : selectable(selector, lab.device(), task)) {
          for (const Problem& ragged : family->routine->ragged(problem))
            lab.request_build(task, ragged, Config::parse(config));
          checks.emplace_back(&task, config);
        }
      }
    }
  }
  for (const auto& [task, text] : checks) {
    const Config config = Config::parse(text);
    for (const Problem& ragged : task->routine().ragged(task->problem)) {
      while (lab.readiness(*task, ragged, config) == Lab::Readiness::building) lab.await_builds();
    }
    const bool right = lab.check(*task, config, true);
    const Routine& routine = task->routine();
    report(
        {task->family().name, task->problem.precision,
         routine.specialization(task->problem).empty() ? routine.variant(task->problem) : routine.brief(task->problem),
         text, right ? "" : failure_of(*task, text)});
  }
  return lab.device();
}

}  // namespace hone::tuner
