#include "tuner/tuning.hpp"

#include <algorithm>

#include "database/source_hash.hpp"
#include "database/store.hpp"
#include "tuner/confirmation.hpp"
#include "tuner/work_folder.hpp"

namespace hone::tuner {
namespace {

// The fewest compilations for each unit with which a search is worth its name, confirmation included.
constexpr double kLeastBuilds = 10;
// Measuring the device takes a few seconds.
constexpr double kLeastBudgetForSpeeds = 15;
// Of the budget, for timing the outcome afresh.
constexpr double kShareOfMeasuring = 0.05;
// Tuning a problem takes at least this many calls.
constexpr double kLeastCalls = 10;
// Where the system resets the GPU after 2 s, this leaves room for a candidate that is far slower than expected.
constexpr double kLongestWatchedCall = 0.1;
// So many configurations of a user's kernel that all fail alike point to a mistake that no search gets around.
constexpr size_t kFailuresOfABrokenKernel = 24;

std::string unit_name(const PlanGroup& group) {
  return Task{&group, group.problems.front().problem, 0, nullptr}.pool();
}

// Shards take whole units, heaviest first. Where there are more shards than units, they divide a unit's configurations.
std::map<std::string, Part> take_shard(TuningPlan& plan, Part shard) {
  if (shard.count == 1) return {};
  std::map<std::string, double> shares;
  for (const PlanGroup& group : plan) shares[unit_name(group)] += group.share();
  std::vector<std::pair<std::string, double>> units(shares.begin(), shares.end());
  std::ranges::stable_sort(units, std::greater{}, [](const auto& unit) { return unit.second; });

  std::map<std::string, Part> parts;
  for (size_t i = 0; i < units.size(); ++i) {
    if (units.size() >= shard.count && i % shard.count == shard.index) parts[units[i].first] = {};
    if (units.size() < shard.count && shard.index % units.size() == i) {
      parts[units[i].first] = {shard.index / units.size(), (shard.count - 1 - i) / units.size() + 1};
    }
  }
  std::erase_if(plan, [&](const PlanGroup& group) { return !parts.contains(unit_name(group)); });
  std::erase_if(parts, [](const auto& part) { return part.second.count == 1; });
  return parts;
}

// The same for the same code, device, problems and references, whatever the budget.
std::string work_of(const Target& target, const Device& device, const TuningPlan& plan) {
  std::string work = formatted("{}{}{}", label(device.identity), device.driver, source_hash());
  for (const PlanGroup& group : plan) {
    work += formatted("{}{}", group.family->version, plan_text(group));
    for (const PlannedProblem& planned : group.problems) {
      const Reference reference = target.reference(planned.problem);
      work += reference.data + reference.config;
    }
  }
  return work;
}

class Tuning {
 public:
  Tuning(const TuneOptions& options, const Observer& observer, const WorkFolder& folder)
      : options_(options), observer_(observer), lab_(with_folder(options.lab, folder.path())) {
    lab_.on_failure = observer.failure;
    lab_.on_note = observer.note;
    std::vector<std::string> notes;
    plan_ = options.plan(lab_.device(), notes);
    for (const std::string& note : notes) observer.note(note);
    if (plan_.empty()) throw Error("none of the problems can run on {}", label(lab_.device().identity));
    parts_ = take_shard(plan_, options.shard);
    earlier_ = target().valid_part(Store(options.out).load());
    for (const auto& [subject, results] : earlier_.results()) {
      for (const auto& [problem, trials] : results.problems) {
        if (trials.winner() != nullptr) tuned_.emplace(subject, problem);
      }
    }
    if (std::ranges::any_of(plan_, [](const PlanGroup& group) { return group.family->policy.uses_speeds; }))
      find_speeds();
    journal_ = folder.journal(work_of(target(), lab_.device(), plan_));
    lab_.open_journal(journal_, earlier_);
    if (options.known != nullptr) earlier_.merge(target().valid_part(*options.known));
    if (!options.known_folder.empty()) warm_.lay_over(options.known_folder);
    warm_.lay_over(options.lab.target->families(), earlier_, options.out.string());
    if (const size_t resumed = lab_.logbook().journal().recovered().size(); resumed > 0)
      observer.note(formatted("resuming with {} from the journal", counted(resumed, "result")));
    lab_.on_tick = [this] { report(); };
  }

