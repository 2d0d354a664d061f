#include "tuner/lab.hpp"

#include "core/platform/surroundings.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::tuner {
namespace {

// Each builder holds a context on the device.
constexpr int64_t kBytesPerBuilder = int64_t{1} << 30U;
constexpr int kTimeDigits = 4;
// A kernel this much slower than the best, and this slow outright, is not launched on any other problem.
constexpr double kHopelessFactor = 1000;
constexpr double kHopelessMicroseconds = 50'000;
// Where the best time is known, a launch gets this long plus so many of those calls, and not the whole timeout.
constexpr double kPatienceSeconds = 5;
constexpr double kPatienceCalls = 100;
// A quarter of the time after which Windows resets a GPU.
constexpr double kMostWatchedSeconds = 0.5;
// More than a driver writes for one program.
constexpr size_t kRoomForCompilers = size_t{4} << 20U;

Path cache_folder(const LabOptions& options) {
  return options.cache_folder.empty() ? options.work_folder : options.cache_folder;
}

// A driver that cannot write its files crashes, or reports a bad kernel or no device at all.
LabOptions with_room(LabOptions options) {
  make_folder(cache_folder(options));
  require_room(cache_folder(options), kRoomForCompilers);
  return options;
}

WorkerSetup setup_for(const LabOptions& options, bool builder) {
  const std::string folder = absolute(cache_folder(options)).string();
  WorkerSetup setup{
      options.executable,
      // Drivers finish a program's compilation when it is loaded; their caches let the builder do that too.
      {{"CUDA_CACHE_DISABLE", "0"},
       {"CUDA_CACHE_PATH", folder + "/nvidia"},
       {"CUDA_CACHE_MAXSIZE", "4294967296"},
       {"POCL_CACHE_DIR", folder + "/pocl"},
       {"POCL_KERNEL_CACHE", "1"}},
      {Operation::open,
       {options.device, std::string(options.target->name()), options.target->worker_briefing(), folder + "/programs",
        builder}},
      options.interrupted};
  setup.environment.merge(options.target->worker_environment());
  if (options.warms_library) {
    setup.environment.clear();
    setup.greeting.opening.cache = absolute(options.cache_folder).string();
  }
  return setup;
}

uint64_t fingerprint(const Schedule& schedule) {
  std::string text;
  for (const Launch& launch : schedule.launches) {
    text += formatted("{} {} {}", launch.program.key(), launch.groups.text(), launch.group_size.text());
    for (const Argument& argument : launch.arguments)
      text.append(std::to_string(argument.value))
          .append(reinterpret_cast<const char*>(&argument.bytes), sizeof argument.bytes);
  }
  return stable_hash(text);
}

std::deque<Config> trustworthy(const Task& task, const Device& device) {
  std::deque<Config> configs;
  for (const auto ask : {&Family::fallbacks, &Family::suggestions}) {
    for (const Config& config : (task.family().*ask)(device, task.problem)) {
      if (task.family().schedule(device, task.problem, config) && std::ranges::count(configs, config) == 0)
        configs.push_back(config);
    }
  }
  return configs;
}

}  // namespace

size_t usual_builders() {
  constexpr size_t kMost = 16;
  const size_t processors = usable_processors();
  return std::min(processors > 4 ? processors - 1 : processors, kMost);
}

Lab::Lab(LabOptions options)
    : options_(with_room(std::move(options))),
      builds_(setup_for(options_, true), options_.builders, options_.timeout_seconds),
      runner_(setup_for(options_, false)),
      device_(runner_.start().devices.at(0)) {
  if (!device_.is_cpu())
    builds_.shrink_to(static_cast<size_t>(std::max<int64_t>(2, device_.global_bytes / kBytesPerBuilder)));
  device_.features = builds_.run_probes(options_.target->probes(), device_.driver_vendor(), [this] { tick(); });
}

void Lab::measure_speeds() {
  const Reply reply = runner_.ask({.operation = Operation::speeds, .features = device_.features},
                                  options_.timeout_seconds, [this] { tick(); });
  if (reply.has_failed() && on_note) on_note("the device's speeds could not be measured: " + reply.failure.detail);
  if (reply.speeds != Speeds()) device_.speeds = reply.speeds;
}

