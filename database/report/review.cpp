#include "database/report/review.hpp"

#include "database/defaults.hpp"
#include "database/folder_index.hpp"
#include "database/group_defaults.hpp"
#include "database/plausibility.hpp"
#include "database/runs.hpp"
#include "database/selector.hpp"
#include "database/upkeep.hpp"

namespace hone::report {
namespace {

constexpr size_t kMaxListed = 25;
constexpr double kNotableSlowdown = 1.1;

// A contributor's text stays text, and mentions nobody.
std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (c == '@') {
      safe += "@<!---->";
      continue;
    }
    if (contains("\\`*_[]<>|#&~$", std::string_view(&c, 1))) safe += '\\';
    safe += c == '\n' || c == '\r' ? ' ' : c;
  }
  return safe;
}

std::string group_name(const Identity& group) {
  std::vector<std::string> words = {group.vendor, group.architecture,
                                    group.type.empty() ? "device" : upper(group.type)};
  std::erase(words, "");
  return formatted("{}{}{}", words.size() == 1 ? "Any other " : "Other ", join(words, " "),
                   words.size() == 1 ? "" : "s");
}

class Reviewer {
 public:
  explicit Reviewer(const Contribution& given)
      : given_(given), index_(given.folder), stored_(index_.load_like(given.results)), merged_(stored_) {
    for (const auto& [subject, results] : given.results.results()) {
      const auto old = stored_.results().find(subject);
      if (old == stored_.results().end() || old->second.origin == results.origin) merged_.add(results);
    }
    selector_.lay_over(given.folder);
    for (const auto& entry : given.results.results()) devices_.insert(entry.first.device);
    std::ranges::copy(given.errors, std::back_inserter(objections_));
  }

  Review run() && {
    add_runs();
    add_coverage();
    add_slowdowns();
    add_missing();
    add_doubts();
    add_wrong_answers();
    add_library_rows();
    add_defaults();
    std::vector<std::string> names;
    for (const Identity& device : devices_) names.push_back(escaped(label(device)));
    const std::string body = std::exchange(
        text_, formatted("## Results for {}\n\n",
                         names.size() > 3 || names.empty() ? counted(names.size(), "device") : join(names, ", ")));
    text_ += objections_.empty() ? "**Fit to merge.**\n" : "**Do not merge.**\n\n";
    add_list(objections_);
    return {text_ + body, objections_.empty()};
  }

 private:
  void add_heading(std::string_view title) { text_ += formatted("\n### {}\n\n", title); }

  void add_list(std::span<const std::string> items) {
    for (const std::string& item : items.first(std::min(items.size(), kMaxListed)))
      text_ += formatted("- {}\n", escaped(item));
    if (items.size() > kMaxListed) text_ += formatted("- and {} more\n", items.size() - kMaxListed);
  }

  void add_table(const std::vector<std::vector<std::string>>& rows) {
    for (const auto& row : rows) {
      for (const std::string& cell : row) text_ += formatted("| {} ", escaped(cell));
      text_ += "|\n";
      if (&row == &rows.front())
        text_ += formatted("|{}\n", join(std::vector<std::string_view>(row.size(), "---|"), ""));
    }
  }

  [[nodiscard]] std::string subject_name(const Subject& subject) const {
    return devices_.size() > 1 ? label(subject) : formatted("{} {}", subject.family, name(subject.precision));
  }

  void add_runs() {
    std::map<TuningRun, size_t> runs;
    for (const auto& entry : given_.results.results()) {
      for (const auto& problem : entry.second.problems) {
        for (const Trials& trials : problem.second.each_run()) {
          // What differs only in what it measured gets one row.
          TuningRun run = trials.run;
          run.digest.clear();
          ++runs[run];
        }
      }
    }
    add_heading("Runs");
    std::vector<std::vector<std::string>> rows = {{"Date", "Hone", "Driver", "Budget", "Problems"}};
    for (const auto& [run, count] : runs)
      rows.push_back({run.date.empty() ? "not recorded" : run.date, run.version, run.driver,
                      run.budget_seconds == 0 ? "" : formatted("{} s", run.budget_seconds), formatted("{}", count)});
    add_table(rows);
  }

