#include "tuner/builds.hpp"

#include "core/error.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::tuner {
namespace {

// Short enough for Ctrl-C and the progress bar to feel prompt.
constexpr double kWaitSeconds = 0.05;

void require_worker(const Builders::Job& job) {
  if (job.reply && job.reply->failure.cause == kNoWorker) throw Error(job.reply->failure.detail);
}

}  // namespace

std::set<std::string, std::less<>> Builds::run_probes(std::span<const Probe> probes, std::string_view vendor,
                                                      const std::function<void()>& tick) {
  size_t unanswered = 0;
  for (size_t i = 0; i < probes.size(); ++i) {
    if (probes[i].vendor != vendor) continue;
    builders_.submit({probes[i].features, {.operation = Operation::probe, .index = i}, timeout_seconds_});
    ++unanswered;
  }
  std::set<std::string, std::less<>> features;
  while (unanswered > 0) {
    tick();
    for (const Builders::Job& job : builders_.collect(kWaitSeconds)) {
      require_worker(job);
      const bool works = job.reply && !job.reply->has_failed();
      for (const std::string_view feature : split(works ? std::string_view(job.key) : std::string_view()))
        features.emplace(feature);
      --unanswered;
    }
  }
  return features;
}

void Builds::start(const Schedule& schedule, const Request& request) {
  for (size_t launch = 0; launch < schedule.launches.size(); ++launch) {
    const std::string key = schedule.launches[launch].program.key();
    if (!outcomes_.try_emplace(key).second) continue;
    Request own = request;
    own.index = launch;
    builders_.submit({key, std::move(own), timeout_seconds_});
    ++pending_;
  }
}

bool Builds::collect(bool wait) {
  bool any_failed = false;
  for (Builders::Job& job : builders_.collect(wait && pending_ > 0 ? kWaitSeconds : 0)) {
    --pending_;
    if (!job.reply) {
      outcomes_.erase(job.key);
      continue;
    }
    require_worker(job);
    any_failed = any_failed || job.reply->has_failed();
    outcomes_[job.key] = std::move(job.reply->failure);
    seconds_ += job.seconds;
    ++finished_;
  }
  return any_failed;
}

Readiness Builds::readiness(const Schedule& schedule) const {
  Readiness least = Readiness::ready;
  for (const Launch& launch : schedule.launches) {
    const auto build = outcomes_.find(launch.program.key());
    if (build == outcomes_.end()) {
      least = std::min(least, Readiness::absent);
    } else if (!build->second) {
      least = std::min(least, Readiness::building);
    } else if (!build->second->cause.empty()) {
      return Readiness::unfit;
    }
  }
  return least;
}

const Failure* Builds::failure(const Schedule& schedule) const {
  for (const Launch& launch : schedule.launches) {
    const auto build = outcomes_.find(launch.program.key());
    if (build != outcomes_.end() && build->second && !build->second->cause.empty()) return &*build->second;
  }
  return nullptr;
}

}  // namespace hone::tuner