void Lab::open_journal(const Path& file, const Database& earlier) {
  logbook_ = std::make_unique<Logbook>(file, *options_.target, device_);
  earlier_seconds_ = logbook_->journal().spent_seconds();
  // A new driver deserves a new chance.
  for (const auto& entry : earlier.results()) {
    if (entry.first.device != device_.identity) continue;
    Results results = entry.second;
    results.edit_runs([&](const std::string& /*problem*/, Trials& trials) {
      if (trials.run.driver != device_.driver) trials.outcomes.clear();
    });
    earlier_.add(std::move(results));
  }
}

Task Lab::make_task(const PlanGroup& group, const PlannedProblem& planned) {
  const std::string text = group.family->routine->filed_as(planned.problem);
  Task task{&group, planned.problem, planned.share,
            &logbook_->trials_of(*group.family, planned.problem.precision, text)};
  task.trials->calls = planned.calls;
  for (const auto& [config, outcome] : task.trials->outcomes) offenders_.consider(task, Config::parse(config), outcome);
  const auto earlier = earlier_.results().find(logbook_->subject_of(*group.family, planned.problem.precision));
  if (earlier != earlier_.results().end() && earlier->second.problems.contains(text)) {
    for (const auto& [config, outcome] : earlier->second.problems.at(text).outcomes) {
      // A timeout may be the load's fault, so a later run tries again.
      if (!outcome.has_time() && outcome.cause() != "timeout")
        offenders_.consider(task, Config::parse(config), outcome);
    }
  }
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

Request Lab::request(Operation operation, const Family& family, const Problem& problem,
                     const std::vector<Config>& configs) const {
  Request request{.operation = operation,
                  .features = device_.features,
                  .speeds = device_.speeds.value_or(Speeds()),
                  .family = std::string(family.name),
                  .problem = problem,
                  .winners = winners_};
  for (const Config& config : configs) request.configs.push_back(config.text());
  return request;
}

Readiness Lab::readiness(Task& task, const Problem& problem, const Config& config) {
  const auto schedule = task.family().schedule(device_, problem, config);
  if (!schedule || is_offender(task, config)) return Readiness::unfit;
  const Readiness state = builds_.readiness(*schedule);
  if (state == Readiness::unfit) {
    record_failure(task, config, *builds_.failure(*schedule));
    offenders_.add(task, config);
  }
  return state;
}

Readiness Lab::request_build(Task& task, const Problem& problem, const Config& config) {
  const Readiness state = readiness(task, problem, config);
  if (state != Readiness::absent) return state;
  const Operation operation = options_.warms_library ? Operation::rehearse : Operation::build;
  builds_.start(task.family().schedule(device_, problem, config).value(),
                request(operation, task.family(), problem, {config}));
  return Readiness::building;
}

void Lab::await_builds(bool wait) {
  const Stopwatch waited;
  if (builds_.collect(wait)) require_room(cache_folder(options_), kRoomForCompilers);
  statistics_.waiting_seconds += waited.seconds();
  tick();
}

void Lab::tick() {
  if (options_.interrupted != nullptr && *options_.interrupted) throw Interrupted{};
  if (on_tick) on_tick();
}

Reply Lab::ask_runner(Task& task, const Request& request, double timeout_seconds) {
  Reply out_of_time = Reply::failed(kOutOfTime);
  const double left = deadline_ - seconds();
  if (left <= 0) return out_of_time;
  current_unit_ = task.unit();
  const Stopwatch spent;
  Reply reply = runner_.ask(request, std::min(timeout_seconds, left), [this] { tick(); });
  task.seconds += spent.seconds();
  statistics_.running_seconds += spent.seconds();
  if (!reply.has_failed()) return reply;
  require_room(cache_folder(options_), kRoomForCompilers);
  return reply.failure.cause == "timeout" && left < timeout_seconds ? out_of_time : reply;
}

Reply Lab::ask(Task& task, const Request& request, double timeout_seconds) {
  return ask_runner(task, request, std::min(timeout_seconds, options_.timeout_seconds));
}

// A request of its own, so that a slow or broken reference is never held against the kernel that comes after it.
// Fails only for lack of time or memory, and throws if there can be no answers.
Reply Lab::provide_answers(Task& task) {
  const Target::Answers source = options_.target->answers();
  if (source == Target::Answers::from_host) return {};
  const auto answers_of = [&](const std::vector<Config>& configs) {
    Reply reply = ask(task, request(Operation::answers, task.family(), task.problem, configs));
    if (const std::string& weakness = reply.text; !weakness.empty()) {
      throw Error("at {}, {}, so a broken kernel would pass. Check the inputs, the tolerance and {}",
                  task.routine().brief(task.problem), weakness,
                  configs.empty() ? "the reference" : "the default, " + configs.front().text());
    }
    return reply;
  };
  const auto is_own_fault = [](const Reply& reply) {
    return reply.has_failed() && reply.failure.cause != kOutOfTime && reply.failure.cause != kOutOfMemory;
  };
  if (source == Target::Answers::from_reference) {
    Reply reply = answers_of({});
    if (!is_own_fault(reply)) return reply;
    throw Error("the reference fails at {}: {}", task.routine().brief(task.problem), reply.failure.detail);
  }
  if (!task.trusted) task.trusted = trustworthy(task, device_);
  for (std::deque<Config>& trusted = *task.trusted; !trusted.empty(); trusted.pop_front()) {
    const auto known = task.trials->outcomes.find(trusted.front().text());
    if (known != task.trials->outcomes.end() && !known->second.has_time() && !noted_.contains(known->first)) continue;
    Reply reply = answers_of({trusted.front()});
    if (!reply.has_failed() && on_note && noted_.insert(trusted.front().text()).second)
      on_note("there is no reference, so outputs are checked against those of " + trusted.front().text());
    if (!is_own_fault(reply)) return reply;
    record_failure(task, trusted.front(), reply.failure);
  }
  throw Error(
      "there is no reference, and the default configuration does not run, nor do the others that were tried in its "
      "place. Give the parameters a Default that works{}{}",
      statistics_.first_failure.empty() ? "" : ". The first failure was ", statistics_.first_failure);
}

Reply Lab::run(Task& task, const Request& request, double timeout_seconds) {
  Reply answers = provide_answers(task);
  return answers.has_failed() ? answers : ask_runner(task, request, timeout_seconds);
}

void Lab::record_time(Task& task, const Config& config, const Outcome& outcome) {
  logbook_->record(task, config, outcome, seconds());
  if (outcome.microseconds >= task.best_microseconds) return;
  task.leader = config;
  task.best_microseconds = outcome.microseconds;
  if (outcome.standing == Standing::timed)
    task.trials->progress[std::ssize(task.trials->outcomes)] = outcome.microseconds;
}

bool Lab::record_failure(Task& task, const Config& config, const Failure& failure) {
  const std::string& cause = failure.cause;
  if (cause == kOutOfTime || cause == kOutOfMemory) {
    logbook_->withdraw_announcement();
    const std::string problem = task.routine().tag(task.problem);
    if (cause == kOutOfMemory && lacked_memory_.insert(problem).second) {
      ++statistics_.failures[cause];
      if (on_failure) on_failure(formatted("{} for now, for lack of memory: {}", problem, failure.detail));
    }
    return false;
  }
  const Outcome outcome = Outcome::failed(cause, failure.detail);
  logbook_->record(task, config, outcome, seconds());
  ++statistics_.failures[cause];
  if (statistics_.first_failure.empty()) statistics_.first_failure = outcome.failure;
  statistics_.all_fail_alike = statistics_.all_fail_alike && statistics_.first_failure == outcome.failure;
  if (on_failure) on_failure(formatted("{}: {}: {}", task.unit(), config.text(), outcome.failure));
  offenders_.consider(task, config, outcome);
  elect_leader(task);
  return true;
}

// By how its estimate compares with the leader's, where the family has any.
bool Lab::could_trip_watchdog(const Task& task, const Config& config) const {
  if (!device_.has_watchdog) return false;
  const auto estimate = [&](const Config& each) { return task.family().estimate(device_, task.problem, each).value(); };
  const double slowdown = task.leader && estimate(*task.leader) > 0 ? estimate(config) / estimate(*task.leader) : 1;
  return slowdown * expected_seconds(task) > kMostWatchedSeconds;
}

std::optional<double> Lab::measure(Task& task, const Config& config) {
  if (task.leader && is_offender(task, *task.leader)) elect_leader(task);
  if (const auto known = task.trials->outcomes.find(config.text()); known != task.trials->outcomes.end()) {
    if (is_offender(task, config) || !known->second.has_time()) return std::nullopt;
    return known->second.microseconds;
  }
  if (readiness(task, task.problem, config) != Readiness::ready) return std::nullopt;
  if (could_trip_watchdog(task, config)) return std::nullopt;
  // It may itself be the default, and fail in giving them.
  if (provide_answers(task).has_failed() || is_offender(task, config)) return std::nullopt;
  const auto [same, is_new] =
      task.times_by_schedule.try_emplace(fingerprint(task.family().schedule(device_, task.problem, config).value()));
  std::optional<double>& time = same->second;
  if (is_new) {
    tick();
    logbook_->announce(task, config, seconds());
    Request timing = request(Operation::time, task.family(), task.problem, {config});
    double timeout = options_.timeout_seconds;
    timing.rival_microseconds = task.best_microseconds;
    if (task.leader && !options_.target->compiles_in_runner())
      timeout = std::min(timeout, kPatienceSeconds + kPatienceCalls * 1e-6 * task.best_microseconds);
    const Reply reply = run(task, timing, timeout);
    if (reply.has_failed()) {
      record_failure(task, config, reply.failure);
      return std::nullopt;
    }
    ++statistics_.timed;
    time = to_significant_digits(reply.times.medians[0], kTimeDigits);
    if (*time > std::max(kHopelessMicroseconds, kHopelessFactor * task.best_microseconds)) offenders_.add(task, config);
    speed_.learn(task, *time);
  }
  if (time) record_time(task, config, Outcome::timed(*time));
  return time;
}

bool Lab::check(Task& task, const Config& config, bool all) {
  for (const Problem& problem : task.routine().ragged(task.problem)) {
    const Readiness state = readiness(task, problem, config);
    if (is_offender(task, config) || (all && state != Readiness::ready && state != Readiness::unfit)) return false;
    if (state != Readiness::ready) continue;
    // Whether k is split is part of what is checked, so the key is the schedule and not the kernel.
    const std::string key = formatted("{}{}{}", task.family().name, task.routine().tag(problem),
                                      fingerprint(task.family().schedule(device_, problem, config).value()));
    if (!checked_.contains(key)) {
      tick();
      const Reply reply =
          run(task, request(Operation::check, task.family(), problem, {config}), options_.timeout_seconds);
      if (reply.has_failed()) {
        if (record_failure(task, config, reply.failure)) offenders_.add(task, config);
        return false;
      }
      checked_.insert(key);
    }
    if (!all) break;
  }
  return true;
}

void Lab::confirm(Task& task, const Config& config, double microseconds) {
  record_time(task, config, Outcome::confirmed(to_significant_digits(microseconds, kTimeDigits)));
}

void Lab::race(Task& task, const std::vector<Config>& configs, double seconds, bool long_turns) {
  tick();
  Request racing = request(Operation::race, task.family(), task.problem, configs);
  const bool has_time_for_rounds = 3e-6 * task.best_microseconds * static_cast<double>(configs.size()) < 4 * seconds;
  racing.race = {.seconds = seconds,
                 .min_rounds = has_time_for_rounds ? 3U : 1U,
                 .queued_microseconds = task.best_microseconds,
                 .long_turns = long_turns};
  // Each turn may be a run of a whole program.
  const size_t slow_turns = options_.target->compiles_in_runner() ? racing.race.min_rounds * configs.size() : 1;
  const Reply reply = run(task, racing, static_cast<double>(slow_turns) * options_.timeout_seconds + seconds);
  if (!reply.has_failed()) {
    for (size_t i = 0; i < configs.size(); ++i) confirm(task, configs[i], reply.times.medians[i]);
    task.trials->spread = to_significant_digits(reply.times.spread, 2);
  } else if (configs.size() == 1) {
    record_failure(task, configs[0], reply.failure);
  } else {
    // Only running alone shows who the culprit is.
    for (const Config& config : configs)
      race(task, {config}, seconds / static_cast<double>(configs.size()), long_turns);
  }
}

Config Lab::current(const Family& family, const Problem& problem) {
  const Reply reply = runner_.ask(request(Operation::current, family, problem, {}), options_.timeout_seconds);
  if (reply.has_failed())
    throw Error("cannot read the present parameters of {}: {}", family.name, reply.failure.detail);
  return Config::parse(reply.text);
}

}  // namespace hone::tuner
