#include "cli/tune_display.hpp"

#include <algorithm>

#include "cli/command.hpp"
#include "cli/tables.hpp"
#include "core/platform/own_process.hpp"

namespace hone::cli {
namespace {

constexpr size_t kBarWidth = 20;
constexpr size_t kMaxFailuresShown = 20;
// In a pipe, the first progress line waits this long for a time to report.
constexpr double kQuietSeconds = 5;

std::string budget_advice(const tuner::Summary& summary) {
  if (summary.unsearched == 0) return "";
  return formatted("The budget was too short to time any other kernel{}. Run it again with --budget {}s or more.\n",
                   summary.tried_nothing ? ", so nothing was gained" : " on " + counted(summary.unsearched, "problem"),
                   summary.ample_budget_seconds);
}

std::string gain_text(const tuner::Summary& summary) {
  double log_sum = 0;
  double compared = 0;
  double before = 0;
  double after = 0;
  for (const tuner::Summary::Line& line : summary.lines) {
    if (line.before_microseconds == HUGE_VAL) continue;
    log_sum += std::log(line.before_microseconds / line.after_microseconds);
    ++compared;
    before += static_cast<double>(line.calls) * line.before_microseconds;
    after += static_cast<double>(line.calls) * line.after_microseconds;
  }
  if (compared == 0) return "";
  return formatted("Speed-up: {:.2f}x as a geometric mean{}.\n", std::exp(log_sum / compared),
                   after > 0 ? formatted(", {:.2f}x weighted by calls", before / after) : "");
}

}  // namespace

TuneDisplay::TuneDisplay(std::string prefix)
    : prefix_(std::move(prefix)), has_bar_(prefix_.empty() && terminal_width() && environment("TERM") != "dumb") {}

tuner::Observer TuneDisplay::observer() {
  return {[this](const tuner::Progress& progress) { show(progress); },
          [this](const std::string& text) { show_line(text); },
          [this](const std::string& text) {
            if (++failures_ <= kMaxFailuresShown) show_line("rejected " + text);
            if (failures_ == kMaxFailuresShown) show_line("further rejections are only recorded in the results");
          }};
}

void TuneDisplay::clear_bar() {
  if (std::exchange(bar_shown_, false)) std::fputs("\r\033[K", stderr);
}

void TuneDisplay::show_line(std::string_view text) {
  clear_bar();
  note(formatted("{}{}", prefix_, text));
}

void TuneDisplay::show(const tuner::Progress& progress) {
  const double done = std::min(1.0, progress.seconds / progress.budget_seconds);
  const bool has_best = progress.best_gflops > 0 || progress.best_gbps > 0;
  const std::string rate =
      progress.best_gflops > 0 ? figure(progress.best_gflops, 3) + " GFLOP/s" : figure(progress.best_gbps, 3) + " GB/s";
  const std::string best = has_best ? formatted("best {}, {:.2f}x", rate, progress.speedup) : "no best yet";
  const std::string state =
      formatted("{:.0f} s left, {}, {} built{}, {}", (1 - done) * progress.budget_seconds, best, progress.compiled,
                progress.failed > 0 ? formatted(", {} rejected", progress.failed) : "", progress.phase);
  if (has_bar_) {
    const auto filled = static_cast<size_t>(done * kBarWidth);
    const std::string line =
        formatted("[{}{}] {}", std::string(filled, '#'), std::string(kBarWidth - filled, '-'), state);
    std::fputs(formatted("\r{}{}", line.substr(0, terminal_width().value_or(kBarWidth) - 1), "\033[K").c_str(), stderr);
    bar_shown_ = true;
  } else if (progress.seconds >= next_line_ && (has_best || progress.seconds >= kQuietSeconds)) {
    next_line_ = progress.seconds + (done == 1 ? 4 : 1) * std::clamp(progress.budget_seconds / 10, 1.0, 60.0);
    show_line(formatted("{:.0f}%: {}", 100 * done, state));
  }
}

std::string summary_text(const tuner::Summary& summary) {
  const bool has_flops = std::ranges::any_of(summary.lines, [](const auto& line) { return line.flops > 0; });
  std::vector<CsvRow> rows = {
      {"family", "type", "problem", "before us", "after us", "speed-up", has_flops ? "GFLOP/s" : "GB/s", "kernel"}};
  for (const tuner::Summary::Line& line : summary.lines) {
    const bool worked = line.before_microseconds < HUGE_VAL;
    rows.push_back({line.family, std::string(name(line.precision)), line.problem,
                    worked ? figure(line.before_microseconds) : "failed", figure(line.after_microseconds),
                    worked ? formatted("{:.2f}", line.before_microseconds / line.after_microseconds) + 'x' : "",
                    figure(1e-3 * (has_flops ? line.flops : line.bytes) / line.after_microseconds), line.config});
  }
  const tuner::LabStatistics& counts = summary.statistics;
  std::vector<std::string> failures;
  for (const auto& [cause, count] : counts.failures) failures.push_back(formatted("{} {}", count, cause));
  const double choosing = summary.total_seconds - summary.starting_seconds - summary.search_waiting_seconds -
                          summary.search_running_seconds - summary.confirming_seconds;
  return formatted(
      "{}\n{}{}Time: {:.1f} s, of which {:.1f} starting, {:.1f} waiting for compilers, {:.1f} timing, {:.1f} choosing "
      "and {:.1f} confirming.\nWork: {} built by {}, {}{}{}.\n{}{}",
      label(summary.device.identity), aligned_table(rows, "lllrrrrl"), summary.tried_nothing ? "" : gain_text(summary),
      summary.total_seconds, summary.starting_seconds, summary.search_waiting_seconds, summary.search_running_seconds,
      std::max(choosing, 0.0), summary.confirming_seconds, counted(summary.compiled, "program"),
      counted(summary.builders, "worker"), counted(counts.timed, "measurement"),
      failures.empty() ? "" : ", rejected: ", join(failures, ", "), budget_advice(summary),
      summary.postponed.empty()
          ? ""
          : formatted("Left for lack of time: {}. The same command takes these first when you run it again.\n",
                      join(summary.postponed, ", ")));
}

}  // namespace hone::cli
