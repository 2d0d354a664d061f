#pragma once

#include <memory>

#include "core/json.hpp"
#include "core/platform/disk_cache.hpp"
#include "database/selector.hpp"
#include "tuner/workers/backend.hpp"

namespace hone::tuner {

class Lab;
struct Task;

/// Where the search for one problem starts.
struct StartingPoints {
  /// What runs today, which tuning has to beat.
  std::optional<Config> incumbent;
  std::vector<Config> seeds;
};

/// What a run knows before it measures anything.
struct PriorKnowledge {
  /// What libhone would choose today.
  const Selector& in_use;
  /// Results of earlier runs and of other devices, and a selector over them alone.
  const Database& earlier;
  const Selector& from_earlier;
  /// Asks a worker for Backend::current().
  std::function<Config(const Family&, const Problem&)> current;
};

/// Whose kernels are tuned: Hone's own, a user's, or another library's. The tuner and its workers each have one.
class Target {
 public:
  virtual ~Target() = default;

  /// As for --target.
  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual std::span<const Family> families() const = 0;
  [[nodiscard]] virtual std::span<const Probe> probes() const { return {}; }

  /// Called in a worker. `device` is as for --device.
  [[nodiscard]] virtual std::unique_ptr<Backend> open(std::string_view device, const DiskCache& cache) const = 0;
  [[nodiscard]] virtual std::map<std::string, std::string> worker_environment() const { return {}; }
  /// What a worker needs, besides the name, to make the same target.
  [[nodiscard]] virtual Json worker_briefing() const { return {}; }

  /// Where the answers come from. All but the first need Backend::provide_answers().
  enum class Answers : uint8_t { from_host, from_reference, from_default };
  [[nodiscard]] virtual Answers answers() const { return Answers::from_host; }
  /// What verdicts on this problem rest on, besides the family's version.
  [[nodiscard]] virtual Reference reference(const Problem& /*problem*/) const { return {}; }
  /// Of earlier results, at least all that still hold.
  [[nodiscard]] virtual Database valid_part(Database database) const { return database; }

  /// What is left to find out once a stage's tasks are confirmed, and about how long that takes.
  virtual void conclude(Lab& /*lab*/, std::span<Task> /*tasks*/, double /*deadline*/) const {}
  [[nodiscard]] virtual double concluding_seconds(const Lab& /*lab*/) const { return 0; }

  /// Whether the runner may still have to compile what a builder has built, so that a quick call can take long.
  [[nodiscard]] virtual bool compiles_in_runner() const = 0;

  /// Fills in the origin, and what else its results record of the device.
  virtual void label_results(Results& results, const Device& device) const = 0;
  /// `searched` is false where only the incumbent is needed.
  [[nodiscard]] virtual StartingPoints starting_points(const Family& family, const Device& device,
                                                       const Problem& problem, const PriorKnowledge& prior,
                                                       bool searched) const = 0;
  /// What the next stage builds on, given all results so far.
  [[nodiscard]] virtual EarlierWinners winners_among(const Database& /*results*/) const { return {}; }
};

/// The most configurations that a search tries before its strategy takes over.
inline constexpr size_t kMaxSeeds = 10;

}  // namespace hone::tuner
