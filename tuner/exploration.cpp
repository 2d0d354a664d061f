#include "tuner/exploration.hpp"

#include <algorithm>
#include <deque>
#include <list>

#include "tuner/admission.hpp"
#include "tuner/search/strategy.hpp"

namespace hone::tuner {
namespace {

// One proposal in this many is the leader of a similar goal.
constexpr size_t kBorrowEvery = 4;
// A kernel gets this many trials before its results count against it.
constexpr size_t kFairTrials = 6;
// Beyond this slowdown, neither the free parameter nor a joint goal's other problems are worth trying.
constexpr double kLostCause = 2.5;
// However many compile, one process has to load, time and check each program.
constexpr double kRunnerSecondsPerProgram = 0.06;

// The search for one goal among the configurations of one kernel.
struct KernelSearch {
  KernelSearch(const Solver& owner, const Problem& problem, std::vector<Parameter> parameters,
               const std::function<bool(const Config&)>& allows)
      : solver(&owner),
        space(
            std::move(parameters), [this, allows](const Point& point) { return allows(config_at(point)); },
            [this, &problem](const Point& point) {
              const auto config = solver->repaired(problem, config_at(point));
              return config ? space.locate(config->parameters) : std::nullopt;
            }) {}
  KernelSearch(const KernelSearch&) = delete;

  [[nodiscard]] Config config_at(const Point& point) const {
    return {std::string(solver->name()), space.settings(point)};
  }

  const Solver* solver;
  Space space;
  std::unique_ptr<Strategy> strategy;
  std::deque<Point> asked;
  size_t proposals = 0;
  double best = HUGE_VAL;
  bool exhausted = false;
};

// Tasks that one configuration has to serve: a single one, unless the group is joint.
struct Goal {
  std::vector<Task*> tasks;
  std::string unit;
  double share = 0;
  std::deque<Config> seeds;
  std::list<KernelSearch> searches;
  /// Kernel keys.
  std::set<std::string> proposed, evaluated;
  std::optional<Config> leader;
  double best = HUGE_VAL;
  double compile_seconds = 0;
  bool finished = false;

  [[nodiscard]] Task& first() const { return *tasks.front(); }
  [[nodiscard]] double timing_seconds() const {
    double sum = 0;
    for (const Task* task : tasks) sum += task->seconds;
    return sum;
  }
};

class Explorer {
 public:
  Explorer(Lab& lab, std::span<Task> tasks, const ExplorationOptions& options)
      : lab_(lab), options_(options), start_(lab.seconds()), admission_(tasks) {
    std::vector<Task*> order;
    for (Task& task : tasks) {
      if (task.share > 0) order.push_back(&task);
    }
    // Small problems come first, and tell how long the large ones will take.
    std::ranges::stable_sort(order, {}, [](const Task* task) { return task->routine().flops(task->problem); });
    for (Task* task : order) {
      const auto joint = std::ranges::find(goals_, task->group, [](const Goal& goal) { return goal.first().group; });
      Goal& goal = task->is_joint() && joint != goals_.end() ? *joint : goals_.emplace_back();
      goal.tasks.push_back(task);
      goal.share += task->share;
      total_share_ += task->share;
    }
    for (Goal& goal : goals_) open(goal);
  }

  bool run() {
    // On a CPU, compiling would disturb the timing, so the two take turns.
    const bool in_turns = lab_.device().is_cpu();
    while (!options_.must_stop()) {
      admit();
      while (waiting_.size() < (in_turns ? 4 : 3) * lab_.builds().builders() &&
             lab_.builds().pending() < lab_.builds().builders() + (in_turns ? 0 : 3) && propose())
        continue;
      if (waiting_.empty()) {
        // With time left over, further units are worth a try.
        if (std::ranges::none_of(goals_, [](const Goal& goal) { return goal.first().is_postponed; })) break;
        admission_.allow(HUGE_VAL);
        continue;
      }
      while (in_turns && lab_.builds().pending() > 0 && !options_.must_stop()) lab_.await_builds();
      bool any = false;
      while (!options_.must_stop() && (in_turns || !any) && evaluate_next()) any = true;
      lab_.await_builds(!any);
    }
    lab_.builds().drop_waiting();
    return waiting_.empty() && std::ranges::all_of(goals_, &Goal::finished);
  }

