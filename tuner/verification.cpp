#include "tuner/verification.hpp"

#include <algorithm>

#include "platform/scratch_folder.hpp"
#include "tuner/selection.hpp"

namespace hone::tuner {
namespace {

std::string failure_of(const Task& task, const std::string& config) {
  const auto outcome = task.trials->outcomes.find(config);
  return outcome != task.trials->outcomes.end() ? outcome->second.failure : "not checked, for lack of memory";
}

}  // namespace

Device verify(VerifyOptions options, const VerifyObserver& observer) {
  const ScratchFolder folder;
  options.lab.work_folder = folder.path();
  Lab lab(std::move(options.lab));
  lab.open_journal(folder.path() / "journal.jsonl", {});
  const Selection selection(lab, *options.selector, options.families, options.precisions, Reach::all);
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
    observer.result(
        {task->family().name, task->problem.precision,
         routine.specialization(task->problem).empty() ? routine.variant(task->problem) : routine.brief(task->problem),
         text, right ? "" : failure_of(*task, text)});
  }
  return lab.device();
}

}  // namespace hone::tuner
