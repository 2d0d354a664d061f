#include "tuner/own_target.hpp"

#include "tuner/own_backend.hpp"

namespace hone::tuner {
namespace {

constexpr size_t kSeedsOfEachKind = 4;

}  // namespace

std::unique_ptr<Backend> OwnTarget::open(const Session& session, const Device& device, const DiskCache& cache) const {
  return std::make_unique<OwnBackend>(session, device, cache);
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
      return probe.serves_library(results.subject.precision) && std::ranges::count(split(probe.features), feature) > 0;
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
