#include "tuner/warming.hpp"

#include "core/platform/disk_cache.hpp"
#include "core/platform/scratch_folder.hpp"
#include "tuner/selection.hpp"

namespace hone::tuner {

Warmed warm(VerifyOptions options, std::span<const workload::Item> items, const DiskCache& cache) {
  const ScratchFolder folder;
  options.lab.warms_library = true;
  options.lab.cache_folder = cache.folder();
  if (options.lab.cache_folder.empty()) throw Error("there is no cache folder: set HONE_CACHE or HOME");
  Lab lab(std::move(options.lab));
  lab.use_speeds_of(*options.selector);
  lab.open_journal(folder.path() / "journal.jsonl", {});
  Warmed warmed{lab.device(), 0, {}};
  lab.on_failure = [&](const std::string& text) { warmed.notes.push_back("the driver refused " + text); };

  struct Wanted {
    Task* task;
    Problem problem;
    Config config;
  };
  std::vector<Wanted> wanted;
  const Selection selection(lab, *options.selector, options.families, options.precisions, Reach::first_choices);
  for (const auto& [task, text] : selection.choices) {
    for (const Problem& ragged : task->routine().ragged(task->problem))
      wanted.push_back({task, ragged, Config::parse(text)});
  }
  std::deque<PlanGroup> groups;
  std::deque<Task> tasks;
  for (const workload::Item& item : runnable_items(lab.device(), items, warmed.notes)) {
    if (writes_nothing(item.routine().operands(item.problem))) continue;
    tasks.push_back(lab.make_task(groups.emplace_back(PlanGroup{item.family}), {item.problem}));
    wanted.push_back(
        {&tasks.back(), item.problem, options.selector->choose(*item.family, lab.device(), item.problem).config});
  }

  for (const Wanted& each : wanted) lab.request_build(*each.task, each.problem, each.config);
  for (const Wanted& each : wanted) {
    while (lab.readiness(*each.task, each.problem, each.config) == Readiness::building) lab.await_builds();
  }
  warmed.programs = lab.builds().finished();
  return warmed;
}

}  // namespace hone::tuner
