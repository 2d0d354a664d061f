#include "tuner/tuning.hpp"

#include <algorithm>

#include "database/defaults.hpp"
#include "database/store.hpp"
#include "tuner/confirmation.hpp"
#include "tuner/scratch_folder.hpp"

namespace hone::tuner {
namespace {

constexpr size_t kMaxSeeds = 10;
// Tuning a problem takes at least this many calls.
constexpr double kLeastCalls = 10;

std::string unit_name(const PlanGroup& group) {
  return group.joint ? group.name() : Task{&group, group.problems.front().problem, 0, nullptr}.unit();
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

// The same device and work find the same journal, whatever the budget.
std::string journal_name(const Device& device, const TuningPlan& plan) {
  std::string identity = concat(label(device.identity), device.driver, HONE_VERSION);
  for (const PlanGroup& group : plan) identity += plan_text(group);
  return concat("journal-", hex(stable_hash(identity)), ".jsonl");
}

class Tuning {
 public:
  Tuning(const TuneOptions& options, const Observer& observer, const Path& folder)
      : options_(options), observer_(observer), lab_(with_folder(options.lab, folder)) {
    std::vector<std::string> notes;
    plan_ = options.plan(lab_.device(), notes);
    for (const std::string& note : notes) observer.note(note);
    if (plan_.empty()) throw Error("none of the problems can run on ", label(lab_.device().identity));
    parts_ = take_shard(plan_, options.shard);
    earlier_ = Store(options.out).load();
    lab_.open_journal(folder / journal_name(lab_.device(), plan_), earlier_);
    if (options.known != nullptr) earlier_.merge(*options.known);
    warm_.lay_over(families_of(Target::hone), earlier_, options.out.string());
    if (lab_.resumed() > 0)
      observer.note(concat("resuming with ", counted(lab_.resumed(), "result"), " from the journal"));
    lab_.on_note = observer.failure;
    lab_.on_tick = [this] { report(); };
  }

  Summary run() {
    summary_.starting_seconds = watch_.seconds();
    observer_.note(
        concat("tuning on ", label(lab_.device().identity), " with ", counted(lab_.builders(), "compile worker")));
    std::map<int, double> stage_shares;
    double share_left = 0;
    for (const PlanGroup& group : plan_) {
      stage_shares[group.stage] += group.share() + 1e-9;
      share_left += group.share() + 1e-9;
    }
    try {
      for (const auto& [stage, share] : stage_shares) {
        run_stage(stage, lab_.seconds() + std::max(0.0, options_.budget_seconds - lab_.seconds()) * share / share_left);
        share_left -= share;
      }
    } catch (const Interrupted&) {
      lab_.record_interruption();
      save();
      throw;
    }
    save();
    return summarize();
  }

 private:
  static LabOptions with_folder(LabOptions options, const Path& folder) {
    options.work_folder = folder;
    return options;
  }

  void seed(Task& task) {
    const auto collect = [&](Choice& choice) {
      if (std::ranges::count(task.seeds, choice.config) == 0) task.seeds.push_back(choice.config);
      return task.seeds.size() >= kMaxSeeds;
    };
    if (options_.lab.target == Target::hone) {
      options_.incumbents->offer(task.family(), lab_.device(), task.problem, [&](Choice& choice) {
        if (!task.incumbent) task.incumbent = choice.config;
        return task.share == 0 || collect(choice);
      });
      if (task.share > 0) warm_.offer(task.family(), lab_.device(), task.problem, collect);
    } else {
      task.incumbent = lab_.current(task);
      for (const auto& [subject, results] : earlier_.results()) {
        const bool similar = subject.family == task.family().name && subject.precision == task.problem.precision &&
                             subject.device.vendor == lab_.device().identity.vendor;
        const auto best =
            similar && task.seeds.size() < kMaxSeeds ? best_parameters(std::array{&results}) : std::nullopt;
        if (best) task.seeds.push_back({task.incumbent->kernel, *best});
      }
      for (Config& guess : task.family().fallbacks(lab_.device(), task.problem)) task.seeds.push_back(std::move(guess));
    }
    if (task.incumbent) task.trials->incumbent = task.incumbent->text();
  }

  void run_stage(int stage, double end) {
    std::vector<Task>& tasks = stages_.emplace_back();
    for (const PlanGroup& group : plan_) {
      for (size_t i = 0; group.stage == stage && i < group.problems.size(); ++i)
        seed(tasks.emplace_back(lab_.make_task(group, group.problems[i])));
    }
    const double start = lab_.seconds();
    const double longest_call = std::max(options_.budget_seconds / kLeastCalls, options_.lab.timeout_seconds / 100);
    double search_end = end;
    double next_estimate = 0;
    const auto must_stop = [&] {
      if (lab_.seconds() >= next_estimate) {
        search_end = end - std::min(confirmation_seconds(lab_, tasks), 0.6 * (end - start));
        next_estimate = lab_.seconds() + 0.25;
      }
      return lab_.seconds() >= search_end;
    };
    phase_ = "searching";
    const LabStatistics before = lab_.statistics();
    explore(lab_, tasks, {options_.strategy, options_.seed + options_.shard.index, parts_, longest_call, must_stop});
    summary_.search_waiting_seconds += lab_.statistics().waiting_seconds - before.waiting_seconds;
    summary_.search_running_seconds += lab_.statistics().running_seconds - before.running_seconds;

    phase_ = "confirming";
    const Stopwatch confirming;
    const double last = std::max(1.05 * options_.budget_seconds, start) + options_.lab.timeout_seconds / 2;
    confirm(lab_, tasks, {end, last, longest_call});
    summary_.confirming_seconds += confirming.seconds();
    if (options_.lab.target == Target::clblast) pass_on_winners();
  }

  void pass_on_winners() {
    Json context = Json::object();
    for (const auto& [subject, results] : lab_.results().results()) {
      const bool confirmed = std::ranges::any_of(
          results.problems, [](const auto& problem) { return winner_of(problem.second) != nullptr; });
      if (const auto best = best_parameters(std::array{&results}); best && confirmed)
        context[name(subject.precision)][subject.family] = best->text();
    }
    lab_.set_context(std::move(context));
  }

  static const std::pair<const std::string, Outcome>* winner_of(const Trials& trials) {
    const std::pair<const std::string, Outcome>* best = nullptr;
    for (const auto& entry : trials.outcomes) {
      if (entry.second.standing == Standing::confirmed && (best == nullptr || entry.second < best->second))
        best = &entry;
    }
    return best;
  }

  static double incumbent_time(const Trials& trials) {
    const auto outcome = trials.outcomes.find(trials.incumbent);
    return outcome != trials.outcomes.end() && outcome->second.has_time() ? outcome->second.microseconds : HUGE_VAL;
  }

  void report() {
    if (watch_.seconds() < next_report_ || !observer_.progress) return;
    next_report_ = watch_.seconds() + 0.1;
    Progress progress{phase_, lab_.seconds(), options_.budget_seconds, lab_.statistics().compiled, 0, 1, 0};
    for (const auto& failure : lab_.statistics().failures) progress.failed += failure.second;
    double log_speedup = 0;
    double compared = 0;
    for (const Task& task : stages_.back()) {
      if (!task.leader) continue;
      progress.best_gflops =
          std::max(progress.best_gflops, 1e-3 * task.routine().flops(task.problem) / task.best_microseconds);
      if (const double before = incumbent_time(*task.trials); before < HUGE_VAL) {
        log_speedup += std::log(before / task.best_microseconds);
        ++compared;
      }
    }
    progress.speedup = std::exp(log_speedup / std::max(compared, 1.0));
    observer_.progress(progress);
  }

  void save() const {
    Database found = lab_.results();
    for (auto& entry : found.results())
      std::erase_if(entry.second.problems, [](const auto& problem) { return problem.second.outcomes.empty(); });
    std::erase_if(found.results(), [](const auto& entry) { return entry.second.problems.empty(); });
    Store(options_.out).merge(std::move(found));
  }

  // A joint group's problems all get the one configuration that the database will choose for them.
  [[nodiscard]] const std::pair<const std::string, Outcome>* selected(const Task& task) const {
    const auto* winner = winner_of(*task.trials);
    if (winner == nullptr || !task.group->joint) return winner;
    const Results& results = lab_.results().results().at(
        {std::string(task.family().name), task.family().version, task.problem.precision, lab_.device().identity});
    const auto entry = task.trials->outcomes.find(ranked(contests(results)).front());
    return entry != task.trials->outcomes.end() && entry->second.has_time() ? &*entry : nullptr;
  }

  Summary summarize() {
    size_t missed = 0;
    for (const std::vector<Task>& tasks : stages_) {
      for (const Task& task : tasks) {
        const auto* chosen = selected(task);
        missed += chosen == nullptr ? 1 : 0;
        if (chosen == nullptr) continue;
        summary_.lines.push_back({std::string(task.family().name), task.problem.precision,
                                  task.routine().brief(task.problem), task.routine().flops(task.problem),
                                  incumbent_time(*task.trials), chosen->second.microseconds, chosen->first,
                                  task.trials->calls});
      }
    }
    summary_.device = lab_.device();
    summary_.statistics = lab_.statistics();
    summary_.builders = lab_.builders();
    summary_.total_seconds = watch_.seconds();
    if (missed > 0 && !summary_.lines.empty())
      observer_.note(concat(counted(missed, "problem"), " got no result, for lack of time or of a working kernel"));
    return summary_;
  }

  const TuneOptions& options_;
  const Observer& observer_;
  Stopwatch watch_;
  Lab lab_;
  TuningPlan plan_;
  std::map<std::string, Part> parts_;
  Database earlier_;
  Selector warm_;
  std::deque<std::vector<Task>> stages_;
  std::string_view phase_;
  double next_report_ = 0;
  Summary summary_;
};

}  // namespace

Summary tune(const TuneOptions& options, const Observer& observer) {
  const std::string run = concat(options.lab.device, ' ', static_cast<int>(options.lab.target), ' ',
                                 options.shard.index, '/', options.shard.count);
  ScratchFolder folder(options.out / concat(".hone-work-", hex(stable_hash(run) << 32U, 8)));
  // What an interrupted run left must outlive a failed attempt to resume it.
  folder.keep(!is_empty(folder.path()));
  Summary summary;
  {
    Tuning tuning(options, observer, folder.path());
    folder.keep(true);
    summary = tuning.run();
  }
  folder.keep(false);
  if (!summary.lines.empty()) return summary;
  std::vector<std::string> causes;
  for (const auto& [cause, count] : summary.statistics.failures) causes.push_back(concat(count, ' ', cause));
  if (causes.empty()) throw Error("no problem could be tuned within the budget; give a larger --budget");
  throw Error("every candidate was rejected: ", join(causes, ", "), ". The results in ", options.out.string(),
              " have the details");
}

std::vector<Device> list_devices(const Path& executable) {
  WorkerProcess worker({executable, {}, {{"op", "devices"}}, nullptr});
  std::vector<Device> devices;
  for (const Json& device : list_member(worker.start(), "devices")) devices.push_back(device_from(device));
  return devices;
}

}  // namespace hone::tuner
