#include "tuner/own_target.hpp"
#include "runtime/opencl/probing.hpp"
#include "runtime/opencl/rehearsal.hpp"
#include "tuner/measure/speeds.hpp"
#include "tuner/opencl_backend.hpp"

namespace hone::tuner {
namespace {

constexpr size_t kSeedsOfEachKind = 4;

// The runner comes back to a candidate for each further problem, and loading it again takes up to 0.15 s.
constexpr size_t kKeptPrograms = 4096;

class OwnBackend final : public OpenClBackend {
 public:
  OwnBackend(std::string_view device, const DiskCache& cache)
      : OpenClBackend(device),
        programs_(session().context, session().device, cache, kKeptPrograms),
        launcher_(programs_, session().queue, kKeptPrograms) {}

  bool passes(const Probe& probe) override {
    Programs programs = passing_programs();
    return hone::passes(programs, probe);
  }
  Speeds speeds(const Device& device) override { return measure_speeds(session(), device, programs_); }
  void build(const Candidate& candidate, size_t launch) override {
    passing_programs().get(candidate.schedule().launches.at(launch).program);
  }
  void rehearse(const Candidate& candidate, size_t launch) override {
    hone::rehearse(programs_, *candidate.family, *candidate.device, candidate.problem, candidate.config,
                   candidate.schedule().launches.at(launch).program);
  }

 private:
  Runnable prepare(const Candidate& candidate) override {
    return [this, ready = launcher_.prepare(candidate.schedule(), candidate.problem.precision)](
               const Bindings& bindings) { launcher_.enqueue(ready, bindings); };
  }
  [[nodiscard]] Rigour rigour(Precision precision) const override { return Rigour::of_hone(precision); }
  // A builder has no further use for a program.
  [[nodiscard]] Programs passing_programs() const { return {session().context, session().device, programs_.cache()}; }

  Programs programs_;
  Launcher launcher_;
};

}  // namespace

std::unique_ptr<Backend> OwnTarget::open(std::string_view device, const DiskCache& cache) const {
  return std::make_unique<OwnBackend>(device, cache);
}

std::map<std::string, std::string> OwnTarget::worker_environment() const {
  // PoCL would otherwise compile each kernel again at its first launch.
  if (environment(kPoclSpecialization).empty()) return {{kPoclSpecialization, "0"}};
  return {};
}

void OwnTarget::label_results(Results& results, const Device& device) const {
  results.origin = Origin::own();
  results.capabilities = Capabilities::of(device);
  // As the library sees the device in this precision.
  std::erase_if(results.capabilities->features, [&](const std::string& feature) {
    return std::ranges::none_of(probes(), [&](const Probe& probe) {
      return probe.serves_library({results.subject.precision}) &&
             std::ranges::count(split(probe.features), feature) > 0;
    });
  });
}

StartingPoints OwnTarget::starting_points(const Family& family, const Device& device, const Problem& problem,
                                          const PriorKnowledge& prior, bool searched) const {
  StartingPoints points;
  const auto add = [&](const Config& config) {
    if (std::ranges::count(points.seeds, config) == 0) points.seeds.push_back(config);
  };
  prior.in_use.offer(family, device, problem, [&](Choice& choice) {
    if (!points.incumbent) points.incumbent = choice.config;
    if (searched) add(choice.config);
    return !searched || points.seeds.size() >= kSeedsOfEachKind;
  });
  if (!searched) return points;
  const std::vector<Config> suggestions = family.suggestions(device, problem);
  for (size_t i = 0; i < std::min(suggestions.size(), kSeedsOfEachKind); ++i) {
    // They take turns with those of the database, in case the budget allows only a few.
    if (std::ranges::count(points.seeds, suggestions[i]) == 0)
      points.seeds.insert(points.seeds.begin() + static_cast<ptrdiff_t>(std::min(2 * i + 1, points.seeds.size())),
                          suggestions[i]);
  }
  prior.from_earlier.offer(family, device, problem, [&](Choice& choice) {
    add(choice.config);
    return points.seeds.size() >= kMaxSeeds;
  });
  return points;
}

}  // namespace hone::tuner
