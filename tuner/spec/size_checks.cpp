#include "tuner/spec/size_checks.hpp"

#include <algorithm>

#include "database/spec_references.hpp"
#include "kernels/spec/defaults.hpp"
#include "kernels/spec/invocation.hpp"
#include "tuner/spec/other_sizes.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::spec {
namespace {

using tuner::Operation;
using tuner::Readiness;
using tuner::Reply;
using tuner::Task;

constexpr size_t kFinalists = 3;
// For each task, at most so many configurations are checked, and so many are asked for their local memory.
constexpr size_t kMostChecked = 16, kMostAsked = 64;
// A size grows fourfold, and so the work perhaps 64 times, only after a call that was quicker than this.
constexpr double kQuickMicroseconds = 15'000;
// Making the data and the answers may take so many times as long.
constexpr double kSlackOfAnswers = 10;
// A check gets this long, plus so many calls at the tuned size, before it counts as a hang.
constexpr double kPatienceSeconds = 5, kPatienceCalls = 100;
// Work-group sizes and local memory that many devices stop at.
constexpr std::array<std::pair<int64_t, int64_t>, 3> kCommonLimits = {
    {{1024, 48 << 10}, {256, 32 << 10}, {128, 16 << 10}}};

bool can_check_other_sizes(const Spec& spec) {
  return !spec.sizes.empty() && !spec.is_unchecked && has_data_for_any_size(spec);
}

class SizeChecker {
 public:
  SizeChecker(tuner::Lab& lab, const Spec& spec, double deadline)
      : lab_(lab),
        spec_(spec),
        deadline_(deadline),
        default_(config_at(spec, default_point(spec))),
        can_check_(can_check_other_sizes(spec)),
        has_local_memory_(mentions_local_memory(spec)) {}

  void cover(Task& task) {
    measure(task, default_);
    if (const auto smallest = smallest_point(spec_, task.problem);
        smallest && can_check_ && !allows_odd_sizes(task, default_))
      measure(task, config_at(spec_, *smallest));

    std::vector<Problem> open_sizes = can_check_ ? awkward_problems(spec_, task.problem) : std::vector<Problem>();
    std::vector open_limits(kCommonLimits.begin(), kCommonLimits.end());
    size_t checked = 0;
    for (size_t place = 0; const auto& [config, outcome] : ranking(task)) {
      const bool is_confirmed = outcome.standing == Standing::confirmed;
      const bool is_due = (is_confirmed && place < kFinalists) || config == default_;
      const bool is_winner = place++ == 0;
      const auto serves_size = [&, &config = config](const Problem& problem) { return allows(task, problem, config); };
      const auto fits_limits = [&, &config = config](const auto& limits) { return fits(task, config, limits); };
      const bool has_time = checked < kMostChecked && lab_.seconds() < deadline_;
      const bool is_wanted = is_due || (has_time && std::ranges::any_of(open_sizes, serves_size)) ||
                             (has_time && place <= kMostAsked && std::ranges::any_of(open_limits, fits_limits));
      if (!is_wanted && !is_confirmed) continue;
      const auto bytes = local_bytes(task, config);
      if (!bytes) continue;

      const int64_t passed = is_wanted && can_check_ ? other_sizes_passed(task, config, is_winner) : 0;
      checked += is_wanted ? 1 : 0;
      if (!is_confirmed && can_check_ && passed == 0 && config != default_) continue;
      if (!is_confirmed) lab_.confirm(task, config, outcome.microseconds);
      task.trials->portability[config.text()] = {passed, *bytes};
      if (passed > 0) std::erase_if(open_sizes, serves_size);
      if (passed > 0 || !can_check_) std::erase_if(open_limits, fits_limits);
    }
    tell_reach(task);
  }

 private:
  enum class Finding : uint8_t { right, wrong, unknown };
  struct Check {
    Finding finding;
    double microseconds = 0;
  };

  [[nodiscard]] bool allows(const Task& task, const Problem& problem, const Config& config) const {
    return task.family().schedule(lab_.device(), problem, config).has_value();
  }

  [[nodiscard]] bool allows_odd_sizes(const Task& task, const Config& config) const {
    return std::ranges::all_of(awkward_problems(spec_, task.problem),
                               [&](const Problem& problem) { return allows(task, problem, config); });
  }

  // The winner, and then the others by their times.
  [[nodiscard]] static std::vector<std::pair<Config, Outcome>> ranking(const Task& task) {
    std::vector<std::pair<Config, Outcome>> order;
    for (const auto& [text, outcome] : task.trials->outcomes) {
      if (outcome.has_time()) order.emplace_back(Config::parse(text), outcome);
    }
    const auto* best = task.trials->winner();
    const Config winner = best != nullptr ? Config::parse(best->first) : Config();
    std::ranges::stable_sort(
        order, {}, [&](const auto& each) { return std::pair(each.first != winner, each.second.microseconds); });
    return order;
  }

  bool is_built(Task& task, const Config& config) {
    Readiness state = Readiness::building;
    while ((state = lab_.request_build(task, task.problem, config)) == Readiness::building &&
           lab_.seconds() < deadline_)
      lab_.await_builds();
    return state == Readiness::ready;
  }

