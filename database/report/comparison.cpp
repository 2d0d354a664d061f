#include "database/report/sheet.hpp"

namespace hone::report {
namespace {

constexpr size_t kMostBars = 12;

// Each device's speed over the one with most problems, on those that the two share.
void add_comparison(Node figures, std::span<const Sheet* const> alike) {
  const Sheet& reference =
      **std::ranges::max_element(alike, {}, [](const Sheet* sheet) { return sheet->timings.size(); });
  std::vector<std::pair<MeanRatio, const Sheet*>> speeds;
  for (const Sheet* sheet : alike) {
    MeanRatio speed;
    for (const Timing& timing : sheet->timings) {
      const auto same = std::ranges::lower_bound(reference.timings, timing.problem, {}, &Timing::problem);
      if (same != reference.timings.end() && same->problem == timing.problem)
        speed.add(same->microseconds / timing.microseconds);
    }
    if (speed.count > 0) speeds.emplace_back(speed, sheet);
  }
  if (speeds.size() < 2) return;
  std::ranges::stable_sort(speeds, std::greater{}, [](const auto& speed) { return speed.first.value(); });
  std::vector<Bar> bars;
  for (const auto& [speed, sheet] : speeds) {
    const double share = speed.value() / speeds.front().first.value();
    bars.push_back({sheet->subject().device.name, share,
                    formatted("{:.{}g}% on {}", 100 * share, share < 0.1 ? 2 : 3, speed.count), sheet->id});
  }
  const Node figure = add(figures, "figure");
  add(figure, "h3", formatted("{} {}", reference.subject().family, name(reference.subject().precision)));
  add_bars(figure, std::span(bars).first(std::min(bars.size(), kMostBars)));
  if (bars.size() <= kMostBars) return;
  const Node rest = add(figure, "details");
  add(rest, "summary", counted(bars.size() - kMostBars, "slower device"));
  add_bars(rest, std::span(bars).subspan(kMostBars));
}

}  // namespace

void add_comparisons(Node page, std::span<const Sheet> sheets) {
  std::map<Subject, std::vector<const Sheet*>> alike;
  for (const Sheet& sheet : sheets)
    alike[{sheet.subject().family, sheet.subject().version, sheet.subject().precision, {}}].push_back(&sheet);
  const Node section = add(page, "section");
  add(section, "h2", "Devices side by side");
  add(section, "p",
      "Speed as a share of the fastest device's, and the number of shared problems that this is the geometric mean "
      "of.");
  const Node figures = add(section, "div", {}, {{"class", "figures"}});
  for (const auto& entry : alike) add_comparison(figures, entry.second);
  if (figures->children.empty()) page->children.pop_back();
}

}  // namespace hone::report
