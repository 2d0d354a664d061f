#include "tuner/confirmation.hpp"

#include <algorithm>

#include "database/ranking.hpp"
#include "tuner/favourites.hpp"

namespace hone::tuner {
namespace {

constexpr size_t kFinalists = 3;
constexpr double kFinalistMargin = 1.1;
// The pool is larger than the final set, which is chosen again once all of the pool has run on every problem.
constexpr size_t kPoolSize = kMaxKernelSet + 2;
constexpr size_t kProblemsPerFavourite = 4;
constexpr double kMostFavourites = 12;
// On a problem this quick, even a kernel that is not promising costs little to try.
constexpr double kCheapMicroseconds = 100;
// A kernel is not timed where its estimate is this many times that of another.
constexpr double kHopelessEstimate = 2;
// What a measurement costs besides its launches, and what loading and checking a kernel does.
constexpr double kOverheadSeconds = 0.002;
constexpr double kCheckSeconds = 0.1;
// One more favourite for each unit needs so much of the time that is left.
constexpr double kSecondsPerFavourite = 4 * kCheckSeconds;
constexpr double kHeatingFlops = 1e11;

using Configs = std::vector<Config>;

void add_once(Configs& configs, const Config& config) {
  if (std::ranges::count(configs, config) == 0) configs.push_back(config);
}

// Tasks of one unit share a configuration's programs, and so its checks.
std::string check_key(const Task& task, const Config& config) { return task.unit() + config.text(); }

// The fastest few, each from another compiled kernel.
Configs finalists(const Lab& lab, const Task& task, std::vector<std::pair<double, std::string_view>> order) {
  std::ranges::sort(order);
  Configs configs;
  std::set<std::string> kernels;
  double best = 0;
  for (const auto& [cost, text] : order) {
    if (configs.size() == kFinalists || (!configs.empty() && cost > kFinalistMargin * best)) break;
    Config config = Config::parse(text);
    if (lab.is_offender(task, config) || !kernels.insert(task.kernel_key(config)).second) continue;
    if (configs.empty()) best = cost;
    configs.push_back(std::move(config));
  }
  return configs;
}

// For tasks that one configuration has to serve, which may be a single task.
Configs finalists(const Lab& lab, std::span<Task* const> tasks) {
  std::vector<std::pair<double, std::string_view>> order;
  for (const auto& entry : tasks.front()->trials->outcomes) {
    double log_cost = 0;
    double share = 0;
    for (const Task* task : tasks) {
      const auto outcome = task->trials->outcomes.find(entry.first);
      const bool timed = outcome != task->trials->outcomes.end() && outcome->second.has_time();
      const double weight = tasks.size() == 1 ? 1 : task->share;
      log_cost += timed ? weight * std::log(outcome->second.microseconds) : HUGE_VAL;
      share += weight;
    }
    if (log_cost < HUGE_VAL) order.emplace_back(std::exp(log_cost / share), entry.first);
  }
  return finalists(lab, *tasks.front(), std::move(order));
}

// How far behind an earlier time may be for its kernel to race. Other programs can halve a CPU's speed at any moment.
double race_margin(const Lab& lab) { return lab.device().is_cpu() ? 2.5 : 1.2; }
// Such calls take a GPU to its power limit within milliseconds. Kernels that tie in single calls then differ by a
// tenth.
bool needs_long_turns(const Lab& lab, const Task& task) {
  return !lab.device().is_cpu() && task.routine().flops(task.problem) >= kHeatingFlops;
}
double race_seconds(const Lab& lab, const Task& task) {
  return lab.device().is_cpu() || needs_long_turns(lab, task) ? 0.3 : 0.04;
}

class Confirmer {
 public:
  Confirmer(Lab& lab, std::span<Task> tasks, const Deadlines& deadlines) : lab_(lab), deadlines_(deadlines) {
    std::map<const Task*, uint64_t> lots;
    for (Task& task : tasks) {
      if (task.is_postponed || lab.expected_seconds(task) > deadlines.longest_call_seconds) continue;
      units_[task.pool()].tasks.push_back(&task);
      order_.push_back(&task);
      lots[&task] = stable_hash(task.routine().tag(task.problem)) >> 16U;
    }
    // If time runs out, every variant then loses some problems, and the same command again begins with those.
    std::ranges::sort(order_, {}, [&](const Task* task) { return std::pair(task->was_tuned, lots.at(task)); });
    // Searched problems first, and of those the ones that give most for their time.
    std::ranges::stable_sort(order_, std::greater{}, [&](const Task* task) {
      return std::pair(task->share / lab.expected_seconds(*task), static_cast<double>(task->trials->calls));
    });
  }

  void run() {
    for (auto& entry : units_) choose_pool(entry.second);
    for (Task* task : order_) request_builds(*task, entrants(*task));
    check_while_building();
    await_builds();
    for (size_t i = 0; i < order_.size(); ++i) {
      Task& task = *order_[i];
      if (lab_.seconds() > (task.share > 0 ? deadlines_.last : 1.05 * deadlines_.planned)) continue;
      const double fair_share = (deadlines_.planned - lab_.seconds()) / static_cast<double>(order_.size() - i);
      confirm(task, std::clamp(fair_share / 2, 0.002, race_seconds(lab_, task)));
    }
  }

