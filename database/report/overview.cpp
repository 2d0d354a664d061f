#include "database/report/sheet.hpp"

namespace hone::report {
namespace {

constexpr size_t kLinesOfACard = 6;
// A smaller one would be shown as 1.00.
constexpr double kLeastGain = 1.005;

Node add_card(Node cards, std::string_view title, std::string_view headline, std::string_view line,
              bool alarms = false) {
  const Node card = add(cards, "section", {}, {{"class", alarms ? "alarm" : ""}});
  add(card, "h2", title);
  add(card, "strong", headline);
  add(card, "p", line);
  return card;
}

void add_tuned(Node cards, std::span<const Sheet> sheets) {
  std::map<Identity, size_t> devices;
  std::set<std::string_view> families;
  std::set<std::string> days;
  size_t problems = 0;
  size_t measurements = 0;
  for (const Sheet& sheet : sheets) {
    devices[sheet.subject().device] += sheet.results->problems.size();
    families.insert(sheet.subject().family);
    for (const auto& problem : sheet.results->problems) {
      ++problems;
      measurements +=
          std::ranges::count_if(problem.second.outcomes, [](const auto& outcome) { return outcome.second.has_time(); });
      if (!problem.second.run.date.empty()) days.insert(problem.second.run.date.substr(0, 10));
    }
  }
  const std::string when = days.empty() ? ""
                           : days.size() == 1
                               ? " Dated runs are of " + *days.begin() + '.'
                               : formatted(" Dated runs are from {} to {}.", *days.begin(), *days.rbegin());
  const Node card =
      add_card(cards, "What was tuned", counted(problems, "problem"),
               formatted("{}{}{}, with {}.{}", families.size(), families.size() == 1 ? " family on " : " families on ",
                         counted(devices.size(), "device"), counted(measurements, "measurement"), when));
  std::vector<std::pair<Identity, size_t>> order(devices.begin(), devices.end());
  std::ranges::stable_sort(order, std::greater{}, [](const auto& device) { return device.second; });
  order.resize(std::min(order.size(), kLinesOfACard));
  const Node list = add(card, "ul");
  for (const auto& [device, count] : order) {
    const auto is_its = [&, &device = device](const Sheet& sheet) { return sheet.subject().device == device; };
    const auto is_own = [&](const Sheet& sheet) { return is_its(sheet) && sheet.results->origin == Origin::own(); };
    const auto is_gemm = [&](const Sheet& sheet) { return is_its(sheet) && sheet.subject().family == "gemm"; };
    const bool lacks_gemm = std::ranges::any_of(sheets, is_own) && std::ranges::none_of(sheets, is_gemm);
    add(list, "li", formatted("{}: {}{}", label(device), counted(count, "problem"), lacks_gemm ? ", and no GEMM" : ""));
  }
}

// Imported results seldom say what ran before, so theirs is the gain over the median configuration.
double gain_over_median(const Timing& timing) {
  std::vector<double> times;
  for (const auto& outcome : timing.trials->outcomes) {
    if (outcome.second.has_time()) times.push_back(outcome.second.microseconds);
  }
  std::ranges::sort(times);
  return times.size() < 2 ? 0 : times[times.size() / 2] / timing.microseconds;
}

bool searched_nothing(const Sheet& sheet) {
  return std::ranges::all_of(sheet.results->problems,
                             [](const auto& problem) { return problem.second.is_unsearched(); });
}

void add_gained(Node cards, std::span<const Sheet> sheets) {
  if (!sheets.empty() && std::ranges::all_of(sheets, searched_nothing)) {
    add_card(cards, "What it gained", "Nothing was searched",
             "Each problem was timed only with the kernel that it had. Tune again with a larger budget.", true);
    return;
  }
  const bool knows_before = std::ranges::any_of(sheets, [](const Sheet& sheet) { return sheet.gain.count > 0; });
  MeanRatio whole;
  std::vector<std::pair<double, const Sheet*>> order;
  for (const Sheet& sheet : sheets) {
    MeanRatio own = sheet.gain;
    for (size_t i = 0; !knows_before && i < sheet.timings.size(); ++i) {
      if (const double gain = gain_over_median(sheet.timings[i]); gain > 0) own.add(gain);
    }
    whole = {whole.log_sum + own.log_sum, whole.count + own.count};
    if (own.count > 0) order.emplace_back(own.value(), &sheet);
  }
  const bool has_several = order.size() > 1;
  std::erase_if(order, [](const auto& each) { return each.first < kLeastGain; });
  if (whole.count == 0) {
    add_card(cards, "What it gained", "Unknown", "The results have nothing to compare their winners with.");
    return;
  }
  const Node card = add_card(
      cards, "What it gained", factor_text(whole.value()),
      formatted("Over {}, as the geometric mean of {}{}",
                knows_before ? "what ran before each tuning" : "the median configuration",
                counted(whole.count, "problem"), has_several && !order.empty() ? ". The largest gains:" : "."));
  if (!has_several || order.empty()) return;
  std::ranges::stable_sort(order, std::greater{}, [](const auto& each) { return each.first; });
  order.resize(std::min(order.size(), kLinesOfACard));
  const Node list = add(card, "ul");
  for (const auto& [gain, sheet] : order)
    add_link(add(list, "li", factor_text(gain) + ' '), label(sheet->subject()), sheet->id);
}

void add_wrong(Node cards, std::span<const Sheet> sheets) {
  // By gravity.
  std::multimap<int, std::pair<std::string, const Sheet*>> findings;
  std::map<std::string_view, size_t> failures;
  for (const Sheet& sheet : sheets) {
    if (searched_nothing(sheet))
      findings.insert({2, {label(sheet.subject()) + ": nothing was searched, for lack of time", &sheet}});
    if (sheet.is_stale) findings.insert({2, {label(sheet.subject()) + ": stale, as the kernel has changed", &sheet}});
    for (const Doubt& doubt : sheet.doubts) findings.insert({static_cast<int>(doubt.kind), {doubt.text(), &sheet}});
    size_t wrong = 0;
    for (const auto& problem : sheet.results->problems) {
      for (const auto& [config, outcome] : problem.second.outcomes) {
        if (!outcome.failure.empty()) ++failures[outcome.cause()];
        wrong += outcome.standing == Standing::wrong ? 1 : 0;
      }
    }
    if (wrong > 0)
      findings.insert(
          {2,
           {formatted("{}: {}, which will not be used", label(sheet.subject()), counted(wrong, "wrong answer")),
            &sheet}});
  }
  std::vector<std::string> causes;
  causes.reserve(failures.size());
  for (const auto& [cause, count] : failures) causes.push_back(formatted("{} {}", count, cause));
  const Node card = add_card(
      cards, "What looks wrong", findings.empty() ? "Nothing" : counted(findings.size(), "finding"),
      formatted("{}{}", findings.empty() ? "No time is implausible. " : "",
                causes.empty() ? "No candidate failed." : "Candidates that failed: " + join(causes, ", ") + '.'),
      !findings.empty() && findings.begin()->first < 2);
  const Node list = add(card, "ul");
  for (size_t shown = 0; const auto& finding : findings) {
    if (shown++ == kLinesOfACard / 2) break;
    add_link(add(list, "li"), finding.second.first, finding.second.second->id);
  }
}

}  // namespace

void add_summary(Node page, std::span<const Sheet> sheets) {
  const Node cards = add(page, "div", {}, {{"class", "cards"}});
  add_tuned(cards, sheets);
  add_gained(cards, sheets);
  add_wrong(cards, sheets);
}

void add_index(Node page, std::span<const Sheet> sheets) {
  if (sheets.empty()) return;
  std::map<Identity, std::map<std::string_view, std::vector<const Sheet*>>> devices;
  for (const Sheet& sheet : sheets) devices[sheet.subject().device][sheet.subject().family].push_back(&sheet);
  const Node section = add(page, "section");
  add(section, "h2", "Index");
  add(section, "p",
      sheets.front().id.empty()
          ? "The database is too large for details. Narrow it with hone report --device, --family or --precision."
          : "Choose a device, a family and a precision.");
  const Node table = add(section, "table", {}, {{"class", "index"}});
  for (const auto& [device, families] : devices) {
    const Node row = add(table, "tr");
    add(row, "th", label(device));
    const Node cell = add(row, "td");
    for (const auto& [family, own] : families) {
      const Node chips = add(cell, "span", family, {{"class", "chips"}});
      for (const Sheet* sheet : own) {
        Node chip = add_link(chips, name(sheet->subject().precision), sheet->id);
        if (sheet->is_stale || std::ranges::any_of(sheet->doubts, &Doubt::is_grave)) chip->set("class", "alarm");
      }
    }
  }
}

}  // namespace hone::report
