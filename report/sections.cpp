#include "report/sections.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace hone::report {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr int kMapCells = 28;
constexpr double kMapSide = 16384;
constexpr int64_t kMapDepth = 1024;
constexpr size_t kMaxProgressLines = 200;
constexpr const char* kBefore = "#b4bac5";

Node add_figure(Node charts, std::string_view title, std::string_view caption) {
  const Node figure = add(charts, "figure");
  add(figure, "h3", title);
  add(figure, "p", caption);
  return figure;
}

struct Speed {
  std::string name;
  double flops, before, after;
};

void add_speed_chart(Node charts, const std::vector<Speed>& speeds) {
  Chart::Axis work{"floating-point operations in a call", HUGE_VAL, 0};
  Chart::Axis rate{"FLOP/s", HUGE_VAL, 0};
  double log_sum = 0;
  size_t compared = 0;
  for (const Speed& speed : speeds) {
    work = {work.title, std::min(work.low, speed.flops / 3), std::max(work.high, 3 * speed.flops)};
    rate = {rate.title, std::min(rate.low, 0.3e6 * speed.flops / std::max(speed.before, speed.after)),
            std::max(rate.high, 3e6 * speed.flops / speed.after)};
    log_sum += speed.before > 0 ? std::log(speed.before / speed.after) : 0;
    compared += speed.before > 0 ? 1 : 0;
  }
  const Node figure = add_figure(
      charts, "Speed by size",
      compared == 0
          ? "What ran before is not recorded."
          : concat("Grey before tuning, blue after: ", fixed(std::exp(log_sum / static_cast<double>(compared)), 2),
                   " times as fast over ", counted(compared, "problem"), '.'));
  Chart chart(figure, work, rate);
  for (const Speed& speed : speeds) {
    if (speed.before > 0)
      chart.dot({speed.flops, 1e6 * speed.flops / speed.before}, kBefore,
                concat(speed.name, " before: ", speed.before, " µs"));
  }
  for (const Speed& speed : speeds)
    chart.dot({speed.flops, 1e6 * speed.flops / speed.after}, colour(0),
              concat(speed.name, " after: ", speed.after, " µs"));
}

void add_kernel_map(Node charts, const Table& table, const Entry& entry, const std::vector<Axis>& axes) {
  const std::string rest = axes.size() > 2 ? concat(" where ", axes[2].name, " is ", kMapDepth) : "";
  const Node figure = add_figure(charts, concat("Kernels for ", entry.variant.empty() ? "all sizes" : entry.variant),
                                 concat("The range rules' first choice", rest, '.'));
  Chart chart(figure, {std::string(axes.front().name), 1, kMapSide, 2},
              {std::string(axes.size() > 1 ? axes[1].name : ""), 1, kMapSide, 2}, 300);
  const auto side = [](double cell) { return std::pow(kMapSide, cell / kMapCells); };
  const auto choice_at = [&](int column, int row) {
    Sizes sizes = {std::llround(side(column + 0.5)), std::llround(side(row + 0.5)), kMapDepth, 1};
    std::fill(sizes.begin() + std::ssize(axes), sizes.end(), 1);
    // Sizes that kernels like best, as the map cannot show the others too.
    for (int64_t& size : sizes) size = size > 32 ? round_up(size, 8) : size;
    return table.choices[table.leaf(entry, sizes).choices.first];
  };
  std::vector<uint32_t> used;
  for (int row = 0; row < kMapCells; ++row) {
    for (int first = 0, end = 0; first < kMapCells; first = end) {
      const uint32_t config = choice_at(first, row);
      while (end < kMapCells && choice_at(end, row) == config) ++end;
      if (std::ranges::count(used, config) == 0) used.push_back(config);
      chart.box({side(first), side(row)}, {side(end), side(row + 1)},
                colour(static_cast<size_t>(std::ranges::find(used, config) - used.begin())), table.configs[config]);
    }
  }
  const Node keys = add(figure, "details");
  add(keys, "summary", counted(used.size(), "kernel"));
  for (size_t i = 0; i < used.size(); ++i) add_key(keys, colour(i), table.configs[used[i]]);
}

}  // namespace

void add_coverage(Node section, const Database& database) {
  std::map<std::pair<Identity, std::string>, std::map<Precision, size_t>> problems;
  for (const auto& [subject, results] : database.results())
    problems[{subject.device, subject.family}][subject.precision] += results.problems.size();
  Rows rows = {{"device", "type", "family"}};
  for (const Precision precision : kPrecisions) rows.front().emplace_back(name(precision));
  for (const auto& [key, counts] : problems) {
    rows.push_back({label(key.first), key.first.type, key.second});
    for (const Precision precision : kPrecisions)
      rows.back().push_back(counts.contains(precision) ? concat(counts.at(precision)) : "–");
  }
  add(section, "p", database.empty() ? "The database is empty." : "The number of problems that were measured.");
  add_table(section, rows);
}