 private:
  struct Unit {
    std::vector<Task*> tasks;
    Configs pool;
  };

  Unit& unit_of(const Task& task) { return units_.at(task.pool()); }

  // A configuration stands for all values of its free parameter that give the same schedule here. Recording those,
  // which takes no launch, lets the pool have the value that also serves other sizes.
  void record_equal_siblings(Task& task) {
    for (const Config& config : finalists(lab_, std::array{&task})) {
      const Parameter* parameter = task.free_parameter(config.kernel);
      const auto schedule = task.family().schedule(lab_.device(), task.problem, config);
      for (const int64_t value : parameter != nullptr ? parameter->values : std::vector<int64_t>{}) {
        Config sibling = config;
        sibling.parameters.set(parameter->name, value);
        if (task.family().schedule(lab_.device(), task.problem, sibling) == schedule) lab_.measure(task, sibling);
      }
    }
  }

  void choose_pool(Unit& unit) {
    if (unit.tasks.front()->is_joint()) {
      unit.pool = finalists(lab_, unit.tasks);
      return;
    }
    Results searched{{}, Origin::foreign()};
    for (Task* task : unit.tasks) {
      if (!task->leader) continue;
      record_equal_siblings(*task);
      Trials& trials = searched.problems[std::to_string(searched.problems.size())];
      for (const auto& [text, outcome] : task->trials->outcomes) {
        if (outcome.has_time() && outcome.microseconds < 2 * task->best_microseconds &&
            !lab_.is_offender(*task, Config::parse(text)))
          trials.add(text, Outcome::timed(outcome.microseconds));
      }
    }
    for (const std::string_view text : covering_set(rankings_of(searched), kPoolSize, Thrift::searching))
      unit.pool.push_back(Config::parse(text));
    add_favourites(unit);
  }

  // Only a few problems are searched, so the pool also gets what the estimates favour for all.
  void add_favourites(Unit& unit) const {
    const auto units = std::ranges::count_if(
        units_, [](const auto& entry) { return entry.second.tasks.size() >= kProblemsPerFavourite; });
    const double affordable = (deadlines_.planned - lab_.seconds()) / kSecondsPerFavourite /
                              static_cast<double>(std::max<ptrdiff_t>(units, 1));
    const size_t limit = std::min(unit.tasks.size() / kProblemsPerFavourite,
                                  static_cast<size_t>(std::clamp(affordable, 0.0, kMostFavourites)));
    Configs racing = unit.pool;
    for (const Task* task : unit.tasks) {
      if (task->incumbent) add_once(racing, *task->incumbent);
    }
    for (const Config& config : favourites(lab_.device(), unit.tasks, racing, limit)) add_once(unit.pool, config);
  }

  Configs entrants(Task& task) {
    Configs configs;
    if (task.incumbent) configs.push_back(*task.incumbent);
    if (!task.is_joint()) {
      for (const Config& config : finalists(lab_, std::array{&task})) add_once(configs, config);
    }
    for (const Config& config : unit_of(task).pool) add_once(configs, config);
    return configs;
  }

  void request_builds(Task& task, const Configs& configs) {
    for (const Config& config : configs) {
      if (lab_.request_build(task, task.problem, config) == Readiness::unfit ||
          !requested_.insert(check_key(task, config)).second)
        continue;
      for (const Problem& problem : task.routine().ragged(task.problem)) lab_.request_build(task, problem, config);
    }
  }

  // False if there is no build to wait for, or no time.
  bool await_a_build() {
    if (lab_.builds().pending() == 0 || lab_.seconds() >= deadlines_.last) return false;
    if (lab_.seconds() > (deadlines_.planned + deadlines_.last) / 2) lab_.builds().drop_waiting();
    lab_.await_builds();
    return true;
  }

  // Nothing is timed while anything compiles.
  void await_builds() {
    while (await_a_build()) continue;
  }

  // Checks are not timed, so they can fill that wait.
  void check_while_building() {
    for (Task* task : order_) {
      for (const Config& config : entrants(*task)) {
        if (passed_.contains(check_key(*task, config)) ||
            !task->family().schedule(lab_.device(), task->problem, config))
          continue;
        for (const Problem& problem : task->routine().ragged(task->problem)) {
          while (lab_.readiness(*task, problem, config) == Readiness::building && await_a_build()) continue;
        }
        lab_.await_builds(false);
        if (lab_.builds().pending() == 0 || lab_.seconds() > deadlines_.planned) return;
        passes(*task, config);
      }
    }
  }

  bool passes(Task& task, const Config& config) {
    const std::string key = check_key(task, config);
    if (!passed_.contains(key) && lab_.check(task, config, true)) passed_.insert(key);
    return passed_.contains(key) && !lab_.is_offender(task, config);
  }