  void measure(Task& task, const Config& config) {
    if (!task.trials->outcomes.contains(config.text()) && is_built(task, config)) lab_.measure(task, config);
  }

  std::optional<int64_t> local_bytes(Task& task, const Config& config) {
    if (!has_local_memory_) return 0;
    const auto [known, is_new] = local_bytes_.try_emplace({task.problem, config.text()});
    if (is_new && lab_.builds().readiness(task.family().schedule(lab_.device(), task.problem, config).value()) ==
                      Readiness::ready) {
      if (const Reply reply =
              lab_.ask(task, lab_.request(Operation::local_bytes, task.family(), task.problem, {config}));
          !reply.has_failed())
        known->second = reply.local_bytes;
    }
    return known->second;
  }

  bool fits(Task& task, const Config& config, const std::pair<int64_t, int64_t>& limits) {
    Device device = lab_.device();
    std::tie(device.max_group_size, device.local_bytes) = limits;
    if (!task.family().schedule(device, task.problem, config)) return false;
    device.local_bytes -= local_bytes(task, config).value_or(INT32_MAX);
    return task.family().schedule(device, task.problem, config).has_value();
  }

  Task& task_for(const Task& tuned, const Problem& problem) {
    const auto known = others_.find(problem);
    return known != others_.end() ? known->second
                                  : others_.emplace(problem, lab_.make_task(*tuned.group, {problem})).first->second;
  }

  // Without a reference, the default gives the answers. Where it breaks a condition, another that agreed with it does.
  [[nodiscard]] std::optional<Config> witness(const Task& tuned, const Problem& problem, const Config& config) const {
    if (allows(tuned, problem, default_)) return default_;
    for (const auto& other : ranking(tuned)) {
      if (other.first != config && allows(tuned, problem, other.first) && !lab_.is_offender(tuned, other.first))
        return other.first;
    }
    return std::nullopt;
  }

  Check run_check(const Task& tuned, Task& task, const Config& config) {
    std::vector<Config> trusted;
    if (spec_.is_own_reference()) {
      const auto other = witness(tuned, task.problem, config);
      if (!other || !is_built(task, *other)) return {Finding::unknown};
      trusted.push_back(*other);
    }
    if (unanswered_.contains(task.problem) || !is_built(task, config)) return {Finding::unknown};

    const bool is_larger = !std::ranges::equal(task.problem.values, tuned.problem.values, std::less_equal());
    const auto blame = [&](const Config& culprit, Reply reply) {
      if (reply.failure.cause != kWrongAnswer)
        reply.failure.detail = formatted("at {}, {}", task.routine().brief(task.problem), reply.failure.detail);
      // A larger problem may simply take long.
      const bool is_fault =
          !(is_larger && reply.failure.cause == "timeout") && lab_.record_failure(task, culprit, reply.failure);
      if (is_fault) failed_.insert(culprit.text());
      return Check{is_fault && culprit == config ? Finding::wrong : Finding::unknown};
    };
    const tuner::Stopwatch watch;
    const Reply answers = lab_.ask(task, lab_.request(Operation::answers, task.family(), task.problem, trusted));
    answering_microseconds_.try_emplace(task.problem, 1e6 * watch.seconds());
    if (answers.has_failed()) {
      unanswered_.insert(task.problem);
      return trusted.empty() ? Check{Finding::unknown} : blame(trusted.front(), answers);
    }
    const double usual = tuned.trials->outcomes.at(config.text()).microseconds;
    tuner::Request timing = lab_.request(Operation::time, task.family(), task.problem, {config});
    timing.rival_microseconds = 0;
    const Reply reply = lab_.ask(
        task, timing, spec_.language == Language::runner ? HUGE_VAL : kPatienceSeconds + kPatienceCalls * 1e-6 * usual);
    if (!reply.has_failed()) return {Finding::right, reply.times.medians[0]};
    // The user's tolerance is meant for the user's sizes, and rounding errors grow with them.
    if (is_larger && reply.failure.is_rounding) return {Finding::right, HUGE_VAL};
    if (reply.failure.cause == kWrongAnswer && !holds_there(tuned, task, config)) return {Finding::unknown};
    return blame(config, reply);
  }

  // A constant may be the answer for one size only, which shows in that the default misses it too.
  bool holds_there(const Task& tuned, Task& task, const Config& config) {
    const bool has_constant = std::ranges::any_of(
        spec_.arguments, [](const KernelArgument& argument) { return argument.answer && !argument.answer->generator; });
    return !has_constant || (config != default_ && allows(tuned, task.problem, default_) &&
                             check(tuned, task.problem, default_).finding == Finding::right);
  }

