#include "database/import/importer.hpp"

#include <algorithm>
#include <cmath>

#include "database/runs.hpp"

namespace hone {

Results& Importer::results_for(Subject subject, Origin origin) {
  if (subject.device.name.empty()) throw Error("does not name its device; give it with --device-name");
  Results& results = found_.results()[subject];
  results.subject = std::move(subject);
  results.origin = std::move(origin);
  return results;
}

Results& Importer::foreign(std::string_view family, std::string_view device_name) {
  if (!hints_.family.empty()) family = hints_.family;
  if (family.empty()) throw Error("does not name its kernel; give a name with --family");
  std::string name = family_name(family);
  const auto has_it = [&](const ExternalLibrary* library) { return library->has_family(name); };
  if (std::ranges::any_of(hints_.libraries, has_it) ||
      std::ranges::count(hints_.own_families, name, &Family::name) > 0) {
    const std::string clash = formatted("'{}' is the name of one of Hone's or another library's families", name);
    if (!hints_.family.empty()) throw Error("{}; give another with --family", clash);
    name += "_foreign";
    warn(formatted("{}, so this one is filed as {}; --family chooses another", clash, name));
  }
  if (!hints_.precision) warn("does not say its precision, so it is filed under f32; --precision chooses another");
  Identity device = hints_.device;
  if (!trim(device_name).empty()) device.name = device_name;
  return results_for({name, 1, hints_.precision.value_or(Precision::f32), normalized(device)}, Origin::foreign());
}

void Importer::add_time(Trials& trials, std::string config, double microseconds) {
  if (std::isfinite(microseconds) && (microseconds > 0 || (microseconds == 0 && trials.scores))) {
    // Converting units must not leave digits such as 228.00000000000003.
    trials.add(std::move(config), Outcome::timed(to_significant_digits(microseconds, 9)));
  } else {
    ++impossible_times_;
  }
}

void Importer::add_timestamp(std::string_view text) {
  constexpr size_t kDayBytes = 10, kClockBytes = 8;
  if (text.size() <= kDayBytes + kClockBytes) return;
  std::string date = formatted("{}T{}Z", text.substr(0, kDayBytes), text.substr(kDayBytes + 1, kClockBytes));
  if (date > date_ && is_date(date)) date_ = std::move(date);
}

Database Importer::take() {
  for (auto& entry : found_.results()) {
    Results& results = entry.second;
    const TuningRun run{.date = date_,
                        .driver = results.drivers.size() == 1 ? *results.drivers.begin() : "",
                        .digest = digest_of(results)};
    results.edit_runs([&](const std::string& /*problem*/, Trials& trials) { trials.run = run; });
    if (!results.problems.empty()) own_.add(std::move(results));
  }
  std::erase_if(own_.results(), [](const auto& entry) { return entry.second.problems.empty(); });
  return std::move(own_);
}

void Importer::warn(std::string warning) {
  if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(std::move(warning));
}

std::vector<std::string> Importer::warnings() const {
  std::vector<std::string> all = warnings_;
  if (impossible_times_ > 0)
    all.push_back(formatted("left out {} with a time of zero or less", counted(impossible_times_, "result")));
  return all;
}

namespace {

std::optional<double> find_time_unit(std::string_view unit) {
  const std::string word = lower(unit);
  if (word == "nanoseconds" || word == "ns") return 1e-3;
  if (word == "microseconds" || word == "us") return 1;
  if (word == "milliseconds" || word == "miliseconds" || word == "ms") return 1e3;
  if (word == "seconds" || word == "s") return 1e6;
  return std::nullopt;
}

}  // namespace

double microseconds_per(std::string_view unit) {
  if (const auto microseconds = find_time_unit(unit)) return *microseconds;
  throw Error("the time unit '{}' is unknown", excerpt(unit));
}

bool is_time_unit(std::string_view unit) { return find_time_unit(unit).has_value(); }

}  // namespace hone
