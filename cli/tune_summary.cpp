#include "cli/tune_summary.hpp"

#include <algorithm>

#include "cli/tables.hpp"
#include "core/platform/own_process.hpp"

namespace hone::cli {
namespace {

using Line = tuner::Summary::Line;

// Where calls were counted, the table ends once it has so many rows or so much of the time.
constexpr size_t kMostCountedRows = 20;
constexpr double kShownShare = 0.98;
constexpr size_t kNamedFew = 3;

double time_in(const Line& line) {
  return static_cast<double>(line.calls) *
         (line.before_microseconds < HUGE_VAL ? line.before_microseconds : line.after_microseconds);
}

// Columns go from the right until the rest fits, as `hone lookup` tells the kernel too.
std::string fitted_table(std::vector<CsvRow> rows, std::string alignment) {
  const size_t width = terminal_width(stdout).value_or(SIZE_MAX);
  while (true) {
    std::string table = aligned_table(rows, alignment);
    const auto is_too_long = [&](std::string_view line) { return line.size() > width; };
    if (alignment.size() == 1 || std::ranges::none_of(split(table, "\n"), is_too_long)) return table;
    for (CsvRow& row : rows) row.pop_back();
    alignment.pop_back();
  }
}

std::string table_of(std::vector<Line> lines) {
  double total = 0;
  for (const Line& line : lines) total += time_in(line);
  std::ranges::stable_sort(lines, std::greater{}, time_in);
  const bool has_flops = std::ranges::any_of(lines, [](const Line& line) { return line.flops > 0; });
  std::vector<CsvRow> rows = {
      {"family", "type", "problem", "before us", "after us", "speed-up", has_flops ? "GFLOP/s" : "GB/s", "kernel"}};
  if (total > 0) rows.front().insert(rows.front().begin(), "share");
  double shown = 0;
  for (const Line& line : lines) {
    if (total > 0 && (rows.size() > kMostCountedRows || shown >= kShownShare) && lines.size() > rows.size()) break;
    const bool worked = line.before_microseconds < HUGE_VAL;
    rows.push_back({line.family, std::string(name(line.precision)), line.problem,
                    worked ? figure(line.before_microseconds) : "failed", figure(line.after_microseconds),
                    worked ? formatted("{:.2f}x", line.before_microseconds / line.after_microseconds) : "",
                    figure(1e-3 * (has_flops ? line.flops : line.bytes) / line.after_microseconds), line.config});
    if (total == 0) continue;
    rows.back().insert(rows.back().begin(), formatted("{:.0f}%", 100 * time_in(line) / total));
    shown += time_in(line) / total;
  }
  const size_t others = lines.size() + 1 - rows.size();
  return fitted_table(std::move(rows), total > 0 ? "rlllrrrrl" : "lllrrrrl") +
         (others > 0
              ? formatted("and {}, with {:.0f}% of the time.\n", counted(others, "more problem"), 100 * (1 - shown))
              : "");
}

std::string gain_text(const tuner::Gain& gain) {
  if (gain.problems == 0) return "";
  const std::string noise = gain.noise == HUGE_VAL ? ", timed only once"
                            : gain.noise > 0       ? formatted(" +- {:.2f}", gain.noise)
                                                   : "";
  const bool is_within_noise = gain.noise > 0 && gain.noise < HUGE_VAL && std::abs(gain.factor - 1) <= gain.noise;
  return formatted("Speed-up: {:.2f}x{} {}{}.\n{}", gain.factor, noise,
                   gain.counts_calls ? "weighted by calls" : "as a geometric mean",
                   is_within_noise ? ", which is within the noise" : "",
                   gain.unmeasured > 0 ? formatted("That counts {} as unchanged, for lack of time to measure.\n",
                                                   counted(gain.unmeasured, "problem"))
                                       : "");
}

std::string work_text(const tuner::Summary& summary) {
  std::vector<std::string> failures;
  for (const auto& [cause, count] : summary.statistics.failures) failures.push_back(formatted("{} {}", count, cause));
  const double choosing = summary.total_seconds - summary.starting_seconds - summary.search_waiting_seconds -
                          summary.search_running_seconds - summary.confirming_seconds;
  return formatted(
             "Time: {:.1f} s: {:.1f} starting, {:.1f} compiling, {:.1f} timing, {:.1f} choosing, {:.1f} confirming.\n",
             summary.total_seconds, summary.starting_seconds, summary.search_waiting_seconds,
             summary.search_running_seconds, std::max(choosing, 0.0), summary.confirming_seconds) +
         formatted("Work: {} built by {}, {}{}{}.\n", counted(summary.compiled, "program"),
                   counted(summary.builders, "worker"), counted(summary.statistics.timed, "measurement"),
                   failures.empty() ? "" : ", rejected: ", join(failures, ", "));
}

std::string what_is_left(const tuner::Summary& summary) {
  std::string text;
  if (summary.unsearched > 0) {
    text +=
        formatted("The budget was too short to time any other kernel{}. Run it again with --budget {}s or more.\n",
                  summary.tried_nothing ? ", so nothing was gained" : " on " + counted(summary.unsearched, "problem"),
                  summary.ample_budget_seconds);
  }
  if (!summary.postponed.empty())
    text += formatted("Left for lack of time: {}. The same command takes these first when you run it again.\n",
                      join(summary.postponed, ", "));
  if (!summary.untuned.empty()) text += formatted("Left untuned: {}.\n", first_few(summary.untuned));
  return text;
}

}  // namespace

std::string first_few(std::span<const std::string> names) {
  if (names.size() <= kNamedFew) return join(names, ", ");
  return formatted("{} and {} more", join(names.first(kNamedFew), ", "), names.size() - kNamedFew);
}

std::string summary_text(const tuner::Summary& summary) {
  return label(summary.device.identity) + '\n' + table_of(summary.lines) +
         (summary.tried_nothing ? "" : gain_text(summary.gain)) + work_text(summary) + what_is_left(summary);
}

}  // namespace hone::cli
