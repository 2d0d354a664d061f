// How well the range rules choose for problems that were never tuned: the chosen kernel's speed as a
// share of the fastest in the kernel set.
#include <algorithm>
#include <deque>

#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "core/platform/scratch_folder.hpp"

namespace hone::bench {
namespace {

using namespace cli;

struct Trial {
  tuner::Task task;
  Choice choice;
  std::vector<Config> rivals;
};

Trial prepare(tuner::Lab& lab, const Selector& selector, const tuner::PlanGroup& group, const Problem& problem) {
  const Family& family = *group.family;
  const auto matches = selector.matches(family, lab.device(), problem.precision, family.routine->variant(problem));
  if (matches.empty()) throw Error("the database has no kernel set for {}", family.routine->tag(problem));
  Trial trial{lab.make_task(group, {problem}), selector.choose(family, lab.device(), problem), {}};
  trial.rivals = {trial.choice.config};
  for (const std::string_view text : kernel_set(*matches.front().table, *matches.front().entry)) {
    if (text != trial.choice.config.text()) trial.rivals.push_back(Config::parse(text));
  }
  for (const Config& config : trial.rivals) lab.request_build(trial.task, problem, config);
  return trial;
}

double share_of_best(tuner::Lab& lab, Trial& trial) {
  tuner::Task& task = trial.task;
  std::erase_if(trial.rivals, [&](const Config& config) { return !lab.measure(task, config); });
  if (trial.rivals.empty() || trial.rivals.front() != trial.choice.config)
    throw Error("{} fails on {}", trial.choice.config.text(), task.routine().tag(task.problem));
  const auto time_of = [&](const Config& config) { return task.trials->outcomes.at(config.text()).microseconds; };
  std::erase_if(trial.rivals, [&](const Config& config) {
    return config != trial.choice.config && time_of(config) > 1.5 * task.best_microseconds;
  });
  lab.race(task, trial.rivals, 0.05);
  const Config best = std::ranges::min(trial.rivals, {}, time_of);
  const double share = time_of(best) / time_of(trial.choice.config);
  print_csv({std::string(name(task.problem.precision)), task.routine().brief(task.problem),
             std::string(name(trial.choice.size_match)), figure(time_of(trial.choice.config)), figure(time_of(best)),
             figure(share, 3), trial.choice.config.text(), best.text()});
  return share;
}

int run(const Arguments& arguments) {
  const Selector selector = selector_from(arguments);
  const ScratchFolder folder;
  tuner::LabOptions options = lab_options_from(arguments);
  options.work_folder = folder.path();
  tuner::Lab lab(options);
  lab.use_speeds_of(selector);
  lab.open_journal(folder.path() / "journal.jsonl", {});
  std::vector<std::string> notes;
  const auto items = tuner::runnable_items(lab.device(), workload_from(arguments, "", families_from(arguments)), notes);
  std::ranges::for_each(notes, note);

  std::deque<tuner::PlanGroup> groups;
  std::vector<Trial> trials;
  trials.reserve(items.size());
  for (const workload::Item& item : items)
    trials.push_back(prepare(lab, selector, groups.emplace_back(tuner::PlanGroup{item.family}),
                             item.routine().tuned_as(item.problem)));
  while (lab.builds().pending() > 0) lab.await_builds();

  print_csv({"precision", "problem", "size_match", "chosen_us", "best_us", "share", "chosen", "best"});
  double log_sum = 0;
  double least = 1;
  for (Trial& trial : trials) {
    const double share = share_of_best(lab, trial);
    log_sum += std::log(share);
    least = std::min(least, share);
  }
  note(formatted("over {} the share is {} as a geometric mean, and {} at least", counted(trials.size(), "problem"),
                 figure(std::exp(log_sum / static_cast<double>(trials.size())), 3), figure(least, 3)));
  return 0;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone::cli;
  return run_program(
      {"hone-bench-selection", "Compares the kernel chosen for untuned problems with the best of the set",
       "hone-bench-selection --suite bench/suites.json:held-out",
       Options{kDeviceOption} + database_options() + worker_options() + workload_options(), hone::bench::run},
      argc, argv);
}