 private:
  struct Proposal {
    Goal* goal;
    Config config;
  };

  // The first compilations show how many there is time for. None runs during the races, nor on a CPU while anything is
  // timed.
  void admit() {
    const Builds& builds = lab_.builds();
    if (builds.finished() < builds.builders()) return;
    const double pace =
        std::max(builds.mean_seconds() / static_cast<double>(builds.builders()), kRunnerSecondsPerProgram);
    admission_.allow(options_.seconds * (lab_.device().is_cpu() ? 0.5 : 0.7) / pace);
  }

  [[nodiscard]] bool suits(const Goal& goal, const Config& config) const {
    const Task& task = goal.first();
    const Solver* solver = task.family().find_solver(config.kernel);
    return solver != nullptr && (!task.group->narrow || solver->promising(lab_.device(), task.problem, config)) &&
           solver->schedule(lab_.device(), task.problem, config).has_value();
  }

  // Inside the plan's space, which its user may have narrowed.
  [[nodiscard]] static bool in_space(const Goal& goal, const Config& config) {
    return std::ranges::any_of(goal.searches, [&](const KernelSearch& search) {
      return search.solver->name() == config.kernel && search.space.locate(config.parameters);
    });
  }

  void open(Goal& goal) {
    Task& task = goal.first();
    goal.unit = task.unit();
    const auto listed = options_.parts.find(task.pool());
    const Part part = listed != options_.parts.end() ? listed->second : Part{};
    const auto allows = [this, &goal, part](const Config& config) {
      return (part.count == 1 || (stable_hash(config.text()) >> 16U) % part.count == part.index) && suits(goal, config);
    };
    for (auto [kernel, parameters] : task.group->spaces) {
      const Solver& solver = *task.family().find_solver(kernel);
      if (task.group->narrow && !task.family().is_searched(solver, lab_.device(), task.problem)) continue;
      std::erase_if(parameters, [](const Parameter& parameter) { return !parameter.compiled; });
      KernelSearch& search = goal.searches.emplace_back(solver, task.problem, std::move(parameters), allows);
      search.strategy =
          make_strategy(options_.strategy, search.space, options_.seed + stable_hash(task.routine().tag(task.problem)));
    }
    if (task.incumbent) goal.seeds.push_back(*task.incumbent);
    // A resumed run tells its strategies what it has measured, and compiles none of it again.
    for (const auto& [text, outcome] : task.trials->outcomes) recall(goal, Config::parse(text));
    for (const Config& seed : task.seeds) {
      if (part.index == 0 && in_space(goal, seed) && suits(goal, seed)) goal.seeds.push_back(seed);
    }
  }

  void recall(Goal& goal, const Config& config) {
    double cost = 0;
    for (const Task* task : goal.tasks) {
      const auto known = task->trials->outcomes.find(config.text());
      const bool timed =
          known != task->trials->outcomes.end() && known->second.has_time() && !lab_.is_offender(*task, config);
      cost += timed ? task->share / goal.share * std::log(known->second.microseconds) : HUGE_VAL;
    }
    goal.proposed.insert(goal.first().kernel_key(config));
    learn(goal, config, std::exp(cost));
  }

  static void learn(Goal& goal, const Config& config, double cost) {
    goal.evaluated.insert(goal.first().kernel_key(config));
    if (cost < goal.best) {
      goal.best = cost;
      goal.leader = config;
    }
    for (KernelSearch& search : goal.searches) {
      const auto point = search.solver->name() == config.kernel ? search.space.locate(config.parameters) : std::nullopt;
      if (!point) continue;
      search.strategy->tell(*point, cost < HUGE_VAL ? std::optional(cost) : std::nullopt);
      search.best = std::min(search.best, cost);
    }
  }

  [[nodiscard]] bool affordable(const Goal& goal) const {
    return lab_.expected_seconds(*goal.tasks.back()) <= options_.longest_call_seconds;
  }