  Check check(const Task& tuned, const Problem& problem, const Config& config) {
    const std::pair key(problem, config.text());
    if (const auto known = checks_.find(key); known != checks_.end()) return known->second;
    if (lab_.seconds() > deadline_ || !tuned.trials->outcomes.contains(config.text())) return {Finding::unknown};
    Task& task = task_for(tuned, problem);
    Check found = run_check(tuned, task, config);
    // Arrays that grow with the sizes would outgrow the device at some size that was not tried.
    if (found.finding == Finding::right && compiles_for_each_size(spec_) &&
        local_bytes(task, config) != local_bytes(task_for(tuned, tuned.problem), config))
      found.finding = Finding::unknown;
    return checks_[key] = found;
  }

  // The number of sizes, if it is right at all of them; else 0.
  int64_t other_sizes_passed(const Task& tuned, const Config& config, bool is_winner) {
    // Only a winner is worth checking again near each further problem.
    if (const auto known = passed_.find(config.text()); known != passed_.end() && (!is_winner || known->second == 0))
      return known->second;
    const OtherSizes sizes(spec_, point_of(spec_, config).value(), tuned.problem);
    std::vector<Problem> due = sizes.small_and_odd();
    std::ranges::copy(sizes.nearest(), std::back_inserter(due));
    for (const Problem& problem : due) lab_.request_build(task_for(tuned, problem), problem, config);

    int64_t& passed = passed_[config.text()];
    passed = 0;
    auto count = std::ssize(due);
    bool is_complete = true;
    for (const Problem& problem : due) {
      const Finding finding = check(tuned, problem, config).finding;
      if (finding == Finding::wrong) return 0;
      // The default serves where nothing is known, so it is still searched for faults.
      if (finding == Finding::unknown && config != default_) return 0;
      if (finding == Finding::unknown) is_complete = false;
    }
    for (size_t axis = 0; axis < spec_.sizes.size(); ++axis) {
      double microseconds = spec_.sizes.size() > 1 ? 0 : tuned.trials->outcomes.at(config.text()).microseconds;
      for (const Problem& problem : sizes.growing(axis)) {
        if (microseconds > kQuickMicroseconds) break;
        const Check found = check(tuned, problem, config);
        if (found.finding != Finding::right) return 0;
        microseconds = std::max(found.microseconds, answering_microseconds_[problem] / kSlackOfAnswers);
        ++count;
      }
    }
    passed = is_complete ? count : 0;
    return passed;
  }

  void tell_reach(const Task& task) {
    const auto* winner = task.trials->winner();
    if (spec_.sizes.empty() || winner == nullptr || !lab_.on_note || !told_.insert(winner->first).second) return;
    if (const auto passed = passed_.find(winner->first); passed != passed_.end() && passed->second > 0) return;
    const bool failed = failed_.contains(winner->first) || lab_.is_offender(task, Config::parse(winner->first));
    lab_.on_note(formatted("{} will serve only the sizes that it was tuned for, as {}", winner->first,
                           failed ? "it fails at others. A condition can tell Hone which sizes it needs"
                           : failed_.contains(default_.text())
                               ? "the default fails at others. A condition can tell Hone which sizes they need"
                           : spec_.is_unchecked         ? "the spec is Unchecked"
                           : !can_check_                ? "the data in files does not let Hone check it at others"
                           : lab_.seconds() > deadline_ ? "the budget left no time to check it at others"
                                                        : "Hone could not check it at all the others that it tried"));
  }

  tuner::Lab& lab_;
  const Spec& spec_;
  double deadline_;
  Config default_;
  bool can_check_, has_local_memory_;
  std::map<Problem, Task> others_;
  std::set<Problem> unanswered_;
  std::map<Problem, double> answering_microseconds_;
  std::map<std::pair<Problem, std::string>, Check> checks_;
  std::map<std::pair<Problem, std::string>, std::optional<int64_t>> local_bytes_;
  std::map<std::string, int64_t> passed_;
  std::set<std::string> failed_, told_;
};

}  // namespace

void check_at_other_sizes(tuner::Lab& lab, const Spec& spec, std::span<Task> tasks, double deadline) {
  SizeChecker checker(lab, spec, deadline);
  for (Task& task : tasks) {
    if (task.trials->winner() != nullptr) checker.cover(task);
  }
}

double size_check_seconds(const tuner::Lab& lab, const Spec& spec) {
  // A Runner's every measurement may start a program, which its times do not show. That holds for the race too.
  constexpr double kRunsOfARace = 16, kRunsOfChecks = 80;
  const tuner::LabStatistics& counts = lab.statistics();
  const double run =
      spec.language == Language::runner ? counts.running_seconds / static_cast<double>(counts.timed + 1) : 0;
  if (!can_check_other_sizes(spec)) return kRunsOfARace * run;
  constexpr double kSecondsOfChecks = 1, kSizesCompiled = 6;
  const tuner::Builds& builds = lab.builds();
  const double rounds = std::ceil(kSizesCompiled / static_cast<double>(builds.builders())) * (kFinalists + 1) +
                        (spec.reference ? kSizesCompiled : 0);
  return kSecondsOfChecks + (kRunsOfARace + kRunsOfChecks) * run +
         (compiles_for_each_size(spec) ? rounds * builds.mean_seconds() : 0);
}

}  // namespace hone::spec