  // For a family with one configuration for all sizes. A sweep may vary only some of its parameters.
  [[nodiscard]] double time_of_default(const Subject& subject, const Timing& timing) const {
    for (const DeviceMatch level : kDeviceMatches) {
      std::vector<const Results*> members;
      for (const auto& [other, results] : stored_.results()) {
        if (other.family == subject.family && other.precision == subject.precision &&
            group_of(other.device, level) == group_of(subject.device, level))
          members.push_back(&results);
      }
      const auto usual = has_group(subject.device, level) ? best_parameters(members) : std::nullopt;
      if (!usual) continue;
      for (const auto& [config, outcome] : timing.trials->outcomes) {
        const Config tried = Config::parse(config);
        if (tried.kernel == Config::parse(timing.winner).kernel &&
            std::ranges::includes(usual->entries(), tried.parameters.entries()))
          return outcome.microseconds;
      }
      break;
    }
    return 0;
  }

  // The contributor's own time for what the database gives that device today, or else for what ran there before.
  [[nodiscard]] double time_before(const Results& results, const Timing& timing) const {
    if (!results.origin.is_launched_by_hone() && timing.before == 0) return time_of_default(results.subject, timing);
    const Family* family = describing(results, given_.own);
    if (family == nullptr || results.origin != Origin::own() || !results.capabilities) return timing.before;
    double time = timing.before;
    selector_.offer(*family, KnownDevice::of(results).as_device(), stored_problem(*family, results, timing.problem),
                    [&](const Choice& choice) {
                      const auto own = timing.trials->outcomes.find(choice.config.text());
                      if (own != timing.trials->outcomes.end() && own->second.has_time())
                        time = own->second.microseconds;
                      return true;
                    });
    return time;
  }

  void add_coverage() {
    add_heading("Coverage and gain");
    std::vector<std::vector<std::string>> rows = {
        {"Results", "Problems", "New", "Retuned", "Older than stored", "Without a winner", "Gain"}};
    MeanRatio whole;
    size_t usable = 0;
    for (const auto& [subject, results] : given_.results.results()) {
      const auto old = stored_.results().find(subject);
      std::array<size_t, 3> counts{};
      const std::vector<Ranking> all = rankings_of(results);
      for (const Ranking& ranking : all) {
        const bool is_new = old == stored_.results().end() || !old->second.problems.contains(ranking.problem);
        const auto run = [&](const Results& each) { return each.problems.find(ranking.problem)->second.run; };
        const bool is_older = !is_new && (is_older_driver(run(results).driver, run(old->second).driver) ||
                                          run(results).date < run(merged_.results().at(subject)).date);
        ++counts.at(is_new ? 0 : is_older ? 2 : 1);
      }
      MeanRatio gain;
      for (const Timing& timing : timings(results, given_.described)) {
        const double before = time_before(results, timing);
        if (before > 0) gain.add(before / timing.microseconds), whole.add(before / timing.microseconds);
      }
      usable += all.size();
      if (results.origin == Origin::own() && describing(results, given_.described) == nullptr)
        objections_.push_back(
            formatted("{}: is of a family or a version that this Hone does not have", label(subject)));
      if (old != stored_.results().end() && old->second.origin != results.origin)
        objections_.push_back(
            formatted("{}: the database has {} results under that name", label(subject), old->second.origin.name));
      rows.push_back({subject_name(subject), formatted("{}", results.problems.size()), formatted("{}", counts[0]),
                      formatted("{}", counts[1]), formatted("{}", counts[2]),
                      formatted("{}", results.problems.size() - all.size()),
                      gain.count > 0 ? formatted("{:.2f}", gain.value()) + "×" : "unknown"});
    }
    add_table(rows);
    if (usable == 0) objections_.emplace_back("No problem has a winner that lookup would use.");
    if (whole.count > 0)
      text_ += formatted(
          "\nThe winners are **{:.2f} times** as fast as what the device got before, as the geometric mean of {}.\n",
          whole.value(), counted(whole.count, "problem"));
  }

  void add_slowdowns() {
    std::vector<std::string> lines;
    for (const Change& change : changes(stored_, merged_)) {
      const std::string place = formatted("{}, {}: ", subject_name(change.subject), change.problem);
      if (change.after.config.empty()) lines.push_back(place + "would have no winner");
      if (change.before.microseconds > 0 && change.after.microseconds > kNotableSlowdown * change.before.microseconds)
        lines.push_back(formatted("{}{} µs, from {}", place, change.after.microseconds, change.before.microseconds));
    }
    if (lines.empty()) return;
    add_heading("Winners that would get slower");
    add_list(lines);
  }