void add_failures(Node section, const Database& database) {
  std::map<std::pair<std::string, std::string_view>, std::pair<size_t, std::string>> causes;
  for (const auto& [subject, results] : database.results()) {
    for (const auto& problem : results.problems) {
      for (const auto& [config, outcome] : problem.second.outcomes) {
        if (outcome.failure.empty()) continue;
        auto& [count, example] = causes[{label(subject), outcome.cause()}];
        if (count++ == 0) example = concat(config, ": ", outcome.failure);
      }
    }
  }
  Rows rows = {{"results", "cause", "count", "example"}};
  for (const auto& [key, found] : causes)
    rows.push_back({key.first, std::string(key.second), concat(found.first), found.second});
  causes.empty() ? void(add(section, "p", "None is recorded.")) : add_table(section, rows);
}

void add_speeds(Node section, Node charts, const Results& results, const Family* family) {
  Rows rows = {{"problem", "before, µs", "after, µs", "speed-up", "configuration"}};
  std::vector<Speed> speeds;
  for (const Contest& contest : contests(results)) {
    const Trials& trials = results.problems.find(contest.problem)->second;
    const auto time_of = [&](std::string_view config) {
      const auto outcome = trials.outcomes.find(config);
      return outcome != trials.outcomes.end() ? outcome->second.microseconds : 0;
    };
    Speed speed{std::string(contest.problem), 0, time_of(trials.incumbent), time_of(contest.winner())};
    if (family != nullptr) {
      const Problem problem = family->routine->parse(results.subject.precision, Settings::parse(contest.problem));
      speed.name = family->routine->brief(problem);
      speed.flops = family->routine->flops(problem);
    }
    const bool both = speed.before > 0 && speed.after > 0;
    rows.push_back({speed.name, both ? concat(speed.before) : "", speed.after > 0 ? concat(speed.after) : "",
                    both ? fixed(speed.before / speed.after, 2) : "", std::string(contest.winner())});
    if (speed.flops > 0 && speed.after > 0) speeds.push_back(std::move(speed));
  }
  if (!speeds.empty()) add_speed_chart(charts, speeds);
  const Node details = add(section, "details");
  add(details, "summary", concat("The winners of ", counted(rows.size() - 1, "problem")));
  add_table(details, rows);
}

void add_progress(Node charts, const Results& results) {
  std::vector<std::pair<std::string_view, std::vector<Spot>>> curves;
  Chart::Axis trials_axis{"trials", 1, 4, 2};
  for (const auto& [problem, trials] : results.problems) {
    if (trials.progress.size() < 2 || curves.size() == kMaxProgressLines) continue;
    double best = HUGE_VAL;
    for (const auto& step : trials.progress) best = std::min(best, step.second);
    std::vector<Spot>& spots = curves.emplace_back(problem, std::vector<Spot>()).second;
    for (const auto& [trial, time] : trials.progress) {
      const double x = std::max(1.0, static_cast<double>(trial));
      if (!spots.empty()) spots.push_back({x, spots.back().y});
      spots.push_back({x, std::max(best / time, spots.empty() ? 0 : spots.back().y)});
      trials_axis.high = std::max(trials_axis.high, x);
    }
  }
  if (curves.empty()) return;
  Chart chart(
      add_figure(charts, "Search progress", "For each problem, the best speed so far as a share of the final one."),
      trials_axis, {"share", 0.25, 1, 2});
  for (size_t i = 0; i < curves.size(); ++i) chart.line(curves[i].second, colour(i), curves[i].first);
}

void add_kernel_maps(Node section, const Results& results, const Family& family, const Table& table) {
  // Where each length has its own programs, the table of winners says more than a map of the rules.
  if (family.routine->axes().empty() || std::ranges::any_of(family.routine->fields(), &Field::compiled)) return;
  Node charts = add(section, "div", {}, {{"class", "charts"}});
  section.insert_move_before(charts, section.child("details"));
  const Identity& device = results.subject.device;
  for (const Entry& entry : table.entries) {
    if (entry.key() == std::tie(results.subject.precision, entry.variant, device.type, device.vendor,
                                device.architecture, device.name)) {
      add_kernel_map(charts, table, entry, family.routine->axes());
    }
  }
}

}  // namespace hone::report