  Summary run() {
    summary_.starting_seconds = watch_.seconds();
    resumed_at_ = lab_.seconds();
    observer_.note(formatted("tuning on {} with {}", label(lab_.device().identity),
                             counted(lab_.builds().builders(), "compile worker")));
    std::map<int, double> stage_shares;
    double share_left = 0;
    for (const PlanGroup& group : plan_) {
      stage_shares[group.stage] += group.share() + 1e-9;
      share_left += group.share() + 1e-9;
    }
    try {
      for (const auto& [stage, share] : stage_shares) {
        const double seconds_left = std::max(0.0, (1 - kShareOfMeasuring) * options_.budget_seconds - lab_.seconds());
        run_stage(stage, lab_.seconds() + seconds_left * share / share_left);
        share_left -= share;
      }
    } catch (const Interrupted&) {
      save();
      throw;
    }
    std::vector<Comparison> comparisons = outcomes();
    // If all of a user's configurations fail, the mistake is likely to be elsewhere, and must not count against them.
    if (!comparisons.empty() || is_well_behaved()) save();
    phase_ = "measuring";
    look_up_again(comparisons);
    const Stopwatch measuring;
    summary_.gain = measure_gain(lab_, comparisons, kShareOfMeasuring * options_.budget_seconds);
    summary_.confirming_seconds += measuring.seconds();
    remove(journal_);
    return summarize(comparisons);
  }

 private:
  static LabOptions with_folder(LabOptions options, const Path& folder) {
    options.work_folder = folder;
    return options;
  }

  [[nodiscard]] const Target& target() const { return *options_.lab.target; }

  // Stored ones come first, as stored configurations mean what they did only with the same speeds.
  void find_speeds() {
    Selector own;
    own.lay_over({}, earlier_, options_.out.string());
    lab_.use_speeds_of(own);
    lab_.use_speeds_of(*options_.incumbents);
    if (!lab_.device().speeds && !lab_.device().is_cpu() && options_.budget_seconds >= kLeastBudgetForSpeeds)
      lab_.measure_speeds();
  }

  void seed(Task& task) {
    const PriorKnowledge prior{*options_.incumbents, earlier_, warm_, std::bind_front(&Lab::current, &lab_)};
    auto [incumbent, seeds] =
        target().starting_points(task.family(), lab_.device(), task.problem, prior, task.share > 0);
    task.incumbent = std::move(incumbent);
    task.seeds = std::move(seeds);
    task.was_tuned = tuned_.contains(
        {lab_.logbook().subject_of(task.family(), task.problem.precision), task.routine().filed_as(task.problem)});
    if (task.incumbent) task.trials->incumbent = task.incumbent->text();
  }

  void run_stage(int stage, double end) {
    std::vector<Task>& tasks = stages_.emplace_back();
    for (const PlanGroup& group : plan_) {
      for (size_t i = 0; group.stage == stage && i < group.problems.size(); ++i)
        seed(tasks.emplace_back(lab_.make_task(group, group.problems[i])));
    }
    const double start = lab_.seconds();
    // A user's default may be far slower than the best, so its time rules no problem out.
    double longest_call = is_well_behaved()
                              ? std::max(options_.budget_seconds / kLeastCalls, options_.lab.timeout_seconds / 100)
                              : HUGE_VAL;
    if (lab_.device().has_watchdog) longest_call = std::min(longest_call, kLongestWatchedCall);
    const double last = std::max(1.05 * options_.budget_seconds, resumed_at_) + options_.overrun_seconds / 2;
    lab_.set_deadline(last + options_.overrun_seconds / 2);
    double search_end = end;
    double next_estimate = 0;
    const auto must_stop = [&] {
      if (lab_.seconds() >= next_estimate) {
        search_end =
            end - std::min(confirmation_seconds(lab_, tasks) + target().concluding_seconds(lab_), 0.75 * (end - start));
        next_estimate = lab_.seconds() + 0.25;
      }
      return lab_.seconds() >= search_end || has_tried_enough(tasks);
    };
    phase_ = "searching";
    const LabStatistics before = lab_.statistics();
    const bool exhausted = explore(
        lab_, tasks,
        {options_.strategy, options_.seed + options_.shard.index, parts_, longest_call, end - start, must_stop});
    summary_.search_waiting_seconds += lab_.statistics().waiting_seconds - before.waiting_seconds;
    summary_.search_running_seconds += lab_.statistics().running_seconds - before.running_seconds;

    phase_ = "confirming";
    const Stopwatch confirming;
    // A user's configuration can take very long to compile, and its confirmation needs no further program.
    if (!is_well_behaved()) lab_.builds().drop_all();
    confirm(lab_, tasks, {end, last, longest_call});
    target().conclude(lab_, tasks, last);
    summary_.confirming_seconds += confirming.seconds();
    lab_.build_on(target().winners_among(lab_.logbook().results()));
    for (const Task& task : tasks) {
      if (task.is_postponed && std::ranges::count(summary_.postponed, task.unit()) == 0)
        summary_.postponed.push_back(task.unit());
      if (task.share == 0 || task.is_postponed) continue;
      if (exhausted || has_rivals(task) || has_all_trials(task)) {
        ++searched_;
      } else {
        ++summary_.unsearched;
      }
    }
  }