  void add_wrong_answers() {
    std::vector<std::string> lines;
    for (const auto& [subject, results] : given_.results.results()) {
      for (const std::string_view config : wrong_configs(results))
        lines.push_back(formatted("{}: {}", subject_name(subject), config));
    }
    if (lines.empty()) return;
    add_heading("Wrong answers");
    add_list(lines);
  }

  void add_library_rows() {
    std::vector<std::vector<std::string>> rows = {{"Results", "The device's row"}};
    for (const auto& [subject, results] : given_.results.results()) {
      if (!results.origin.is_library()) continue;
      const auto row_in = [&subject = subject](const Database& database) {
        const auto own = database.results().find(subject);
        return own != database.results().end() ? best_parameters(std::array{&own->second}) : std::nullopt;
      };
      const std::string_view reason = why_withheld(merged_.results().at(subject));
      const std::string_view fate = row_in(stored_) == row_in(merged_) ? "Unchanged"
                                    : row_in(stored_)                  ? "Replaced"
                                                                       : "New";
      rows.push_back({subject_name(subject),
                      formatted("{}{}{}", fate, reason.empty() ? "" : ". Hone's times are withheld, as ", reason)});
    }
    if (rows.size() == 1) return;
    add_heading("Rows in the library's source");
    add_table(rows);
  }

  // What the device would still have no results for, in the precisions that were tuned at all.
  [[nodiscard]] std::vector<std::string> gaps_of(const Identity& device, Precision precision) const {
    std::vector<std::string> gaps;
    for (const Family& family : given_.own) {
      if (family.routine->precision_for(precision) != precision) continue;
      const Subject subject{std::string(family.name), family.version, precision, device};
      Database known;
      for (const FolderIndex::File& file : index_.files(family.name, precision)) {
        if (file.head.subject == subject) known.add(Store::read(file.path));
      }
      std::set<std::string> lacking;
      for (const Problem& variant : family.routine->variants(precision, 64)) {
        const auto is_searched = [&](const Solver* solver) {
          return family.is_searched(*solver, KnownDevice{device, {}}.as_device(), variant);
        };
        if (std::ranges::any_of(family.solvers, is_searched))
          lacking.insert(family.routine->variant(family.routine->tuned_as(variant)));
      }
      const size_t variants = lacking.size();
      for (const Database* database : {&std::as_const(known), &given_.results}) {
        const auto results = database->results().find(subject);
        if (results == database->results().end()) continue;
        for (const auto& variant : representatives(family, std::array{&results->second})) lacking.erase(variant.first);
      }
      if (!lacking.empty())
        gaps.push_back(lacking.size() == variants ? std::string(family.name)
                                                  : formatted("{} ({})", family.name, join(lacking, ", ")));
    }
    return gaps;
  }

  void add_missing() {
    std::map<Identity, std::set<Precision>> tuned;
    for (const auto& [subject, results] : given_.results.results()) {
      if (results.origin == Origin::own()) tuned[subject.device].insert(subject.precision);
    }
    std::vector<std::string> lines;
    for (const auto& [device, precisions] : tuned) {
      const std::string prefix = devices_.size() > 1 ? label(device) + ", " : "";
      std::vector<std::string_view> others;
      for (const Precision precision : kPrecisions) {
        if (!precisions.contains(precision)) {
          others.push_back(name(precision));
        } else if (const auto gaps = gaps_of(device, precision); !gaps.empty()) {
          lines.push_back(formatted("{}{}: {}", prefix, name(precision), join(gaps, ", ")));
        }
      }
      if (!others.empty()) lines.push_back(formatted("{}nothing here is in {}", prefix, join(others, ", ")));
    }
    for (const std::string& family : tuned.empty() ? index_.families() : std::set<std::string>()) {
      const auto has_it = [&](const auto& entry) { return entry.first.family == family; };
      if (std::ranges::count(given_.own, family, &Family::name) == 0 &&
          std::ranges::none_of(given_.results.results(), has_it))
        lines.push_back(formatted("{}, which other devices have", family));
    }
    add_heading("Missing");
    if (lines.empty()) text_ += "Nothing.\n";
    add_list(lines);
  }

