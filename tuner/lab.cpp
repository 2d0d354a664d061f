#include "tuner/lab.hpp"

#include <algorithm>

#include "kernels/common/features.hpp"

namespace hone::tuner {
namespace {

// Each builder holds a context on the device.
constexpr int64_t kBytesPerBuilder = int64_t{1} << 30U;
constexpr int kTimeDigits = 4;
// A kernel this much slower than the best, and this slow outright, is not launched on any other problem.
constexpr double kHopelessFactor = 1000;
constexpr double kHopelessMicroseconds = 50'000;

WorkerSetup setup_for(const LabOptions& options, bool builder) {
  const std::string folder =
      absolute(options.cache_folder.empty() ? options.work_folder : options.cache_folder).string();
  WorkerSetup setup{
      options.executable,
      // Drivers finish a program's compilation when it is loaded; their caches let the builder do that too.
      {{"CUDA_CACHE_DISABLE", "0"},
       {"CUDA_CACHE_PATH", folder + "/nvidia"},
       {"CUDA_CACHE_MAXSIZE", "4294967296"},
       {"POCL_CACHE_DIR", folder + "/pocl"},
       {"POCL_KERNEL_CACHE", "1"}},
      {{"op", "open"},
       {"device", options.device},
       {"target", options.target},
       {"cache", folder + "/programs"},
       {"builder", builder}},
      options.interrupted};
  // PoCL would otherwise compile each kernel again at its first launch.
  if (options.target == Target::hone && environment(kPoclSpecialization).empty())
    setup.environment[kPoclSpecialization] = "0";
  return setup;
}

uint64_t fingerprint(const Plan& plan) {
  std::string text;
  for (const Launch& launch : plan.launches) {
    text += concat(launch.program.key(), ' ', launch.groups);
    for (const Argument& argument : launch.arguments) text += concat(' ', argument.value);
  }
  return stable_hash(text);
}

Outcome outcome_of_failure(const Json& reply) {
  return Outcome::failed(text_member(reply, "cause"), text_member(reply, "detail"));
}

// A launch can fail for one problem's sake, such as for its scratch memory; all else is the kernel's fault.
bool condemns_kernel(const Outcome& outcome) { return !outcome.has_time() && outcome.cause() != "launch"; }

}  // namespace

Lab::Lab(LabOptions options)
    : options_(std::move(options)),
      builders_(setup_for(options_, true), options_.builders),
      runner_(setup_for(options_, false)),
      device_(device_from(runner_.start())) {
  if (!device_.is_cpu())
    builders_.shrink_to(static_cast<size_t>(std::max<int64_t>(2, device_.global_bytes / kBytesPerBuilder)));
  if (options_.target == Target::hone) probe();
}

void Lab::probe() {
  size_t unanswered = 0;
  for (size_t i = 0; i < kernels::probes().size(); ++i) {
    if (kernels::probes()[i].vendor != device_.identity.vendor) continue;
    builders_.submit(
        {std::string(kernels::probes()[i].feature), {{"op", "probe"}, {"probe", i}}, options_.timeout_seconds});
    ++unanswered;
  }
  while (unanswered > 0) {
    tick();
    for (const Builders::Job& job : builders_.collect(0.05)) {
      if (job.reply.is_object() && job.reply.value("works", false)) device_.features.insert(job.key);
      --unanswered;
    }
  }
}

Trials& Lab::trials_of(const Family& family, Precision precision, const std::string& problem) {
  const Subject subject{std::string(family.name), family.version, precision, device_.identity};
  const auto [entry, is_new] = results_.results().try_emplace(subject);
  if (is_new)
    entry->second = {
        subject, options_.target == Target::hone ? Origin::hone : Origin::clblast, {}, {device_.driver}, {}};
  if (is_new && options_.target == Target::hone) entry->second.capabilities = Capabilities::of(device_);
  if (is_new && options_.target == Target::clblast) entry->second.clblast_spellings = {device_.clblast_identity};
  return entry->second.problems[problem];
}

void Lab::open_journal(const Path& file, const Database& earlier) {
  journal_.emplace(file);
  earlier_seconds_ = journal_->spent_seconds();
  for (const Journal::Entry& entry : journal_->recovered()) {
    const auto families = families_of(options_.target);
    const auto family = std::ranges::find(families, entry.family, &Family::name);
    if (family != families.end()) trials_of(*family, entry.precision, entry.problem).add(entry.config, entry.outcome);
  }
  // A new driver deserves a new chance.
  for (const auto& [subject, results] : earlier.results()) {
    if (subject.device == device_.identity && results.drivers == std::set{device_.driver})
      earlier_failures_.add(results);
  }
}

Task Lab::make_task(const PlanGroup& group, const PlannedProblem& planned) {
  const std::string text = group.family->routine->filed_as(planned.problem);
  Task task{&group, planned.problem, planned.share, &trials_of(*group.family, planned.problem.precision, text)};
  task.trials->calls = planned.calls;
  const auto note_offenders = [&](const Trials& trials, bool same_run) {
    for (const auto& [config, outcome] : trials.outcomes) {
      // A timeout may be the budget's fault, so a later run tries again.
      if (condemns_kernel(outcome) && (same_run || outcome.cause() != "timeout"))
        offenders_.insert(task.kernel_key(Config::parse(config)));
    }
  };
  note_offenders(*task.trials, true);
  const auto earlier = earlier_failures_.results().find(
      {std::string(group.family->name), group.family->version, planned.problem.precision, device_.identity});
  if (earlier != earlier_failures_.results().end() && earlier->second.problems.contains(text))
    note_offenders(earlier->second.problems.at(text), false);
  elect_leader(task);
  return task;
}

void Lab::elect_leader(Task& task) const {
  task.leader.reset();
  task.best_microseconds = HUGE_VAL;
  for (const auto& [text, outcome] : task.trials->outcomes) {
    if (!outcome.has_time() || outcome.microseconds >= task.best_microseconds || is_offender(task, Config::parse(text)))
      continue;
    task.leader = Config::parse(text);
    task.best_microseconds = outcome.microseconds;
  }
}

Json Lab::request(std::string_view operation, const Task& task, const Problem& problem,
                  const std::vector<Config>& configs) const {
  Json json = problem_json(task.family(), problem);
  json.update({{"op", operation}, {"features", device_.features}, {"context", context_}, {"configs", Json::array()}});
  for (const Config& config : configs) json["configs"].push_back(config.text());
  return json;
}

Lab::Readiness Lab::readiness(Task& task, const Problem& problem, const Config& config) {
  const auto plan = task.family().plan(device_, problem, config);
  if (!plan || is_offender(task, config)) return Readiness::unfit;
  Readiness least = Readiness::ready;
  for (const Launch& launch : plan->launches) {
    const auto build = builds_.find(launch.program.key());
    if (build != builds_.end() && build->second.failure) {
      record(task, config, *build->second.failure);
      return Readiness::unfit;
    }
    least = std::min(least, build == builds_.end() ? Readiness::absent
                            : build->second.done   ? Readiness::ready
                                                   : Readiness::building);
  }
  return least;
}

Lab::Readiness Lab::request_build(Task& task, const Problem& problem, const Config& config) {
  const Readiness state = readiness(task, problem, config);
  if (state != Readiness::absent) return state;
  const Plan plan = task.family().plan(device_, problem, config).value();
  for (size_t launch = 0; launch < plan.launches.size(); ++launch) {
    const std::string key = plan.launches[launch].program.key();
    if (!builds_.try_emplace(key).second) continue;
    Json json = request("build", task, problem, {config});
    json["launch"] = launch;
    builders_.submit({key, std::move(json), options_.timeout_seconds});
    ++pending_;
  }
  return Readiness::building;
}

void Lab::await_builds(bool wait) {
  const Stopwatch waited;
  for (const Builders::Job& job : builders_.collect(wait && pending_ > 0 ? 0.05 : 0)) {
    --pending_;
    if (job.reply.is_null()) {
      builds_.erase(job.key);
      continue;
    }
    builds_[job.key] = {true, is_failure(job.reply) ? std::optional(outcome_of_failure(job.reply)) : std::nullopt};
    statistics_.build_seconds += job.seconds;
    ++statistics_.compiled;
  }
  statistics_.waiting_seconds += waited.seconds();
  tick();
}

double Lab::mean_build_seconds() const {
  return (statistics_.build_seconds + 1) / static_cast<double>(statistics_.compiled + 1);
}

void Lab::tick() {
  if (options_.interrupted != nullptr && *options_.interrupted) throw Interrupted{};
  if (on_tick) on_tick();
}

Json Lab::run(Task& task, const Json& request, double timeout_seconds) {
  const Stopwatch spent;
  Json reply = runner_.ask(request, timeout_seconds);
  task.seconds += spent.seconds();
  statistics_.running_seconds += spent.seconds();
  return reply;
}

void Lab::record(Task& task, const Config& config, const Outcome& outcome) {
  const std::string text = config.text();
  journal_->record(
      {std::string(task.family().name), task.problem.precision, task.routine().filed_as(task.problem), text, outcome},
      seconds());
  // A kernel that has since crashed must not keep the time that it had.
  if (!outcome.has_time()) task.trials->outcomes.erase(text);
  task.trials->add(text, outcome);
  if (outcome.has_time()) {
    if (outcome.microseconds >= task.best_microseconds) return;
    task.leader = config;
    task.best_microseconds = outcome.microseconds;
    if (outcome.standing == Standing::timed)
      task.trials->progress[std::ssize(task.trials->outcomes)] = outcome.microseconds;
    return;
  }
  ++statistics_.failures[std::string(outcome.cause())];
  if (on_note) on_note(concat(task.unit(), ": ", text, ": ", outcome.failure));
  if (condemns_kernel(outcome)) offenders_.insert(task.kernel_key(config));
  elect_leader(task);
}

std::optional<double> Lab::measure(Task& task, const Config& config) {
  const auto time_of = [](const Outcome& outcome) {
    return outcome.has_time() ? std::optional(outcome.microseconds) : std::nullopt;
  };
  if (task.leader && is_offender(task, *task.leader)) elect_leader(task);
  if (const auto known = task.trials->outcomes.find(config.text()); known != task.trials->outcomes.end()) {
    return is_offender(task, config) ? std::nullopt : time_of(known->second);
  }
  if (readiness(task, task.problem, config) != Readiness::ready) return std::nullopt;
  const uint64_t plan = fingerprint(task.family().plan(device_, task.problem, config).value());
  if (const auto same = task.by_plan.find(plan); same != task.by_plan.end()) {
    if (same->second.has_time()) record(task, config, same->second);
    return time_of(same->second);
  }

  tick();
  if (launched_.insert(task.kernel_key(config)).second) {
    journal_->announce_first_launch({std::string(task.family().name),
                                     task.problem.precision,
                                     task.routine().filed_as(task.problem),
                                     config.text(),
                                     {}},
                                    seconds());
  }
  Json json = request("time", task, task.problem, {config});
  double timeout = options_.timeout_seconds;
  if (task.leader) json["rival"] = task.best_microseconds;
  // Waiting out the whole timeout is pointless where the answer is known to be quick.
  if (task.leader && options_.target == Target::hone) timeout = std::min(timeout, 5 + 100e-6 * task.best_microseconds);
  const Json reply = run(task, json, timeout);
  const Outcome outcome = is_failure(reply) ? outcome_of_failure(reply)
                                            : Outcome::timed(to_significant_digits(reply["times"][0], kTimeDigits));
  ++statistics_.timed;
  if (outcome.microseconds > std::max(kHopelessMicroseconds, kHopelessFactor * task.best_microseconds))
    offenders_.insert(task.kernel_key(config));
  if (outcome.microseconds > 1000) {
    double& rate = flop_rates_[task.problem.precision];
    rate = std::max(rate, 1e6 * task.routine().flops(task.problem) / outcome.microseconds);
  }
  record(task, config, outcome);
  task.by_plan.emplace(plan, outcome);
  return time_of(outcome);
}

bool Lab::check(Task& task, const Config& config, bool all) {
  for (const Problem& problem : task.routine().ragged(task.problem)) {
    const Readiness state = readiness(task, problem, config);
    if (is_offender(task, config) || (all && state != Readiness::ready && state != Readiness::unfit)) return false;
    if (state != Readiness::ready) continue;
    // Whether k is split is part of what is checked, so the key is the plan and not the kernel.
    const std::string key = concat(task.family().name, task.routine().tag(problem),
                                   fingerprint(task.family().plan(device_, problem, config).value()));
    if (!checked_.contains(key)) {
      tick();
      const Json reply = run(task, request("check", task, problem, {config}), options_.timeout_seconds);
      if (is_failure(reply)) {
        offenders_.insert(task.kernel_key(config));
        record(task, config, outcome_of_failure(reply));
        return false;
      }
      checked_.insert(key);
    }
    if (!all) break;
  }
  return true;
}

void Lab::confirm(Task& task, const Config& config, double microseconds) {
  record(task, config, Outcome::confirmed(to_significant_digits(microseconds, kTimeDigits)));
}

void Lab::race(Task& task, const std::vector<Config>& configs, double seconds) {
  tick();
  Json json = request("race", task, task.problem, configs);
  json["seconds"] = seconds;
  json["rounds"] = 3e-6 * task.best_microseconds * static_cast<double>(configs.size()) < 4 * seconds ? 3 : 1;
  const Json reply = run(task, json, options_.timeout_seconds + seconds);
  if (!is_failure(reply)) {
    for (size_t i = 0; i < configs.size(); ++i) confirm(task, configs[i], reply["times"][i]);
  } else if (configs.size() == 1) {
    record(task, configs[0], outcome_of_failure(reply));
  } else {
    // Only running alone shows who the culprit is.
    for (const Config& config : configs) race(task, {config}, seconds / static_cast<double>(configs.size()));
  }
}

Config Lab::current(const Task& task) {
  const Json reply = runner_.ask(request("current", task, task.problem, {}), options_.timeout_seconds);
  if (is_failure(reply))
    throw Error("cannot read CLBlast's parameters for ", task.family().name, ": ", text_member(reply, "detail"));
  return Config::parse(text_member(reply, "config"));
}

double Lab::expected_seconds(const Task& task) const {
  if (task.leader) return 1e-6 * task.best_microseconds;
  const double nominal = estimated_seconds(device_, task.routine(), task.problem);
  const auto rate = flop_rates_.find(task.problem.precision);
  // A rate from a memory-bound problem says little about a large one, so it can only slow the estimate so far.
  return rate == flop_rates_.end() ? nominal
                                   : std::min(task.routine().flops(task.problem) / rate->second + 2e-5, 8 * nominal);
}

}  // namespace hone::tuner
