#include "tuner/search/replay.hpp"

#include <algorithm>
#include <numeric>

#include "cli/commands.hpp"
#include "cli/tables.hpp"
#include "cli/targets.hpp"
#include "core/input/text_file.hpp"
#include "core/json.hpp"
#include "database/import/recognition.hpp"
#include "tuner/search/strategy.hpp"

namespace hone::cli {
namespace {

// A table, or any tuner's results for one problem.
tuner::Landscape landscape_in(const Path& file) {
  const auto opens_with_bracket = [&] { return trim(TextFile(file).peek(1)).find_first_of("{[<") == 0; };
  if (std::error_code absent; !is_regular_file(file, absent) || !located(file.string(), opens_with_bracket))
    return tuner::Landscape::read(file);
  const Imported imported =
      import_results(std::array{file}, {"replayed", Precision::f32, {.name = "any"}, {}, {}, libraries()});
  if (!imported.errors.empty()) throw Error(imported.errors.front());
  const auto& all = imported.database.results();
  if (all.size() != 1 || all.begin()->second.problems.size() != 1)
    throw Error("{}: does not hold the results of exactly one problem on one device", file.string());
  std::vector<tuner::Landscape::Sample> samples;
  for (const auto& [config, outcome] : all.begin()->second.problems.begin()->second.outcomes)
    samples.push_back({Config::parse(config).parameters,
                       outcome.has_time() ? std::optional(outcome.microseconds / 1000) : std::nullopt});
  return located(file.string(), [&] { return tuner::Landscape::of(samples); });
}

int run_replay(const Arguments& arguments) {
  const std::string strategy = arguments.choice("strategy", tuner::kStrategies);
  const auto count = [&](std::string_view key, int64_t otherwise, int64_t most) {
    return static_cast<size_t>(arguments.integer(key, otherwise, 1, most));
  };
  const tuner::ReplayOptions options{strategy, count("evaluations", 100, 10'000'000), count("seeds", 20, 10'000),
                                     count("batch", 8, 1024)};
  const tuner::Landscape landscape = landscape_in(arguments.path("landscape"));
  const tuner::Replay result = tuner::replay(landscape, options);
  const double mean =
      std::reduce(result.fractions.begin(), result.fractions.end()) / static_cast<double>(options.seeds);
  if (arguments.has("json")) {
    std::puts(json_text({{"landscape", arguments.text("landscape")},
                         {"configurations", landscape.times.size()},
                         {"optimum_ms", landscape.optimum()},
                         {"strategy", strategy},
                         {"evaluations", options.evaluations},
                         {"seeds", options.seeds},
                         {"mean_fraction", mean},
                         {"fractions", result.fractions},
                         {"thinking_ms_per_trial", result.thinking_ms_per_trial}},
                        2)
                  .c_str());
  } else {
    std::puts(formatted("{} search, {} of {}, {}: mean_fraction {}, worst {}, thinking {} ms a trial", strategy,
                        options.evaluations, counted(landscape.times.size(), "configuration"),
                        counted(options.seeds, "seed"), figure(mean, 3), figure(std::ranges::min(result.fractions), 3),
                        figure(result.thinking_ms_per_trial, 2))
                  .c_str());
  }
  return 0;
}

}  // namespace

Command replay_command() {
  return {"replay",
          "Run a search strategy over a recorded landscape, with no device",
          "hone replay landscape.csv --evaluations 100 --seeds 20",
          {{"landscape", "FILE", "A tuner's results, or CSV with a column for each parameter and time_ms",
            Option::Kind::required},
           {"--evaluations", "N", "Trials in each search. Default: 100"},
           {"--seeds", "S", "Searches. Default: 20"},
           {"--strategy", "NAME", "guided, random or exhaustive"},
           {"--batch", "N", "Trials asked for at once. Default: 8"},
           {"--json", "", "Print JSON", Option::Kind::flag}},
          run_replay};
}

}  // namespace hone::cli