  [[nodiscard]] bool has_tried_enough(std::span<const Task> tasks) const {
    const LabStatistics& counts = lab_.statistics();
    const bool is_broken = !is_well_behaved() && counts.timed == 0 && counts.all_fail_alike &&
                           !counts.failures.empty() && counts.failures.begin()->second >= kFailuresOfABrokenKernel;
    return is_broken || std::ranges::all_of(tasks, [&](const Task& task) {
             return (task.share == 0 && options_.max_trials < HUGE_VAL) || has_all_trials(task);
           });
  }

  [[nodiscard]] bool has_all_trials(const Task& task) const {
    return static_cast<double>(task.trials->outcomes.size()) >= options_.max_trials;
  }

  [[nodiscard]] bool is_well_behaved() const { return target().families().front().policy.is_well_behaved; }

  static bool has_rivals(const Task& task) {
    std::set<std::string> kernels;
    for (const auto& outcome : task.trials->outcomes) kernels.insert(task.kernel_key(Config::parse(outcome.first)));
    return kernels.size() > 1;
  }

  [[nodiscard]] double ample_budget() const {
    const Builds& builds = lab_.builds();
    const double build_seconds = builds.finished() > 0 ? builds.mean_seconds() : watch_.seconds();
    std::set<std::string> units;
    for (const PlanGroup& group : plan_) units.insert(unit_name(group));
    // However many builders there are, the search and the confirmation take a few rounds each.
    const double rounds =
        std::max(6.0, kLeastBuilds * static_cast<double>(units.size()) / static_cast<double>(builds.builders()));
    double seconds = std::max(2 * options_.budget_seconds, summary_.starting_seconds + rounds * build_seconds);
    for (const std::vector<Task>& tasks : stages_) {
      for (const Task& task : tasks) seconds = std::max(seconds, 2 * kLeastCalls * lab_.expected_seconds(task));
    }
    return 10 * std::ceil(seconds / 10);
  }

  static double incumbent_time(const Trials& trials) {
    const auto outcome = trials.outcomes.find(trials.incumbent);
    return outcome != trials.outcomes.end() && outcome->second.has_time() ? outcome->second.microseconds : HUGE_VAL;
  }

  void report() {
    if (watch_.seconds() < next_report_ || !observer_.progress) return;
    next_report_ = watch_.seconds() + 0.1;
    Progress progress{
        phase_, lab_.current_unit(), lab_.seconds(), options_.budget_seconds, lab_.builds().finished(), 0, 1, 0, 0};
    for (const auto& failure : lab_.statistics().failures) progress.failed += failure.second;
    double log_speedup = 0;
    double compared = 0;
    for (const Task& task : stages_.back()) {
      if (!task.leader) continue;
      if (const double before = incumbent_time(*task.trials); before < HUGE_VAL) {
        log_speedup += std::log(before / task.best_microseconds);
        ++compared;
      }
      if (task.unit() != progress.unit) continue;
      progress.best_gflops =
          std::max(progress.best_gflops, 1e-3 * task.routine().flops(task.problem) / task.best_microseconds);
      if (progress.best_gflops == 0)
        progress.best_gbps =
            std::max(progress.best_gbps, 1e-3 * task.routine().bytes(task.problem) / task.best_microseconds);
    }
    progress.speedup = std::exp(log_speedup / std::max(compared, 1.0));
    observer_.progress(progress);
  }

  void save() const {
    const TuningRun run{.date = options_.date.empty() ? date_of(std::chrono::system_clock::now()) : options_.date,
                        .budget_seconds = options_.budget_seconds,
                        .max_kernels = options_.max_kernels};
    Store(options_.out).merge(lab_.logbook().as_run(run));
  }

  // A joint group's problems all get the one configuration that the database will choose for them.
  [[nodiscard]] const std::pair<const std::string, Outcome>* selected(const Task& task) const {
    const auto* winner = task.trials->winner();
    if (winner == nullptr || !task.is_joint()) return winner;
    const Results& results =
        lab_.logbook().results().results().at(lab_.logbook().subject_of(task.family(), task.problem.precision));
    const std::vector<std::string_view> order = ranked(rankings_of(results));
    if (order.empty()) return winner;
    const auto entry = task.trials->outcomes.find(order.front());
    return entry != task.trials->outcomes.end() && entry->second.has_time() ? &*entry : nullptr;
  }

  [[nodiscard]] std::string watchdog_remark() const {
    return lab_.device().has_watchdog
               ? formatted(". Calls of over {} s are not tuned, as the system would reset this GPU",
                           kLongestWatchedCall)
               : "";
  }

