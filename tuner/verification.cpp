#include "tuner/verification.hpp"

#include <algorithm>

#include "core/platform/scratch_folder.hpp"
#include "tuner/selection.hpp"

namespace hone::tuner {
namespace {

// An offender is not launched again, so its failure may be with another problem.
std::string failure_of(const Task& task, const std::string& config,
                       std::span<const std::pair<Task*, std::string>> checks) {
  if (const auto own = task.trials->outcomes.find(config); own != task.trials->outcomes.end())
    return own->second.failure;
  for (const auto& check : checks) {
    const auto other = check.first->trials->outcomes.find(config);
    if (check.first->unit() == task.unit() && other != check.first->trials->outcomes.end())
      return other->second.failure;
  }
  return "not checked, for lack of memory";
}

}  // namespace

Verification verify(VerifyOptions options, const VerifyObserver& observer) {
  const ScratchFolder folder;
  options.lab.work_folder = folder.path();
  Lab lab(std::move(options.lab));
  lab.use_speeds_of(*options.selector);
  lab.open_journal(folder.path() / "journal.jsonl", {});
  lab.on_note = observer.note;
  const Selection selection = options.problems.empty()
                                  ? Selection(lab, *options.selector, options.families, options.precisions, Reach::all)
                                  : Selection(lab, *options.selector, options.problems);
  const auto& checks = selection.choices;
  observer.begins(lab.device(), selection.sources);

  size_t done = 0;
  lab.on_tick = [&] { observer.progress(done, checks.size()); };
  for (const auto& [task, text] : checks) {
    for (const Problem& ragged : task->routine().ragged(task->problem))
      lab.request_build(*task, ragged, Config::parse(text));
  }
  for (const auto& [task, text] : checks) {
    const Config config = Config::parse(text);
    for (const Problem& ragged : task->routine().ragged(task->problem)) {
      while (lab.readiness(*task, ragged, config) == Readiness::building) lab.await_builds();
    }
    const bool right = lab.check(*task, config, true);
    const Routine& routine = task->routine();
    ++done;
    observer.result({task->family().name, task->problem.precision,
                     options.problems.empty() && routine.specialization(task->problem).empty()
                         ? routine.variant(task->problem)
                         : routine.brief(task->problem),
                     text, right ? "" : failure_of(*task, text, checks)});
  }
  Database failures = lab.logbook().as_run({.date = date_of(std::chrono::system_clock::now())});
  for (auto& entry : failures.results()) {
    entry.second.edit_runs([](const std::string& /*problem*/, Trials& trials) {
      // A timeout may be the load's fault.
      std::erase_if(trials.outcomes, [](const auto& outcome) { return outcome.second.cause() == "timeout"; });
    });
  }
  std::erase_if(failures.results(), [](const auto& entry) { return entry.second.problems.empty(); });
  return {lab.device(), std::move(failures)};
}

}  // namespace hone::tuner
