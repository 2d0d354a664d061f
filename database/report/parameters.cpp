// Which parameters matter: what the best configuration loses if one of them is held at a poor value.
#include "database/report/sheet.hpp"

namespace hone::report {
namespace {

// With fewer, a value's best time says more about its companions than about itself.
constexpr size_t kLeastConfigs = 8, kLeastUsesOfAValue = 2;
constexpr size_t kMostKernels = 3, kMostParameters = 12;
// A few problems cannot speak for hundreds.
constexpr size_t kMostProblemsPerWitness = 50;

struct KernelTally {
  size_t problems = 0, wins = 0;
  /// By parameter and value: the best time with that value, over the kernel's best.
  std::map<std::string, std::map<std::string, MeanRatio>> losses;
};

void tally(std::map<std::string, KernelTally>& kernels, const Timing& timing) {
  std::map<std::string, std::vector<std::pair<Config, double>>> measured;
  for (const auto& [text, outcome] : timing.trials->outcomes) {
    if (!outcome.has_time()) continue;
    const Config config = Config::parse(text);
    measured[config.kernel].emplace_back(config, outcome.microseconds);
  }
  for (auto& [kernel, configs] : measured) {
    if (configs.size() < kLeastConfigs) continue;
    std::ranges::stable_sort(configs, {}, [](const auto& each) { return each.second; });
    KernelTally& own = kernels[kernel];
    ++own.problems;
    own.wins += configs.front().second <= timing.microseconds ? 1 : 0;
    std::map<Settings::Entry, std::vector<double>> times;
    for (const auto& [config, time] : configs) {
      for (const Settings::Entry& entry : config.parameters.entries()) times[entry].push_back(time);
    }
    for (const auto& [entry, with_it] : times) {
      if (with_it.size() >= kLeastUsesOfAValue || with_it.front() == configs.front().second)
        own.losses[entry.first][entry.second].add(with_it.front() / configs.front().second);
    }
  }
}

std::vector<Bar> bars_of(const KernelTally& kernel) {
  std::vector<Bar> bars;
  for (const auto& [parameter, values] : kernel.losses) {
    std::vector<std::pair<double, std::string_view>> order;
    for (const auto& [value, loss] : values) {
      // A value that few problems met would stand for those problems only.
      if (4 * loss.count >= kernel.problems) order.emplace_back(loss.value(), value);
    }
    if (order.size() < 2) continue;
    const auto [best, worst] = std::ranges::minmax(order);
    bars.push_back({parameter, std::log(worst.first / best.first),
                    formatted("{} at {}, best at {}", factor_text(worst.first / best.first), excerpt(worst.second, 12),
                              excerpt(best.second, 12))});
  }
  std::ranges::stable_sort(bars, std::greater{}, &Bar::length);
  bars.resize(std::min(bars.size(), kMostParameters));
  const double longest = bars.empty() ? 0 : std::max(bars.front().length, std::log(1.25));
  for (Bar& bar : bars) bar.length /= longest;
  return bars;
}

}  // namespace

void add_parameters(Node figures, const Sheet& sheet) {
  std::map<std::string, KernelTally> kernels;
  for (const Timing& timing : sheet.timings) tally(kernels, timing);
  std::vector<std::pair<std::string, KernelTally>> order(kernels.begin(), kernels.end());
  std::ranges::stable_sort(order, std::greater{}, [](const auto& kernel) { return kernel.second.wins; });
  order.resize(std::min(order.size(), kMostKernels));
  for (const auto& [kernel, own] : order) {
    const std::vector<Bar> bars = bars_of(own);
    if (bars.empty() || own.problems * kMostProblemsPerWitness < sheet.timings.size()) continue;
    add_bars(
        add_figure(figures, formatted("Which parameters of {} matter", kernel),
                   formatted("How much longer the best configuration takes if a parameter has its worst value, on {}.",
                             counted(own.problems, "problem"))),
        bars);
  }
}

}  // namespace hone::report