  // The free parameter starts where it is best for this goal so far.
  static Config with_free_value(const Goal& goal, Config config) {
    const Parameter* parameter = goal.first().free_parameter(config.kernel);
    if (parameter == nullptr) return config;
    const int64_t wanted =
        goal.leader ? (*goal.leader)[parameter->name] : parameter->values[parameter->values.size() / 3];
    config.parameters.set(parameter->name, std::ranges::min(parameter->values, {},
                                                            [&](int64_t value) { return std::abs(value - wanted); }));
    return config;
  }

  [[nodiscard]] std::optional<Config> borrowed(const Goal& goal) const {
    const Task& task = goal.first();
    std::optional<Config> nearest;
    double least = HUGE_VAL;
    for (const Goal& other : goals_) {
      const Task& lender = other.first();
      if (!other.leader || &lender.family() != &task.family() || lender.problem.precision != task.problem.precision)
        continue;
      const double away = hone::distance(task.routine().sizes(task.problem), task.routine().sizes(lender.problem));
      if (away >= least || goal.proposed.contains(task.kernel_key(*other.leader)) || !in_space(goal, *other.leader) ||
          !suits(goal, *other.leader))
        continue;
      least = away;
      nearest = other.leader;
    }
    return nearest;
  }

  [[nodiscard]] std::optional<Config> from_strategy(Goal& goal) const {
    while (true) {
      // Kernels that do well get more of the trials.
      const auto search = std::ranges::min_element(goal.searches, {}, [&](const KernelSearch& each) {
        const double promise =
            each.proposals < kFairTrials || goal.best == HUGE_VAL ? 1 : 0.05 + std::pow(goal.best / each.best, 6);
        return each.exhausted ? HUGE_VAL : static_cast<double>(each.proposals) / promise;
      });
      if (search == goal.searches.end() || search->exhausted) return std::nullopt;
      if (search->asked.empty()) {
        const size_t batch = std::clamp<size_t>(
            static_cast<size_t>(goal.share / total_share_ * static_cast<double>(lab_.builds().builders())), 2, 8);
        for (Point& point : search->strategy->ask(batch)) search->asked.push_back(std::move(point));
      }
      search->exhausted = search->asked.empty();
      if (search->exhausted) continue;
      Config config = search->config_at(search->asked.front());
      search->asked.pop_front();
      ++search->proposals;
      return with_free_value(goal, std::move(config));
    }
  }

  [[nodiscard]] std::optional<Config> next_for(Goal& goal) const {
    // A goal's turn to borrow comes even while it has seeds, as a measured winner beats a guess.
    if (goal.proposed.size() % kBorrowEvery == kBorrowEvery - 1 && options_.parts.empty()) {
      if (auto config = borrowed(goal)) return with_free_value(goal, std::move(*config));
    }
    if (goal.seeds.empty()) return from_strategy(goal);
    Config config = std::move(goal.seeds.front());
    goal.seeds.pop_front();
    return config;
  }

  // The goal that has had least of its share goes next. False if none can.
  bool propose() {
    Goal* goal = nullptr;
    const auto served = [](const Goal& g) { return (g.compile_seconds + g.timing_seconds() / 2) / g.share; };
    for (Goal& other : goals_) {
      if (!other.finished && !other.first().is_postponed && (goal == nullptr || served(other) < served(*goal)) &&
          affordable(other))
        goal = &other;
    }
    if (goal == nullptr || options_.must_stop()) return false;
    auto config = next_for(*goal);
    goal->finished = !config;
    if (!config || !goal->proposed.insert(goal->first().kernel_key(*config)).second) return true;
    const size_t before = lab_.builds().pending();
    request_builds(*goal, *config);
    goal->compile_seconds += static_cast<double>(lab_.builds().pending() - before) * lab_.builds().mean_seconds() /
                             static_cast<double>(lab_.builds().builders());
    waiting_.push_back({goal, std::move(*config)});
    return true;
  }

  // The free parameter's last value may add a stage to the plan.
  void request_builds(const Goal& goal, const Config& config) {
    for (Task* task : goal.tasks) {
      lab_.request_build(*task, task->problem, config);
      if (const Parameter* parameter = task->free_parameter(config.kernel)) {
        Config furthest = config;
        furthest.parameters.set(parameter->name, parameter->values.back());
        lab_.request_build(*task, task->problem, furthest);
      }
    }
  }