  std::vector<Comparison> outcomes() {
    std::vector<Comparison> all;
    for (std::vector<Task>& tasks : stages_) {
      for (Task& task : tasks) {
        if (const auto* chosen = selected(task)) {
          all.push_back(
              {&task, Config::parse(chosen->first), incumbent_time(*task.trials), chosen->second.microseconds});
        } else if (!task.is_postponed) {
          summary_.untuned.push_back(formatted("{} {} {}", task.family().name, name(task.problem.precision),
                                               task.routine().brief(task.problem)));
        }
      }
    }
    return all;
  }

  // The library may prefer a kernel of its set to a winner that is only a little faster.
  void look_up_again(std::vector<Comparison>& comparisons) {
    Selector selector = *options_.incumbents;
    if (!comparisons.empty()) selector.lay_over(options_.out, options_.table_cache);
    for (Comparison& each : comparisons) {
      const Task& task = *each.task;
      if (task.is_joint() || task.family().is_from_spec()) continue;
      Config chosen = selector.choose(task.family(), lab_.device(), task.problem).config;
      const auto known = task.trials->outcomes.find(chosen.text());
      if (known != task.trials->outcomes.end() && known->second.has_time())
        each.after_microseconds = known->second.microseconds;
      each.after = std::move(chosen);
    }
  }

  Summary summarize(std::span<const Comparison> comparisons) {
    for (const Comparison& each : comparisons) {
      const Task& task = *each.task;
      summary_.lines.push_back({std::string(task.family().name), task.problem.precision,
                                task.routine().brief(task.problem), task.routine().flops(task.problem),
                                task.routine().bytes(task.problem), each.before_microseconds, each.after_microseconds,
                                each.after.text(), task.trials->calls});
    }
    summary_.device = lab_.device();
    summary_.statistics = lab_.statistics();
    summary_.builders = lab_.builds().builders();
    summary_.compiled = lab_.builds().finished();
    summary_.tried_nothing = searched_ == 0 && summary_.unsearched > 0;
    summary_.ample_budget_seconds = ample_budget();
    summary_.total_seconds = watch_.seconds();
    if (const size_t missed = summary_.untuned.size();
        missed > 0 && (!summary_.lines.empty() || lab_.device().has_watchdog))
      observer_.note(formatted("{} got no result, for lack of time or of a working kernel{}",
                               counted(missed, "problem"), watchdog_remark()));
    return summary_;
  }

  const TuneOptions& options_;
  const Observer& observer_;
  Stopwatch watch_;
  Lab lab_;
  TuningPlan plan_;
  Path journal_;
  double resumed_at_ = 0;
  size_t searched_ = 0;
  std::map<std::string, Part> parts_;
  Database earlier_;
  std::set<std::pair<Subject, std::string>> tuned_;
  Selector warm_;
  std::deque<std::vector<Task>> stages_;
  std::string_view phase_;
  double next_report_ = 0;
  Summary summary_;
};

}  // namespace

Planner planner_for(std::vector<workload::Item> items) {
  return [items = std::move(items)](const Device& device, std::vector<std::string>& notes) {
    return make_plan(device, runnable_items(device, items, notes));
  };
}

Summary tune(const TuneOptions& options, const Observer& observer) {
  const std::string run = formatted("{} {} {}/{}", options.lab.device, options.lab.target->name(), options.shard.index,
                                    options.shard.count);
  make_folder(options.out);
  require_room(options.out, 1);
  const WorkFolder folder(options.out / formatted("{}{}", kWorkFolderPrefix, hex(stable_hash(run) << 32U, 8)));
  Summary summary = Tuning(options, observer, folder).run();
  if (!summary.lines.empty()) return summary;
  std::vector<std::string> causes;
  for (const auto& [cause, count] : summary.statistics.failures) causes.push_back(formatted("{} {}", count, cause));
  if (causes.empty()) {
    throw Error("no problem could be tuned within the budget{}. Give --budget {}s or more",
                summary.compiled == 0
                    ? formatted(", as no compilation finished in {} s", std::llround(summary.total_seconds))
                    : "",
                summary.ample_budget_seconds);
  }
  if (!options.lab.target->families().front().policy.is_well_behaved)
    throw Error("every candidate was rejected: {}. The first failure was {}", join(causes, ", "),
                summary.statistics.first_failure);
  throw Error("every candidate was rejected: {}. The results in {} have the details", join(causes, ", "),
              options.out.string());
}

std::vector<Device> list_devices(const Path& executable) {
  return WorkerProcess({executable, {}, {.operation = Operation::devices}}).start().devices;
}

}  // namespace hone::tuner