  [[nodiscard]] double estimate(const Task& task, const Config& config) const {
    return task.family().estimate(lab_.device(), task.problem, config).value();
  }

  [[nodiscard]] bool worth_timing(const Task& task, const Config& config, double least_estimate) const {
    if (task.is_joint() || config == task.incumbent || task.trials->outcomes.contains(config.text())) return true;
    if (task.leader && lab_.seconds() + 4 * lab_.expected_seconds(task) > 1.05 * deadlines_.planned) return false;
    if (least_estimate > 0) {
      const double own = estimate(task, config);
      if (own > kHopelessEstimate * least_estimate) return false;
      // Lookup gives this one to similar problems, whether or not it looks promising.
      if (own == least_estimate) return true;
    }
    const Solver* solver = task.family().find_solver(config.kernel);
    return task.best_microseconds < kCheapMicroseconds ||
           (solver != nullptr && solver->promising(lab_.device(), task.problem, config));
  }

  // Where a finalist proves wrong, the next in line takes its place.
  Configs verified_entrants(Task& task) {
    while (true) {
      Configs configs = entrants(task);
      request_builds(task, configs);
      await_builds();
      const std::optional<Config> leader = task.leader;
      std::erase_if(configs, [&](const Config& config) {
        return !task.family().schedule(lab_.device(), task.problem, config) || !passes(task, config);
      });
      if (task.is_joint() || !leader || !lab_.is_offender(task, *leader) || lab_.seconds() > deadlines_.last)
        return configs;
      lab_.elect_leader(task);
    }
  }

  void confirm(Task& task, double seconds) {
    Configs configs = verified_entrants(task);
    double least_estimate = HUGE_VAL;
    for (const Config& config : configs) least_estimate = std::min(least_estimate, estimate(task, config));
    std::vector<std::pair<Config, double>> timed;
    Configs contenders;
    double best = HUGE_VAL;
    for (Config& config : configs) {
      const bool was_timed = task.trials->outcomes.contains(config.text());
      const auto time = worth_timing(task, config, least_estimate) ? lab_.measure(task, config) : std::nullopt;
      if (!time) continue;
      // The search timed it beside compilers, which slow down the host's part of a quick call.
      if (task.is_joint() || (was_timed && *time < kCheapMicroseconds)) contenders.push_back(config);
      timed.emplace_back(std::move(config), *time);
      best = std::min(best, *time);
    }
    for (const auto& [config, time] : timed) {
      if (time <= race_margin(lab_) * best) add_once(contenders, config);
    }
    const bool in_time = lab_.seconds() + 1e-6 * best * static_cast<double>(contenders.size()) < deadlines_.last;
    if (contenders.size() < 2 || !in_time) contenders.clear();
    if (!contenders.empty()) lab_.race(task, contenders, seconds, needs_long_turns(lab_, task));
    for (const auto& [config, time] : timed) {
      if (std::ranges::count(contenders, config) == 0) lab_.confirm(task, config, time);
    }
  }

  Lab& lab_;
  Deadlines deadlines_;
  std::map<std::string, Unit> units_;
  std::vector<Task*> order_;
  std::set<std::string> requested_, passed_;
};

}  // namespace

void confirm(Lab& lab, std::span<Task> tasks, const Deadlines& deadlines) { Confirmer(lab, tasks, deadlines).run(); }

double confirmation_seconds(const Lab& lab, std::span<const Task> tasks) {
  std::map<std::string, double> searched;
  for (const Task& task : tasks)
    searched[task.pool()] += task.share > 0 && !task.is_joint() && !task.is_postponed ? 1 : 0;
  const auto compiled = static_cast<double>(lab.builds().finished());
  const auto pool_of = [&](double count) { return std::min({count, double{kPoolSize}, compiled / 4}); };

  double seconds = 0;
  for (const Task& task : tasks) {
    if (task.is_postponed) continue;
    const double pool = pool_of(searched[task.pool()]);
    const double call = lab.expected_seconds(task);
    seconds += pool * (kOverheadSeconds + 2 * call) +
               std::max(task.share > 0 ? race_seconds(lab, task) * (needs_long_turns(lab, task) ? 2 : 0.5) : 0.008,
                        (task.is_joint() ? 8 : 4) * call);
  }
  double kernels = 0;
  for (const auto& unit : searched)
    kernels += unit.second > 0 ? std::min({1.5 * unit.second + kFinalists, 1.5 * kPoolSize, compiled}) : 1;
  if (!tasks.front().family().policy.holds_at_any_size) return seconds + kernels * kCheckSeconds;
  // On a GPU most kernels have a second program, for operands that are not aligned.
  const double builds = lab.device().is_cpu() ? 0 : std::ceil(kernels / static_cast<double>(lab.builds().builders()));
  return seconds + kernels * kCheckSeconds + (builds + 1) * lab.builds().mean_seconds();
}

}  // namespace hone::tuner