  [[nodiscard]] Readiness readiness(const Goal& goal, const Config& config) {
    Readiness least = Readiness::ready;
    for (Task* task : goal.tasks) least = std::min(least, lab_.readiness(*task, task->problem, config));
    return least;
  }

  // The weighted geometric mean of the times; infinite for a failure.
  double cost_of(Goal& goal, const Config& config) {
    double log_slowdown = 0;
    double share = 0;
    double log_cost = 0;
    for (Task* task : goal.tasks) {
      const bool lost = goal.leader && share > 0.2 * goal.share && log_slowdown > share * std::log(kLostCause);
      if (!lost && goal.leader && options_.must_stop()) return HUGE_VAL;
      const auto time = lost ? task->best_microseconds * kLostCause : lab_.measure(*task, config);
      if (!time) return HUGE_VAL;
      log_slowdown += task->share * std::log(*time / task->best_microseconds);
      log_cost += task->share * std::log(*time);
      share += task->share;
    }
    return std::exp(log_cost / goal.share);
  }

  // Walks the free parameter each way while that helps.
  void climb(Goal& goal, Config& config, double& cost) {
    const Parameter* parameter = goal.first().free_parameter(config.kernel);
    if (parameter == nullptr || cost == HUGE_VAL) return;
    const auto& values = parameter->values;
    const int64_t start = std::ranges::lower_bound(values, config[parameter->name]) - values.begin();
    for (const int64_t step : {1, -1}) {
      for (int64_t i = start + step; i >= 0 && i < std::ssize(values) && cost < 2 * kLostCause * goal.best; i += step) {
        Config sibling = config;
        sibling.parameters.set(parameter->name, values[static_cast<size_t>(i)]);
        const double other = cost_of(goal, sibling);
        if (other > cost) break;
        config = std::move(sibling);
        cost = other;
      }
    }
  }

  void evaluate(Goal& goal, Config config) {
    double cost = cost_of(goal, config);
    climb(goal, config, cost);
    // A wrong kernel must not lead the search astray; the full check comes at the end.
    if (cost < goal.best && !lab_.check(goal.first(), config, false)) cost = HUGE_VAL;
    goal.proposed.insert(goal.first().kernel_key(config));
    learn(goal, config, cost);
  }

  void share_out(const Goal& origin, const Config& config) {
    const std::string key = origin.first().kernel_key(config);
    for (Goal& goal : goals_) {
      // Timing another goal's kernel needs no compiler, but a slow problem still must not take all the runner's time.
      const double allowance =
          0.5 * (lab_.seconds() - start_) * std::max(goal.share / total_share_, 1 / static_cast<double>(goals_.size()));
      if (goal.unit != origin.unit || !goal.leader || goal.timing_seconds() > allowance ||
          goal.evaluated.contains(key) || options_.must_stop())
        continue;
      const Config local = with_free_value(goal, config);
      if (in_space(goal, local) && suits(goal, local) && readiness(goal, local) == Readiness::ready)
        evaluate(goal, local);
    }
  }

  bool evaluate_next() {
    const auto next = std::ranges::find_if(
        waiting_, [&](const Proposal& p) { return readiness(*p.goal, p.config) != Readiness::building; });
    if (next == waiting_.end()) return false;
    const Proposal proposal = std::move(*next);
    waiting_.erase(next);
    if (!affordable(*proposal.goal)) return true;
    evaluate(*proposal.goal, proposal.config);
    share_out(*proposal.goal, proposal.config);
    return true;
  }

  Lab& lab_;
  const ExplorationOptions& options_;
  double start_;
  Admission admission_;
  double total_share_ = 0;
  std::list<Goal> goals_;
  std::deque<Proposal> waiting_;
};

}  // namespace

bool explore(Lab& lab, std::span<Task> tasks, const ExplorationOptions& options) {
  return Explorer(lab, tasks, options).run();
}

}  // namespace hone::tuner