  void add_doubts() {
    std::vector<std::string> odd;
    std::vector<std::string> noisy;
    size_t grave = 0;
    for (const Doubt& doubt : doubts(given_.results, stored_, given_.described)) {
      (doubt.kind == Doubt::Kind::noisy ? noisy : odd).push_back(doubt.text());
      grave += doubt.is_grave() ? 1 : 0;
    }
    if (grave > 0)
      objections_.push_back(formatted("Some times are too good to be true: {} under Implausible times.", grave));
    add_heading("Implausible times");
    if (odd.empty()) text_ += "None, by the device's peak, by similar problems and by similar devices.\n";
    add_list(odd);

    std::vector<double> spreads;
    for (const auto& entry : given_.results.results()) {
      for (const auto& problem : entry.second.problems) {
        if (problem.second.spread > 0) spreads.push_back(problem.second.spread);
      }
    }
    std::ranges::sort(spreads);
    add_heading("Noise");
    text_ += spreads.empty()
                 ? "The results do not record it.\n"
                 : formatted("A winner's time varies by {:.1f}% in the median, and by {:.1f}% at most.\n{}",
                             100 * spreads[spreads.size() / 2], 100 * spreads.back(), noisy.empty() ? "" : "\n");
    add_list(noisy);
  }

  // A row for each group or device, so that none is left out however many there are.
  void add_changes(std::string_view heading, std::span<const DefaultChange> changes) {
    std::map<Identity, std::map<std::string, std::set<std::string>>> affected;
    for (const DefaultChange& change : changes) {
      const Subject& subject = change.key.subject;
      const std::string_view how = change.before.configs.empty()                   ? "First results"
                                   : change.before.configs == change.after.configs ? "Other sizes"
                                                                                   : "Other kernels";
      affected[subject.device][std::string(how)].insert(formatted("{} {}", subject.family, name(subject.precision)));
    }
    if (affected.empty()) return;
    std::vector<std::vector<std::string>> rows = {
        {std::string(heading), "First results", "Other kernels", "Other sizes"}};
    for (auto& [device, kinds] : affected) {
      rows.push_back({device.name.empty() ? group_name(device) : label(device)});
      for (size_t column = 1; column < rows.front().size(); ++column)
        rows.back().push_back(join(kinds[rows.front()[column]], ", "));
    }
    add_table(rows);
    text_ += '\n';
  }

  void add_defaults() {
    add_heading("Defaults that would change");
    Defaults before = group_defaults(stored_, given_.own);
    Defaults after = group_defaults(merged_, given_.own);
    std::vector<DefaultChange> groups = changed_groups(before, after);
    // A library's source keeps the defaults that it has, and gains one only for a new architecture or vendor.
    std::set<std::string> of_libraries;
    for (const auto& [subject, results] : merged_.results()) {
      if (results.origin.is_library()) of_libraries.insert(subject.family);
    }
    std::erase_if(groups, [&](const DefaultChange& change) {
      return of_libraries.contains(change.key.subject.family) &&
             (!change.before.configs.empty() || change.key.subject.device.vendor.empty());
    });
    for (Defaults* defaults : {&before, &after})
      std::erase_if(*defaults, [&](const auto& entry) { return of_libraries.contains(entry.first.subject.family); });
    if (groups.empty()) {
      text_ += "None.\n";
      return;
    }

    std::map<Identity, KnownDevice> others;
    for (const Precision precision : kPrecisions) {
      for (const KnownDevice& device : selector_.devices(precision)) others.try_emplace(device.identity, device);
    }
    std::erase_if(others, [&](const auto& other) { return devices_.contains(other.first); });
    std::vector<DefaultChange> devices;
    for (const Precision precision : kPrecisions) {
      // Features differ with the precision.
      std::map<Identity, KnownDevice> described = others;
      for (const KnownDevice& device : selector_.devices(precision)) {
        if (described.contains(device.identity)) described[device.identity] = device;
      }
      std::vector<KnownDevice> known;
      known.reserve(described.size());
      for (const auto& entry : described) known.push_back(entry.second);
      std::ranges::move(changed_devices(before, after, known, precision, merged_, given_.own),
                        std::back_inserter(devices));
    }
    if (devices.empty()) text_ += "None of a device in the database.\n\n";
    add_changes("Device in the database", devices);
    add_changes("Devices that were never tuned", groups);
    text_ += "`hone db diff` prints the configurations.\n";
  }

  const Contribution& given_;
  FolderIndex index_;
  /// What the database has in the families and precisions of the results.
  Database stored_;
  /// The same after the merge.
  Database merged_;
  Selector selector_;
  std::set<Identity> devices_;
  std::vector<std::string> objections_;
  std::string text_;
};

}  // namespace

Review review(const Contribution& contribution) { return Reviewer(contribution).run(); }

}  // namespace hone::report
