#include "clblast/tuning/target.hpp"

#include "clblast/families.hpp"
#include "clblast/tuning/spaces.hpp"
#include "database/defaults.hpp"

namespace hone::tuner::clblast {
namespace {

class ClblastTarget final : public Target {
 public:
  [[nodiscard]] std::string_view name() const override { return "clblast"; }
  [[nodiscard]] std::span<const Family> families() const override { return clblast::families(); }
  [[nodiscard]] bool compiles_in_runner() const override { return true; }

  [[nodiscard]] std::unique_ptr<Backend> open([[maybe_unused]] std::string_view device,
                                              const DiskCache& /*cache*/) const override {
#ifdef HONE_HAS_CLBLAST
    return make_backend(device);
#else
    throw Error("this Hone was built without CLBlast. Install libclblast-dev and build it again");
#endif
  }

  void label_results(Results& results, const Device& device) const override {
    results.origin = clblast_origin();
    results.spellings = {as_clblast_spells(device.reported)};
  }

  [[nodiscard]] StartingPoints starting_points(const Family& family, const Device& device, const Problem& problem,
                                               const PriorKnowledge& prior, bool /*searched*/) const override {
    const Config current = prior.current(family, problem);
    StartingPoints points{current, {}};
    for (const auto& [subject, results] : prior.earlier.results()) {
      const bool similar = subject.family == family.name && subject.precision == problem.precision &&
                           subject.device.vendor == device.identity.vendor;
      const auto best =
          similar && points.seeds.size() < kMaxSeeds ? best_parameters(std::array{&results}) : std::nullopt;
      if (best) points.seeds.push_back({current.kernel, *best});
    }
    for (Config& guess : family.fallbacks(device, problem)) points.seeds.push_back(std::move(guess));
    return points;
  }

  [[nodiscard]] EarlierWinners winners_among(const Database& database) const override {
    EarlierWinners winners;
    for (const auto& [subject, results] : database.results()) {
      const bool confirmed =
          std::ranges::any_of(results.problems, [](const auto& problem) { return problem.second.winner() != nullptr; });
      if (const auto best = best_parameters(std::array{&results}); best && confirmed)
        winners[subject.precision][subject.family] = best->text();
    }
    return winners;
  }
};

}  // namespace

const Target& target() {
  static const ClblastTarget target;
  return target;
}

}  // namespace hone::tuner::clblast
