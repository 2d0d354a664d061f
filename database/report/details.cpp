// The section on one family and precision on one device.
#include "database/ranking.hpp"
#include "database/report/chart.hpp"
#include "database/report/sheet.hpp"

namespace hone::report {
namespace {

constexpr size_t kLeastDots = 5, kLeastRanked = 12, kLeastSteps = 3, kMostLines = 4, kMostDoubts = 20,
                 kMostOpenRows = 12;
constexpr size_t kMostPointsOfALine = 200;
constexpr const char* kBefore = "#b4bac5";

// A row of links to the sections that differ from this one in one respect, or are the nearest to that.
template <typename Name>
void add_choice(Node choices, std::string_view title, const Sheet& own, std::span<const Sheet> sheets,
                const Name& name_of, bool any_device) {
  const auto unlikeness = [&](const Sheet* other) {
    return std::tuple(other != &own, other->subject().family != own.subject().family,
                      other->subject().precision != own.subject().precision);
  };
  std::map<std::string, const Sheet*> nearest;
  for (const Sheet& other : sheets) {
    if (any_device ? other.subject().family != own.subject().family : other.subject().device != own.subject().device)
      continue;
    const std::string text = name_of(other.subject());
    if (!text.empty() && (!nearest.contains(text) || unlikeness(&other) < unlikeness(nearest[text])))
      nearest[text] = &other;
  }
  const Node chips = add(choices, "div", title, {{"class", "chips"}});
  for (const auto& [text, sheet] : nearest) {
    Node chip = add_link(chips, text, sheet->id);
    if (sheet == &own) chip->set("class", "chosen");
  }
}

void add_choices(Node section, const Sheet& sheet, std::span<const Sheet> sheets) {
  const Node choices = add(section, "nav");
  add_choice(
      choices, "Device", sheet, sheets, [](const Subject& other) { return other.device.name; }, true);
  add_choice(
      choices, "Family", sheet, sheets, [](const Subject& other) { return other.family; }, false);
  add_choice(
      choices, "Precision", sheet, sheets,
      [&](const Subject& other) {
        return std::string(other.family == sheet.subject().family ? name(other.precision) : "");
      },
      false);
}

// Speed counts bytes where a routine does hardly more than move them.
bool counts_bytes(const Sheet& sheet) {
  return std::ranges::all_of(sheet.timings, [](const Timing& timing) { return timing.flops <= 2 * timing.bytes; });
}

void add_speeds(Node figures, const Sheet& sheet) {
  const bool by_bytes = counts_bytes(sheet);
  const auto work_of = [&](const Timing& timing) { return by_bytes ? timing.bytes : timing.flops; };
  Chart::Axis work{by_bytes ? "bytes moved in a call" : "floating-point operations in a call", HUGE_VAL, 0};
  Chart::Axis rate{by_bytes ? "bytes/s" : "FLOP/s", HUGE_VAL, 0};
  std::vector<const Timing*> shown;
  for (const Timing& timing : sheet.timings) {
    if (work_of(timing) == 0) continue;
    shown.push_back(&timing);
    work = {work.title, std::min(work.low, work_of(timing) / 2), std::max(work.high, 2 * work_of(timing))};
    rate = {rate.title, std::min(rate.low, 0.7e6 * work_of(timing) / std::max(timing.before, timing.microseconds)),
            std::max(rate.high, 1.5e6 * work_of(timing) / timing.microseconds)};
  }
  if (shown.size() < kLeastDots || work.high < 16 * work.low) return;
  const Node figure = add_figure(figures, "Speed by size", "A dot for each problem.");
  Chart chart(figure, work, rate);
  for (const Timing* timing : shown) {
    if (timing->before > 0)
      chart.dot({work_of(*timing), 1e6 * work_of(*timing) / timing->before}, kBefore, timing->name);
  }
  for (const Timing* timing : shown)
    chart.dot({work_of(*timing), 1e6 * work_of(*timing) / timing->microseconds}, colour(0),
              formatted("{}: {} µs", timing->name, timing->microseconds));
  add_key(figure, colour(0), "the winner");
  if (sheet.gain.count > 0) add_key(figure, kBefore, "what ran before");
}

struct Curve {
  const Timing* timing;
  /// Slowdowns against the winner.
  std::vector<Spot> spots;
};

// The few longest curves, if they rise at all.
std::optional<Chart> add_curves(Node figures, std::vector<Curve>& curves, std::string_view title,
                                std::string_view caption, std::string across) {
  std::erase_if(curves, [](const Curve& curve) { return std::ranges::max(curve.spots, {}, &Spot::y).y < 1.05; });
  if (curves.empty()) return std::nullopt;
  std::ranges::stable_sort(curves, std::greater{}, [](const Curve& curve) { return curve.spots.size(); });
  const std::string which = curves.size() > kMostLines
                                ? formatted(" These are {} of {}.", kMostLines, counted(curves.size(), "problem"))
                                : "";
  curves.resize(std::min(curves.size(), kMostLines));
  // So that a problem has the same colour in each chart that shows the same ones.
  std::ranges::sort(curves, {}, [](const Curve& curve) { return curve.timing->name; });
  Spot most{2, 1.2};
  for (const Curve& curve : curves) {
    for (const Spot spot : curve.spots) most = {std::max(most.x, spot.x), std::max(most.y, 1.05 * spot.y)};
  }
  Chart chart(add_figure(figures, title, formatted("{}{}", caption, which)), {std::move(across), 1, most.x},
              {"time over the winner's", 0.97, most.y});
  for (size_t i = 0; i < curves.size(); ++i) chart.line(curves[i].spots, colour(i), curves[i].timing->name);
  return chart;
}

void add_ranking(Node figures, const Sheet& sheet) {
  std::vector<Curve> curves;
  for (const Timing& timing : sheet.timings) {
    std::vector<double> times;
    for (const auto& outcome : timing.trials->outcomes) {
      if (outcome.second.has_time()) times.push_back(std::max(outcome.second.microseconds / timing.microseconds, 1.0));
    }
    if (times.size() < kLeastRanked) continue;
    std::ranges::sort(times);
    Curve& curve = curves.emplace_back(Curve{&timing, {}});
    for (size_t i = 0; i + 1 < times.size(); i += 1 + 10 * i / kMostPointsOfALine)
      curve.spots.push_back({static_cast<double>(i + 1), times[i]});
    curve.spots.push_back({static_cast<double>(times.size()), times.back()});
  }
  auto chart = add_curves(figures, curves, "How much the choice matters",
                          "Every configuration that was timed, fastest first.", "rank");
  if (!chart || curves.size() > 1 || curves.front().timing->before == 0) return;
  const double before = curves.front().timing->before / curves.front().timing->microseconds;
  const auto spot = std::ranges::lower_bound(curves.front().spots, before, {}, &Spot::y);
  if (spot != curves.front().spots.end()) chart->mark({spot->x, before}, "before tuning");
}

void add_progress(Node figures, const Sheet& sheet) {
  std::vector<Curve> curves;
  for (const Timing& timing : sheet.timings) {
    const auto& progress = timing.trials->progress;
    if (progress.size() < kLeastSteps || progress.rbegin()->second <= 0) continue;
    Curve& curve = curves.emplace_back(Curve{&timing, {}});
    for (const auto& [trial, time] : progress) {
      const auto x = static_cast<double>(std::max<int64_t>(trial, 1));
      if (!curve.spots.empty()) curve.spots.push_back({x, curve.spots.back().y});
      curve.spots.push_back({x, std::max(time / progress.rbegin()->second, 1.0)});
    }
    curve.spots.push_back({std::max(static_cast<double>(timing.trials->outcomes.size()), curve.spots.back().x), 1});
  }
  add_curves(figures, curves, "How soon the search found it", "The best time so far.", "trials");
}

void add_winners(Node section, const Sheet& sheet) {
  const bool by_bytes = counts_bytes(sheet);
  std::vector<Cells> rows = {{"Problem", "µs", "Speed", "Gain", "Winner"}};
  std::vector<const Timing*> order;
  order.reserve(sheet.timings.size());
  for (const Timing& timing : sheet.timings) order.push_back(&timing);
  std::ranges::stable_sort(
      order, {}, [](const Timing* timing) { return std::tie(timing->variant, timing->flops, timing->bytes); });
  for (const Timing* timing : order) {
    const double work = by_bytes ? timing->bytes : timing->flops;
    rows.push_back({timing->name, formatted("{:.6g}", timing->microseconds),
                    work > 0 ? with_prefix(1e6 * work / timing->microseconds) + (by_bytes ? "B/s" : "FLOP/s") : "",
                    timing->before > 0 ? factor_text(timing->before / timing->microseconds) : "",
                    std::string(timing->winner)});
  }
  // Scores, and rows that were read from headers, have winners without times.
  for (const Ranking& ranking : sheet.timings.empty() ? rankings_of(*sheet.results) : std::vector<Ranking>())
    rows.push_back({std::string(ranking.problem), "", "", "", std::string(ranking.winner())});
  if (rows.size() == 1) return;
  Node table = add(section, "details");
  if (rows.size() <= kMostOpenRows + 1) table->set("open", "");
  add(table, "summary", counted(rows.size() - 1, "winner"));
  add_table(table, rows);
}

void add_failures(Node section, const Sheet& sheet) {
  std::map<std::string_view, std::pair<size_t, std::string_view>> causes;
  for (const auto& problem : sheet.results->problems) {
    for (const auto& [config, outcome] : problem.second.outcomes) {
      if (!outcome.failure.empty()) ++causes.try_emplace(outcome.cause(), 0, outcome.failure).first->second.first;
    }
  }
  if (causes.empty()) return;
  std::vector<Cells> rows = {{"Cause", "Candidates", "For example"}};
  for (const auto& [cause, seen] : causes)
    rows.push_back({std::string(cause), formatted("{}", seen.first), std::string(seen.second)});
  add(section, "h3", "Failures");
  add_table(section, rows);
}

std::string provenance(const Sheet& sheet) {
  std::set<TuningRun> runs;
  for (const auto& problem : sheet.results->problems) runs.insert(problem.second.run);
  std::erase_if(runs, [](const TuningRun& run) { return run.version.empty(); });
  std::string text = counted(sheet.results->problems.size(), "problem");
  if (sheet.gain.count > 0) text += formatted(", {} as fast as before tuning", factor_text(sheet.gain.value()));
  if (runs.empty())
    return formatted("{}.{}{}", text,
                     sheet.results->drivers.empty() ? "" : " Driver: ", join(sheet.results->drivers, "; "));
  const TuningRun& run = *runs.rbegin();
  return formatted("{}. Last tuned on {} with Hone {}, a budget of {} s and the driver {}.", text,
                   run.date.substr(0, 10), run.version, run.budget_seconds, run.driver);
}

}  // namespace

void add_details(Node page, const Sheet& sheet, std::span<const Sheet> sheets) {
  const Node article = add(page, "article", {}, {{"id", sheet.id}});
  add_link(article, "← Overview", "overview");
  add(article, "h1", label(sheet.subject()));
  const Node section = add(article, "section");
  add_choices(section, sheet, sheets);
  add(section, "p", provenance(sheet));
  if (sheet.is_stale)
    add(section, "p", "These results are stale: they are of another version of the kernel.", {{"class", "alarm"}});
  for (const Doubt& doubt : std::span(sheet.doubts).first(std::min(sheet.doubts.size(), kMostDoubts)))
    add(section, "p", formatted("{}{}{}", doubt.problem, doubt.problem.empty() ? "" : ": ", doubt.reason),
        {{"class", doubt.is_grave() ? "alarm" : ""}});
  const Node figures = add(section, "div", {}, {{"class", "figures"}});
  add_speeds(figures, sheet);
  add_parameters(figures, sheet);
  add_ranking(figures, sheet);
  add_progress(figures, sheet);
  add_kernel_maps(figures, sheet);
  add_winners(section, sheet);
  add_failures(section, sheet);
}

}  // namespace hone::report
