#include "cli/tune_display.hpp"

#include <algorithm>

#include "cli/command.hpp"
#include "cli/tables.hpp"
#include "core/platform/own_process.hpp"

namespace hone::cli {
namespace {

constexpr size_t kBarWidth = 10;
constexpr size_t kMaxFailuresShown = 20;
// In a pipe, the first progress line waits this long for a time to report.
constexpr double kQuietSeconds = 5;

}  // namespace

TuneDisplay::TuneDisplay(std::string prefix)
    : prefix_(std::move(prefix)),
      has_bar_(prefix_.empty() && terminal_width(stderr) && environment("TERM") != "dumb") {}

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
      formatted("{:.0f} s left, {}{}{}, {}, {} built{}", (1 - done) * progress.budget_seconds, progress.phase,
                progress.unit.empty() ? "" : " ", progress.unit, best, progress.compiled,
                progress.failed > 0 ? formatted(", {} rejected", progress.failed) : "");
  if (has_bar_) {
    const auto filled = static_cast<size_t>(done * kBarWidth);
    const std::string line =
        formatted("[{}{}] {}", std::string(filled, '#'), std::string(kBarWidth - filled, '-'), state);
    std::fputs(formatted("\r{}\033[K", line.substr(0, terminal_width(stderr).value_or(kBarWidth) - 1)).c_str(), stderr);
    bar_shown_ = true;
  } else if (progress.seconds >= next_line_ && (has_best || progress.seconds >= kQuietSeconds)) {
    next_line_ = progress.seconds + (done == 1 ? 4 : 1) * std::clamp(progress.budget_seconds / 10, 1.0, 60.0);
    show_line(formatted("{:.0f}%: {}", 100 * done, state));
  }
}

}  // namespace hone::cli
